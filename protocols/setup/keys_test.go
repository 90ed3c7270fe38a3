package setup

import (
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"graftsim/protocols/key"
	"graftsim/topology"
	"graftsim/topology/arena"
)

func TestEachKeyHasAFieldOfItsOwn(t *testing.T) {
	rows, seen := Keys(Names{}), map[string]bool{}
	var c Config
	for _, row := range rows {
		row.Default.Apply(&c)
	}
	for _, row := range rows {
		if seen[row.Name] || row.Get(&c).TOML != row.Default.TOML || !strings.HasSuffix(row.Meaning, ".") {
			t.Errorf("%s is declared twice, shares its field, or has no meaning", row.Name)
		}
		seen[row.Name] = true
	}
}

func TestAHurriedScenarioGetsACarefulModel(t *testing.T) {
	c := Default()
	for what, holds := range map[string]bool{
		"routes by delay": c.Metric == topology.Delay, "a line each": c.Hosts.PerLAN == 1, "a steady game": c.Age == Steady,
		"players who walk": c.Game.Continuous, "even updates": c.Game.Spacing == EvenSpacing,
		"servers near players": c.Architecture.Placement == NearPlayers, "packed reports": c.IGMP.ReportDelay == 10*time.Millisecond,
		"the timers of RFC 2236 §8": c.IGMP.Robustness == 2 && c.IGMP.QueryInterval == 125*time.Second &&
			c.IGMP.ResponseInterval == 10*time.Second && c.IGMP.LastMemberInterval == time.Second,
	} {
		if !holds {
			t.Errorf("the defaults lack %s", what)
		}
	}
	c.Game.Players++
	if Default().Game.Players == c.Game.Players {
		t.Error("a change to one Config reached the defaults")
	}
}

func TestEntityClassesAreChecked(t *testing.T) {
	class := func(name string) map[string]key.Raw { return map[string]key.Raw{"name": name, "count": int64(0)} }
	for want, classes := range map[string][]key.Raw{
		"entry 2: two classes are called": {class("loot"), class("loot")},
		"needs a name and a count":        {map[string]key.Raw{"name": "loot"}},
		"entry 1: needs a name":           {map[string]key.Raw{"count": int64(1)}},
	} {
		if _, err := entityClasses().Parse(classes, key.World{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	got, err := entityClasses().Parse([]key.Raw{class("loot"), class("wolf")}, key.World{})
	if err != nil || got[1] != (EntityClass{Name: "wolf", Speed: LikePlayers, Priority: 1}) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestEachKeyOfAnEntityClassReachesItsField(t *testing.T) {
	got, err := entityClasses().Parse(map[string]key.Raw{
		"name": "wolf", "count": 1.0, "rate": 2.0, "bytes": 3.0, "changes_per_s": 4.0, "speed": 5.0, "range": 0.5,
		"priority": 7.0,
	}, key.World{})
	if err != nil || got[0] != (EntityClass{"wolf", 1, 2, 3, 4, 5, 0.5, 7}) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestThereMayBeAHundredEntityClasses(t *testing.T) {
	var classes []key.Raw
	for i := range 101 {
		classes = append(classes, map[string]key.Raw{"name": strings.Repeat("n", i+1), "count": 1.0})
	}
	_, within := entityClasses().Parse(classes[:100], key.World{})
	if _, beyond := entityClasses().Parse(classes, key.World{}); within != nil || beyond == nil {
		t.Errorf("100 give %v, and 101 give %v", within, beyond)
	}
}

func TestAPartsKeyIsKeptInTheValues(t *testing.T) {
	depth := key.New("tree.depth", key.Choice, 3, key.Integer(0, 8), "")
	v, err := RowOf(depth).Parse(int64(5), ".")
	if err != nil {
		t.Fatal(err)
	}
	var c Config
	if v.Apply(&c); depth.Get(c.Values) != 5 {
		t.Errorf("got %d", depth.Get(c.Values))
	}
}

func TestAKeyOfOneModelIsIdleUnderTheOthers(t *testing.T) {
	var rules key.Rules
	onlyUnder(arena.FlashCrowd)(&rules)
	idle := rules.Needs[0]
	for _, model := range arena.Models() {
		other := model != arena.FlashCrowd && model != arena.Recorded // which is no value of movement.model
		if !idle.Not || slices.Contains(idle.Values, string(model)) != other {
			t.Errorf("%+v is wrong about %s", idle, model)
		}
	}
}

func TestKeysAcceptTheirDefaultsAndOfferNoRecordedModel(t *testing.T) {
	accepts := map[string]string{}
	for _, row := range Keys(Names{}) {
		accepts[row.Name] = row.Accepts
		if row.Scale == nil {
			continue
		}
		var initial key.Raw = strings.Trim(row.Default.TOML, `"`)
		if x, err := strconv.ParseFloat(row.Default.TOML, 64); err == nil {
			initial = x
		}
		if _, err := row.Parse(initial, "."); err != nil || row.Scale.Low >= row.Scale.High {
			t.Errorf("%s accepts %s, and its default gives %v", row.Name, row.Accepts, err)
		}
	}
	if models := accepts["movement.model"]; strings.Contains(models, string(arena.Recorded)) ||
		!strings.Contains(models, string(arena.FlashCrowd)) {
		t.Errorf("the models to choose from are %s", models)
	}
}

func TestTimesHaveTheDefaultsAndLimitsOfTheManual(t *testing.T) {
	rows := rowsByName()
	for name, want := range map[string][2]string{
		"warmup":                       {`"10s"`, "0s to 720h"},
		"duration":                     {`"30s"`, "1us to 720h"},
		"topology.queue":               {`"250ms"`, "0s to 1h"},
		"faults.repair":                {`"10s"`, "1ms to 8760h"},
		"multicast.detection_delay":    {`"1s"`, "0s to 168h"},
		"igmp.query_response_interval": {`"10s"`, "100ms to 25.5s"}, // eight bits of tenths
		"igmp.report_delay":            {`"10ms"`, "0s to 10s"},
		"architecture.session_retry":   {`"1s"`, "10ms to 1h"},
	} {
		if row := rows[name]; row.Default.TOML != want[0] || !strings.HasSuffix(row.Accepts, want[1]) {
			t.Errorf("%s is %s of %s, want %s of %s", name, row.Default.TOML, row.Accepts, want[0], want[1])
		}
	}
}
