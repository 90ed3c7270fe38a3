package load

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"graftsim/protocols/setup"
	"graftsim/scenarios/internal/spec"
)

const threeRouters = "topology.link = [{source = 'near', target = 'hub'}, {source = 'hub', target = 'far'}]\n"

// loadWith loads a scenario beside files, which are given as names and texts in turn.
func loadWith(t *testing.T, scenario string, files ...string) (c *setup.Config, warnings string, err error) {
	t.Helper()
	dir := t.TempDir()
	for file := range slices.Chunk(files, 2) {
		if err := os.WriteFile(filepath.Join(dir, file[0]), []byte(file[1]), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	s, err := spec.Parse(spec.Source{Path: "s.toml", Text: scenario, Dir: dir})
	if err != nil {
		t.Fatal(err)
	}
	settings, _ := s.Combination(0)
	var l Loader
	c, err = l.Config(settings, 0)
	return c, strings.Join(l.Warnings, "\n"), err
}

func TestHostsAreMatchedToRecordedPlayersByName(t *testing.T) {
	const scenario = threeRouters + "hosts.file = 'h.csv'\nmovement.file = 'm.csv'"
	const recording = "player,time_s,x,y\nbob,0,1,1\ncy,0,2,2\nann,0,3,3\n"
	for _, c := range []struct{ hosts, want, warning string }{
		{"cy,far\nbob,hub\nann,near", "ann@near bob@hub cy@far", ""},
		{"idle,hub\nCY,far\nAnn,hub\nbob,hub\nann,near", "ann@near bob@hub CY@far", ""},
		{
			"cy,far\nrobert,hub\nann,near", "ann@near robert@hub cy@far", `1 of the 3 recorded players have no host ` +
				`of their name, and take the spare rows in order: "bob" is "robert"`,
		},
		{"h1,far\nh2,hub\nh3,near", "h1@far h2@hub h3@near", "3 of the 3"},
	} {
		config, warnings, err := loadWith(t, scenario, "m.csv", recording, "h.csv", "host,router\n"+c.hosts)
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, host := range config.Hosts.Placed {
			got = append(got, host.Name+"@"+config.Network.Routers[host.Router].Name)
		}
		if strings.Join(got, " ") != c.want || !strings.Contains(warnings, c.warning) || c.warning == "" &&
			warnings != "" {
			t.Errorf("%q gives %s and the warnings %q", c.hosts, got, warnings)
		}
	}
	_, _, err := loadWith(t, scenario, "m.csv", recording, "h.csv", "host,router\nann,hub\n")
	wantError(t, err, "h.csv: it has 1 hosts, but movement.file has 3 players")
}

func TestHostsFileGivesAccessAndRegion(t *testing.T) {
	const scenario = threeRouters + "hosts.file = 'h.csv'\n" +
		"access = {name = 'Sat', up = '1Mbps', down = '9Mbps', delay = '300ms'}"
	c, warnings, err := loadWith(t, scenario, "h.csv",
		"Host;Router;Access;Region\na;hub;DSL;NA\nb;hub;sat;\nc;hub;NA;EU\nd;hub;dsl;EU\n")
	if err != nil || warnings != "" {
		t.Fatal(err, warnings)
	}
	var got []string
	for _, host := range c.Hosts.Placed {
		got = append(got, host.Access+"/"+host.Region)
	}
	if strings.Join(got, " ") != "dsl/NA Sat/ /EU dsl/EU" || len(c.Hosts.Access) != 2 ||
		c.Hosts.Access[1] != spec.BuiltInAccess()[2] {
		t.Errorf("got %q and %+v", got, c.Hosts.Access)
	}
	_, _, err = loadWith(t, scenario, "h.csv", "host,router,access\na,hub,sat\nb,hub,fiber\n")
	wantError(t, err, `h.csv:3: no access class is called "fiber"; did you mean "fibre"?`)
}

func TestHostsByLatitudeAndLongitude(t *testing.T) {
	const scenario = `hosts.file = 'h.csv'
topology.detour = 2
topology.router = [{name = 'West', latitude = 0, longitude = 0}, {name = 'East', latitude = 0, longitude = 10}]
topology.link = [{source = 'West', target = 'East'}]`
	// A degree is 111.19 km, which at twice the length takes 1.112 ms.
	c, warnings, err := loadWith(t, scenario, "h.csv", "Name,Router,Lat,Lon\na,,0,9\nb,NA,−2,0\nc,WEST,0,9\nd,east,,\n")
	if err != nil || warnings != "" {
		t.Fatal(err, warnings)
	}
	var got []string
	for _, host := range c.Hosts.Placed {
		got = append(got, fmt.Sprint(host.Name, " ", c.Network.Routers[host.Router].Name, " ", host.Backhaul))
	}
	if want := []string{"a East 1.112ms", "b West 2.224ms", "c West 0s", "d East 0s"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	for hosts, want := range map[string]string{
		"host,latitude,longitude\na,139.7,35.7\n": "h.csv:2: latitude 139.7 and longitude 35.7 are not on Earth",
		"host,latitude,longitude\na,1,\n":         "h.csv:2: longitude is empty",
		"host,router,lat,lon\na,,,\n":             "h.csv:2: router is empty",
		"host,lat,lon\na,10,0.5\n":                `are 1113 km from any router, but at "East"`,
		"host,lat,lon\nTotal,1,2\n":               "a row of totals",
		"host,latitude\na,1\n":                    "h.csv:1: the header needs the column router, or latitude and",
	} {
		_, _, err := loadWith(t, scenario, "h.csv", hosts)
		wantError(t, err, want)
	}
	if _, _, err = loadWith(t, scenario, "h.csv", "host,lat,lon\na,0.1,0.2\n"); err != nil {
		t.Errorf("a host that is near a router either way round is refused: %v", err)
	}
	_, warnings, _ = loadWith(t, scenario, "h.csv", "host,lat,lon\na,0,21\nb,0,30\nc,0,20\n")
	const far = `h.csv:3: host "b" is 2224 km from the nearest router, "East", which adds 22.239ms`
	if !strings.Contains(warnings, far) {
		t.Errorf("a far host gets the warnings %q", warnings)
	}
	_, _, err = loadWith(t, "hosts.file = 'h.csv'", "h.csv", "host,lat,lon\na,0,0\n")
	wantError(t, err, "h.csv:2: latitude and longitude need a map with coordinates")
}

func TestDoubtfulSharesAreTold(t *testing.T) {
	for classes, want := range map[string]string{
		"'dsl', 'cable', 'fibre'":                                    "",
		"{name = 'dsl', share = 0.3}, {name = 'fibre', share = 0.7}": "",
		"{name = 'dsl', share = 0.3}":                                "add up to 0.3",
		"'dsl', {name = 'fibre'}":                                    `no host is in ["fibre"]`,
		"{name = 'fibre'}":                                           "",
	} {
		_, got, err := loadWith(t, "access = ["+classes+"]")
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%s gives %q", classes, got)
		}
	}
}

func TestClassesWithoutSharesShareEqually(t *testing.T) {
	for text, want := range map[string]string{
		"[[access]]\nname = 'cable'":                                               "[1]",
		"access = [{name = 'cable'}, {name = 'dsl'}]":                              "[1 1]",
		"access = {name = 'dsl'}\nhosts.rows = ['host,router,access', 'a,r0,dsl']": "[0]",
	} {
		c, _, err := loadWith(t, text)
		if err != nil {
			t.Fatal(err)
		}
		var shares []float64
		for _, class := range c.Hosts.Access {
			shares = append(shares, class.Share)
		}
		if fmt.Sprint(shares) != want {
			t.Errorf("%q gives the shares %v", text, shares)
		}
	}
}

func TestRecordingsThatEndBeforeTheRun(t *testing.T) {
	const walks = "player,time_s,x,y\na,0,0,0\na,30,1,1\n"
	for _, c := range []struct{ keys, recording, want string }{
		{"", "$node_(0) set X_ 0\n$node_(0) set Y_ 0\n", ""},
		{"", "player,time_s,x,y\na,0,0,0\nb,0,1,1\n", ""},
		{"duration = '30s'", "0 0 0 5 1 1\n", "ends at 5s, before the run does at 40s; players then stand still"},
		{"duration = '20s'", walks, ""},
		{"duration = '20s'\nage = '5s'", walks, "ends at 30s, before the run does at 35s"},
		{"age = '25s'", walks, "lower age or warmup"},
		{"warmup = '31s'", walks, "lower warmup"},
	} {
		_, got, err := loadWith(t, "movement.file = 'm'\n"+c.keys, "m", c.recording)
		if err != nil {
			got = err.Error()
		}
		if !strings.HasSuffix(got, c.want) || c.want == "" && got != "" {
			t.Errorf("%q with %q gives %q", c.recording, c.keys, got)
		}
	}
}

func TestARecordingIsPlayedToItsEnd(t *testing.T) {
	const walks = "player,time_s,x,y\na,0,0,0\na,95.5,1,1\n"
	for keys, want := range map[string]string{"": "1m25.5s",
		"warmup = 0": "1m35.5s", "age = '5s'": "1m20.5s", "duration = '3s'": "3s"} {
		c, warnings, err := loadWith(t, "movement.file = 'm'\n"+keys, "m", walks)
		if err != nil || warnings != "" || c.Duration.String() != want {
			t.Errorf("%q gives %v, %q, %v", keys, c.Duration, warnings, err)
		}
	}
}

func TestAFaultOnAnUnknownRouterNamesItsLine(t *testing.T) {
	const fault = "[[fault]]\nat = '1s'\nrouter = '%s'\n"
	_, _, err := loadWith(t, threeRouters+fmt.Sprintf(fault+fault+fault, "hub", "hbu", "far"))
	wantError(t, err, "fault: entry 2 (line 5)", `"hbu"`)
}

func TestRepeatedRowsEqualTheirSpeltOutForm(t *testing.T) {
	const columns = "time_s,host,action,group,bytes,source,every_s,count\n"
	got, _, err := readScript(write(t, "s.csv",
		columns+"1,a,send,g,9,NA,0.1,4\n1.2,b,join,g,NA,NA,NA,NA\n2,a,send,g,5,,0,2\n3,b,leave,g,,,7,1\n"), nil)
	if err != nil {
		t.Fatal(err)
	}
	want, _, err := readScript(write(t, "s.csv",
		"time_s,host,action,group,bytes\n1,a,send,g,9\n1.1,a,send,g,9\n1.2,a,send,g,9\n"+
			"1.2,b,join,g,\n1.3,a,send,g,9\n2,a,send,g,5\n2,a,send,g,5\n3,b,leave,g,\n"), nil)
	if err != nil || !slices.Equal(got.Actions, want.Actions) || !slices.Equal(got.Hosts, want.Hosts) {
		t.Errorf("got %+v, want %+v, %v", got, want, err)
	}
	for cells, cause := range map[string]string{
		"1,": "needs a count", ",2": "needs every_s", "-1,2": "negative", "1,0": "below 1", "1,2.5": "whole number",
		"1e-9,9223372036854775807": "more than the limit", "1e300,2": "later than the limit",
	} {
		_, _, err := readScript(write(t, "s.csv", columns+"1,a,send,g,9,,"+cells+"\n"), nil)
		wantError(t, err, "s.csv:2:", cause)
	}
}

func TestARecordingMayEndWithinTheLastStep(t *testing.T) {
	const walks = "movement.file = 'm'\n" // it ends at 30 s
	for keys, want := range map[string]string{
		"duration = '21s'":                    "",
		"duration = '22s'":                    "before the run does at 32s",
		"warmup = '30s'\nduration = '1s'":     "",
		"warmup = '30s'\nduration = '2s'":     "before the run does at 32s",
		"warmup = '30.5s'\nduration = '0.1s'": "within the warm-up of 30.5s; lower warmup",
		"warmup = '30s'":                      "within the warm-up of 30s; lower warmup",
		"age = '25s'\nduration = '1s'":        "within the 35s of age and warm-up; lower age or warmup",
	} {
		_, got, err := loadWith(t, walks+keys, "m", "player,time_s,x,y\na,0,0,0\na,30,1,1\n")
		if err != nil {
			got = err.Error()
		}
		if !strings.HasSuffix(got, want) || want == "" && got != "" {
			t.Errorf("%q gives %q, want %q", keys, got, want)
		}
	}
	_, warnings, err := loadWith(t, walks+"duration = '5s'", "m", "player,time_s,x,y\na,0,0,0\nb,0,1,1\n")
	if warnings != "" || err != nil {
		t.Errorf("players who never move give %q, %v", warnings, err)
	}
}

func TestSharesMayBeInPerCentAndALittleOff(t *testing.T) {
	for share, warns := range map[float64]bool{
		0.49: false, 0.48: true, 0.52: true, 98.5: false, 97.5: true, 101.5: true,
	} {
		hosts := setup.Hosts{Access: []setup.Access{{Name: "a", Share: share}, {Name: "b", Share: 0.5}}}
		if got := checkShares(&hosts); (len(got) > 0) != warns {
			t.Errorf("%v and 0.5 give the warnings %q", share, got)
		}
	}
	placed := setup.Hosts{Access: []setup.Access{{Name: "a", Share: 1}, {Name: "b"}},
		Placed: []setup.Host{{Name: "h"}}}
	if got := checkShares(&placed); got != nil {
		t.Errorf("a class that a hosts file may name gives %q", got)
	}
}

func TestOverruledKeysAndRegionsThatLookAlikeAreTold(t *testing.T) {
	for scenario, want := range map[string]string{
		"access = 'dsl'\nhosts.delay = '20ms'":                          "hosts.delay has no effect",
		"hosts.rows = ['host,router,region', 'a,r0,Asia', 'b,r0,asia']": `hosts.rows: "Asia" and "asia" look alike`,
	} {
		if _, warnings, err := loadWith(t, scenario); err != nil || !strings.Contains(warnings, want) {
			t.Errorf("%q gives %q, %v; want %s", scenario, warnings, err, want)
		}
	}
}

func TestBadRowsOfHostsNameTheirLine(t *testing.T) {
	for rows, want := range map[string]string{
		"'host,router', ',r0'":           "hosts.rows:2: host is empty",
		"'host,router', 'a,r0', 'b'":     "hosts.rows:3: the row has 1 of",
		"'host,lat,lon', 'a,north,1'":    `hosts.rows:2: lat is "north"`,
		"'host,router,lat,lon', 'a,,,1'": "hosts.rows:2: lat is empty",
	} {
		_, _, err := loadWith(t, "hosts.rows = ["+rows+"]")
		wantError(t, err, want)
	}
}

func TestAFarHostIsRefusedOnlyIfItsCoordinatesSwappedAreAtARouter(t *testing.T) {
	const scenario = "topology.router = [{name = 'r', latitude = 0, longitude = 20}]\n"
	// A degree is 111 km.
	for site, refused := range map[string]bool{"20,0.8": true, "20,1": false, "20,100": false} {
		_, warnings, err := loadWith(t, scenario+"hosts.rows = ['host,lat,lon', 'a,"+site+"']")
		if (err != nil) != refused || strings.Contains(warnings, "check its latitude") == refused {
			t.Errorf("%s gives %q, %v", site, warnings, err)
		}
	}
}
