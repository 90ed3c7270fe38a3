package recording

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/parquet-go/parquet-go"

	"graftsim/internal/testenv"
	"graftsim/topology/arena"
)

var tenByTen = Options{Bounds: [4]float64{0, 0, 10, 10}}

// timeline gives a player's place in tenths of the side at each second, or "-".
func timeline(r *arena.Recording, player, seconds int) string {
	walk := arena.Movement{Recording: r}.Start(len(r.Players()), time.Second, rand.New(rand.NewPCG(1, 7)))
	var places []string
	for range seconds {
		place := "-"
		if pose := walk.Next()[player]; pose.Present {
			place = fmt.Sprintf("%.3g,%.3g", 10*pose.X, 10*pose.Y)
		}
		places = append(places, place)
	}
	return strings.Join(places, " ")
}

const (
	sampleCSV = "player,time_s,x,y\np10,100,0,0\np2,103,3,1\np2,101,1,1\np2,101,1,1\np2,104,,\np2,105,4,1\n"
	sampleNS2 = `# nodes: 1
set god_ [God instance]
$ns_ at 3.0 "$node_(0) setdest 2 4 2"
$ns_ at 1.0 "$node_(0) setdest 9 0 1"
$ns_ at 1.0 "$god_ set-dist 0 1 1"
$ns_ at 4.0 "$node_(0) setdest 9 9 0"
$ns_ at 6.0 "$node_(0) set X_ 7"
$node_(0) set X_ 0
$node_(0) set Y_ 0
$node_(0) set Z_ 0
`
	sampleBonnMotion = "1 0 0 3 2 0 3 8 8 4 9 9\n0 5 5\n"
	bothWays         = "0 1 2 1 2 3 2 1 4 3 4 9\n"
)

func TestReplay(t *testing.T) {
	const steady = "id,t,x,y\na,0,0,0\na,1,0.1,0\na,2,0.2,0\n"
	frames := Options{Player: "Who", Time: "Frame", X: "px", Y: "py", FrameRate: 30, Bounds: [4]float64{-50, 0, 50, 20}}
	for _, c := range []struct {
		name, text string
		options    Options
		player     int
		want       string
	}{
		{"any order and a blank row", sampleCSV, tenByTen, 0, "- 1,1 2,1 3,1 - 4,1 -"},
		{"a gap", steady + "a,8,1,0\n", tenByTen, 0, "0,0 0.1,0 0.2,0 - - - - - 1,0"},
		{"a teleport", steady + "a,4,9,9\n", tenByTen, 0, "0,0 0.1,0 0.2,0 0.2,0 9,9"},
		{
			"own limits", steady + "a,10,8.2,0\n",
			Options{Bounds: tenByTen.Bounds, MaxGap: time.Minute, TeleportSpeed: 1}, 0, "0,0 0.1,0 0.2,0 1.2,0",
		},
		{"own columns", "who;frame;px;py\na;0;-50;0\na;30;0;10\na;60;70;20\n", frames, 0, "0,0 5,1 10,2 -"},
		{"bounds from the file", "player,time,x,y\na,0,100,50\na,2,140,70\n", Options{}, 0, "0,0 5,2.5 10,5"},
		{"ns-2", sampleNS2, tenByTen, 0, "0,0 0,0 1,0 2,0 2,2 2,2 7,2 7,2"},
		{
			"ns-2 with the start last",
			"$ns_ at 0 \"$node_(0) setdest 3 1 1\"\n$node_(0) set X_ 1\n$node_(0) set Y_ 1", tenByTen, 0, "1,1 2,1 3,1",
		},
		{"BonnMotion", sampleBonnMotion, tenByTen, 0, "0,0 0,0 1,0 8,8 9,9 9,9"},
		{"BonnMotion that says 3D", "#3D\n" + bothWays, tenByTen, 0, "1,2 2,2 3,2 3,3"},
		{"BonnMotion told 3D", bothWays, Options{Bounds: tenByTen.Bounds, Dimensions: 3}, 0, "1,2 2,2 3,2 3,3"},
		{"BonnMotion told 2D", bothWays, Options{Bounds: tenByTen.Bounds, Dimensions: 2}, 0, "1,2 2,3 1,4"},
		{"one row each", "id,t,x,y\na,0,1,1\nb,1,2,2\n", tenByTen, 1, "- 2,2 2,2 2,2"},
		{"rows with only a time", "t;id;x;y\n0;;;\n1;a;0;0\n2;;;\n3;a;2;2\n", tenByTen, 0, "0,0 1,1 2,2 -"},
		{
			"frames beside seconds", "id,time,frame,x,y\na,0,0,0,0\na,2,20,2,2\n",
			Options{Bounds: tenByTen.Bounds, FrameRate: 10}, 0, "0,0 1,1 2,2 -",
		},
		{"seconds since 1970", "id,timestamp,x,y\na,1714557600,0,0\na,1714557602,2,2\n", tenByTen, 0, "0,0 1,1 2,2 -"},
		{
			"milliseconds since 1970", "id,time,x,y\na,1714557600000,0,0\na,1714557602000,2,2\n",
			Options{Bounds: tenByTen.Bounds, TimeUnit: time.Millisecond}, 0, "0,0 1,1 2,2 -",
		},
		{
			"dates in two zones", "id,time,x,y\na,2024-05-01T12:00:01.5+02:00,2,2\na,2024-05-01T09:59:59.5Z,0,0\n",
			tenByTen, 0, "0,0 1,1 2,2 -",
		},
		{
			"dates as pandas writes them",
			"id,time,x,y\na,2024-12-31 23:59:59,0,0\na,2025-01-01 00:00:01,2,2\n", tenByTen, 0, "0,0 1,1 2,2 -",
		},
		{"degrees at 60 north", "id,t,lon,lat\na,0,10,59.9\na,1,10.2,60.1\n", Options{}, 0, "0,0 5,10"},
		{
			"degrees the other way round", "id,t,gps_lat,Longitude (deg)\na,0,59.9,10\na,1,60.1,10.2\n",
			Options{X: "gps_lat", Y: "Longitude (deg)"}, 0, "0,0 10,5",
		},
		{"degrees in bounds", "id,t,lon,lat\na,0,12,60\n", Options{Bounds: [4]float64{10, 59, 14, 61}}, 0, "5,5"},
		{"degrees across the date line", "id,t,lon,lat\na,0,179.9,-60.1\na,1,-179.9,-59.9\n", Options{}, 0, "0,0 5,10"},
		{"a stopwatch", "id,time,x,y\na,00:00:59.20,0,0\na,00:01:01.20,2,2\n", tenByTen, 0, "0,0 1,1 2,2 -"},
		{"minutes into hours", "id,time,x,y\na,59:59,0,0\na,1:00:01,2,2\n", tenByTen, 0, "0,0 1,1 2,2 -"},
		{
			"a game's clock", "id,t,x,y\na,-0:01,0,0\na,0:01,2,2\n",
			Options{Bounds: tenByTen.Bounds, TimeUnit: time.Second}, 0, "0,0 1,1 2,2 -",
		},
		{"past midnight", "id,timestamp,x,y\na,00:00:01,2,2\na,23:59:59,0,0\n", tenByTen, 0, "0,0 1,1 2,2 -"},
		{"past noon", "id,timestamp,x,y\na,12:00:01,2,2\na,11:59:59,0,0\n", tenByTen, 0, "0,0 1,1 2,2 -"},
		{"BonnMotion at rest", sampleBonnMotion, tenByTen, 1, "5,5 5,5"},
	} {
		r, _, err := parse("m", strings.NewReader(c.text), c.options)
		if err != nil {
			t.Errorf("%s: %v", c.name, err)
		} else if got := timeline(r, c.player, len(strings.Fields(c.want))); got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}

func TestTicksInParquet(t *testing.T) {
	type row struct {
		X, Y    float32
		Tick    int32  `parquet:"tick"`
		SteamID uint64 `parquet:"steamid"`
	}
	const id = 76512345678912345 // more than a float64 holds
	path := filepath.Join(t.TempDir(), "ticks")
	if err := parquet.WriteFile(path, []row{{0, 0, 640, id}, {9, 9, 640, id + 1}, {2, 4, 768, id}}); err != nil {
		t.Fatal(err)
	}
	r, _, err := Read(path, Options{Bounds: tenByTen.Bounds, FrameRate: 64})
	if err != nil {
		t.Fatal(err)
	}
	if got := fmt.Sprint(r.Players(), " ",
		timeline(r, 0, 4)); got != "[76512345678912345 76512345678912346] 0,0 1,2 2,4 -" {
		t.Errorf("got %s", got)
	}
}

func TestBadRecordings(t *testing.T) {
	for _, c := range []struct {
		text    string
		options Options
		want    string
	}{
		{text: "player,time_s,x,y\n", want: "no positions"},
		{text: "tick,x0,y0,x1,y1\n1,2,3,4,5\n", want: "one row for each player and time"},
		{text: "player,frame,x,y\na,1,2,3\n", want: "movement.frame_rate"},
		{text: "player,frame,x,y\na,1,2,3\n", options: Options{Time: "frame"}, want: "does not look like seconds"},
		{text: sampleCSV + "p2,103,3,2\n", want: `m:8: player "p2" has another position at this same time on line 3`},
		{text: sampleCSV + "p2,109,3,\n", want: "m:8: y is empty"},
		{text: sampleCSV + "Total,614,9,4\n", want: "row of totals"},
		{text: sampleCSV + "p2,1e12,3,3\n", want: "more than a year"},
		{text: sampleCSV, options: Options{Bounds: [4]float64{0, 10, 0, 10}}, want: "must be least x"},
		{text: sampleCSV, options: Options{Bounds: [4]float64{50, 50, 60, 60}}, want: "outside the bounds"},
		{text: sampleNS2 + `$ns_ at 9 "$node_(0) setdest 1 2 3`, want: "m:11: expected"},
		{text: sampleNS2 + `$ns_ at 9 "$node_(1) setdest 1 2 3"`, want: "node 1 has no X_"},
		{text: sampleBonnMotion + "0 1 1 2 3", want: "m:3: a line must hold whole"},
		{text: bothWays, want: "set movement.dimensions"},
		{text: "0 1 2 9 5 3 4 9\n", want: "movement.dimensions = 3"},
		{text: "id,time,x,y\na,1714557600000,0,0\n", want: `milliseconds since 1970; set movement.time_unit = "1ms"`},
		{text: "id,t,x,y\na,1714557600000000000,0,0\n", want: `movement.time_unit = "1ns"`},
		{text: "id,timestamp,x,y\na,100,0,0\n", want: "movement.time_unit"},
		{
			text:    "id,elapsed (µs),x,y\na,100,0,0\n",
			options: Options{Time: "elapsed (µs)"}, want: "does not look like seconds",
		},
		{text: "id,t,x,y\na,2024-05-01T10:00:00Z,0,0\na,5,0,0\n", want: "m:3: t is \"5\", but"},
		{text: "id,t,x,y\na,2024-05-01T10:00:00Z,0,0\na,2024-05-01T10:00:01,0,0\n", want: "m:3: t is"},
		{text: "id,t,x,y\na,01/02/2024 10:00,0,0\n", want: "2024-05-01T10:00:00Z"},
		{text: "id,t,x,y\na,12:30,0,0\n", want: "in seconds or in minutes"},
		{text: "id,t,x,y\na,00:00:01,0,0\na,2,0,0\n", want: "the first row has a time such as"},
		{text: "id,who,t,x,y\n1,a,0,0,0\n2,a,1,0,0\n3,a,2,0,0\n", want: "seems to count rows"},
		{text: "player,t,x,y\na,0,0,0\n,1,0,0\n", want: "m:3: player is empty"},
		{text: "5 1 1 2 3 3", want: "the time goes back"},
	} {
		if _, _, err := parse("m", strings.NewReader(c.text), c.options); err == nil ||
			!strings.Contains(err.Error(), c.want) {
			t.Errorf("%q gives %v; want %q", c.text, err, c.want)
		}
	}
}

func TestDoubtfulAxesGetAWarning(t *testing.T) {
	for _, c := range []struct {
		header, rows string
		options      Options
		want         string
	}{
		{"X,Y,Z", "100,64,-900 102,70,900", Options{}, "movement.y_column"},
		{"pos_x,pos_y,pos_z", "100,64,-900 102,70,900", Options{X: "pos_x", Y: "pos_y"}, `further in "pos_z"`},
		{"X,Y,Z", "100,64,-900 102,70,900", Options{Y: "z"}, ""},
		{"X,Y,Z", "100,64,-900 102,70,900", Options{Y: "y"}, ""},
		{"X,Y,Z", "100,-900,64 102,900,70", Options{}, ""},
		{"lon,lat,z", "10,60,5 11,61,300", Options{}, ""},
		{"lon,lat", "100000000,600000000 110000000,610000000", Options{}, "are not degrees"},
	} {
		a, b, _ := strings.Cut(c.rows, " ")
		_, warnings, err := parse("m", strings.NewReader("id,t,"+c.header+"\na,0,"+a+"\nb,0,"+b), c.options)
		if err != nil {
			t.Fatal(err)
		}
		if got := strings.Join(warnings, ""); !strings.Contains(got, c.want) || c.want == "" && got != "" {
			t.Errorf("%+v warns %q", c, got)
		}
	}
}

func TestRowsFarApartMayNotBeSeconds(t *testing.T) {
	for heading, warns := range map[string]bool{"time": true, "Time (s)": false, "seconds": false} {
		r, warnings, err := parse("m", strings.NewReader("id,"+heading+",x,y\na,0,0,0\na,50,1,1\n"), Options{})
		if err != nil || strings.Contains(strings.Join(warnings, ""), "movement.time_unit") != warns {
			t.Errorf("%s gives %v, %v", heading, r, err)
		}
	}
}

// The positions were worked out from the files by a separate program.
func TestPublishedRecordings(t *testing.T) {
	for _, c := range []struct {
		file                     string
		side                     float64
		players, player, seconds int
		want                     point
	}{
		{"football/LIV_2-1_CHE.csv", 100, 21, 2, 5, point{17.780235225, 80.549181102}},
		{"ns2/scen-3-test", 500, 3, 0, 40, point{89.663708107, 283.494644426}},
		{"ns2/scen-3-test", 500, 3, 2, 100, point{424.076060406, 177.624033302}},
		{"ns2/default.ns_movements", 300, 2, 1, 50, point{150, 179.697238667}},
		{"ns2/scen-670x670-50-600-20-0", 670, 50, 10, 700, point{88.703308598, 127.449395085}},
		{"bonnmotion/bonnmotion_small.movements", 400, 2, 1, 45, point{240, 275}},
		{"bonnmotion/bonnmotion_scenario.movements", 200, 100, 0, 100, point{68.311347017, 86.545245941}},
	} {
		options := Options{Bounds: [4]float64{0, 0, c.side, c.side}, FrameRate: 20}
		r, _, err := Read(testenv.Shared(t, "data", "mobility", c.file), options)
		if err != nil {
			t.Fatal(err)
		}
		walk := arena.Movement{Recording: r}.Start(len(r.Players()), time.Duration(c.seconds)*time.Second,
			rand.New(rand.NewPCG(1, 7)))
		walk.Next()
		got := walk.Next()[c.player]
		if len(r.Players()) != c.players || !got.Present ||
			c.want.distance(point{got.X * c.side, got.Y * c.side}) > 1e-4 {
			t.Errorf("%+v: %d players, at %v", c, len(r.Players()), got)
		}
	}
}

func fuzzRecording(f *testing.F, seeds ...string) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		r, _, err := parse("m", strings.NewReader(text), Options{})
		if err != nil {
			if !strings.HasPrefix(err.Error(), "m:") {
				t.Errorf("the error does not name the file: %v", err)
			}
			return
		}
		walk := arena.Movement{Recording: r}.Start(len(r.Players()), r.Length()/7, rand.New(rand.NewPCG(1, 7)))
		for range 9 {
			for _, pose := range walk.Next() {
				if !(min(pose.X, pose.Y) >= 0 && max(pose.X, pose.Y) <= 1) {
					t.Errorf("a player is at %v", pose)
				}
			}
		}
	})
}

func FuzzCSV(f *testing.F) {
	fuzzRecording(f, sampleCSV, "id,name,t,x,y\n0,a,23:59:59,0,0\n0,b,23:59:59,1,1\n0,a,0:00:01,0,0\n,b,0:00:01,1,1\n",
		"id,timestamp,lon,lat,z\na,2024-05-01T10:00:00Z,179,60,1\n"+
			"a,2024-05-01T10:00:01Z,-179,61,2\n")
}
func FuzzNS2(f *testing.F)        { fuzzRecording(f, sampleNS2) }
func FuzzBonnMotion(f *testing.F) { fuzzRecording(f, sampleBonnMotion, "#3D\n"+bothWays) }

// One file has its positions in half precision, and the other its times as intervals.
func TestParquetTypesOfOtherWriters(t *testing.T) {
	for _, file := range []string{"f16.parquet", "duck-interval.parquet"} {
		r, warnings, err := Read(testenv.Shared(t, "cases", "files", "parquet-types", file), Options{})
		if err != nil {
			t.Fatal(err)
		}
		const want = "6 11m39s [] 1.84,6.71 1.97,6.84"
		if got := fmt.Sprintf("%d %v %v %s", len(r.Players()), r.Length(), warnings, timeline(r, 0, 2)); got != want {
			t.Errorf("%s gives %s, want %s", file, got, want)
		}
	}
}

func TestTheAreaAndItsDegrees(t *testing.T) {
	for _, c := range []struct {
		rows   string
		bounds [4]float64
		want   string
	}{
		// Longitudes shrink by half at 60° and not at all at the equator.
		{"a,0,0,30 a,1,60,90", [4]float64{}, "0,0 5,10"},
		{"a,0,0,40 a,1,10,50", [4]float64{}, "0,0 7.07,10"}, // by √2 at 45°
		{"a,0,-360,-90 a,1,-180,90", [4]float64{}, "0,0 10,10"},
		{"a,0,-1,-1 a,1,1,1", [4]float64{}, "0,0 10,10"},
		{"a,0,-90,-9 a,1,90,9", [4]float64{}, "0,0 10,1"},
		{"a,0,-100,-10 a,1,0,0 a,2,100,10", [4]float64{}, "0,0 5,0.5 10,1"},
		{"a,0,-170,0 a,1,170,0", [4]float64{-200, -20, 200, 20}, "0.75,0.5 9.25,0.5"},
		{"a,0,100,60", [4]float64{0, 30, 200, 130}, "5,3"},
		// These are no degrees.
		{"a,0,0,-91 a,1,1,-90", [4]float64{}, "0,0 10,10"},
		{"a,0,-361,59.5 a,1,-360,60.5", [4]float64{}, "0,0 10,10"},
	} {
		text := "id,t,lon,lat\n" + strings.ReplaceAll(c.rows, " ", "\n")
		r, _, err := parse("m", strings.NewReader(text), Options{Bounds: c.bounds})
		if err != nil {
			t.Errorf("%s: %v", c.rows, err)
		} else if got := timeline(r, 0, len(strings.Fields(c.want))); got != c.want {
			t.Errorf("%s: got %s, want %s", c.rows, got, c.want)
		}
	}
}

func TestOneHeadingOfDegreesIsNotEnough(t *testing.T) {
	for _, header := range []string{"lon,y", "x,lat"} {
		r, _, err := parse("m", strings.NewReader("id,t,"+header+"\na,0,59,59\na,1,61,61"), Options{})
		if err != nil || timeline(r, 0, 2) != "0,0 10,10" {
			t.Errorf("%s gives %s, %v", header, timeline(r, 0, 2), err)
		}
	}
}

func TestBoundsHaveAWidthAndAHeight(t *testing.T) {
	for _, bounds := range [][4]float64{{1, 0, 1, 9}, {0, 1, 9, 1}, {-2e30, 0, 9, 9}, {0, 0, 9, 2e30}} {
		_, _, err := parse("m", strings.NewReader("0 1 1"), Options{Bounds: bounds})
		if !strings.Contains(fmt.Sprint(err), "must be least x") {
			t.Errorf("%v gives %v", bounds, err)
		}
	}
}

func TestALineOfWaypointsMayBeLong(t *testing.T) {
	line := "0 0 0" + strings.Repeat(" ", 100_000) + "31536000 1e30 1" // the latest time, and the largest number
	if r, _, err := parse("m", strings.NewReader(line), Options{}); err != nil || r.Length() != 365*24*time.Hour {
		t.Errorf("got %v, want a year", err)
	}
}

func TestAFailureToReadIsNotTakenForABadLine(t *testing.T) {
	for _, text := range []string{"0 1 1", strings.Repeat("0 1 1"+strings.Repeat(" ", 999)+"\n", 70) + "0 1"} {
		_, _, err := parse("m", io.MultiReader(strings.NewReader(text), iotest.ErrReader(fs.ErrClosed)), Options{})
		if !errors.Is(err, fs.ErrClosed) {
			t.Errorf("after %d bytes got %v, want %v", len(text), err, fs.ErrClosed)
		}
	}
	if _, _, err := Read(filepath.Join(t.TempDir(), "absent"), Options{}); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a file that is absent gives %v", err)
	}
}

func TestTheLimitsOnPositionsAndPlayers(t *testing.T) {
	full := &trace{index: map[string]int{}, samples: maxSamples - 2, players: make([]*history, maxPlayers-1)}
	for _, c := range []struct {
		name string
		want error
	}{{"last", nil}, {"extra", errManyPlayers}, {"last", errManyPositions}} {
		if _, err := full.player(c.name); !errors.Is(err, c.want) {
			t.Errorf("%s gives %v, want %v", c.name, err, c.want)
		}
	}
}

func TestRowsAtOneTimeMustAgreeAndBlankOnesMakeNoPlayer(t *testing.T) {
	for rows, want := range map[string]string{
		"a,0,0,0 a,0,,":           "m:3: player \"a\" has another position at this same time on line 2",
		"a,0,0,0 b,0,, b,1,,":     "[a]",
		"sum,0,0,0 sum,1,1,1":     "[sum]",
		"a,0,0,0 a,31536000,0,0":  "[a]",
		"a,0,0,0 a,1,1,1 a,later": "m:4: the row has 2 of the header's 4 cells; is it cut off?",
	} {
		r, _, err := parse("m", strings.NewReader("id,t,x,y\n"+strings.ReplaceAll(rows, " ", "\n")), Options{})
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprint(r.Players())
		}
		if got != want {
			t.Errorf("%s gives %s, want %s", rows, got, want)
		}
	}
}
