package arena

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"graftsim/internal/testenv"
)

var tenByTen = RecordingOptions{Bounds: [4]float64{0, 0, 10, 10}}

// timeline gives a player's place in tenths of the side at each second, or "-".
func timeline(r *Recording, player, seconds int) string {
	walk := Movement{Recording: r}.Start(len(r.Players()), time.Second, seeded(1))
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
)

func TestReplay(t *testing.T) {
	const steady = "id,t,x,y\na,0,0,0\na,1,0.1,0\na,2,0.2,0\n"
	frames := RecordingOptions{Player: "Who", Time: "Frame", X: "px", Y: "py", FrameRate: 30, Bounds: [4]float64{-50, 0, 50, 20}}
	for _, c := range []struct {
		name, text string
		options    RecordingOptions
		player     int
		want       string
	}{
		{"any order and a blank row", sampleCSV, tenByTen, 0, "- 1,1 2,1 3,1 - 4,1 -"},
		{"a gap", steady + "a,8,1,0\n", tenByTen, 0, "0,0 0.1,0 0.2,0 - - - - - 1,0"},
		{"a teleport", steady + "a,4,9,9\n", tenByTen, 0, "0,0 0.1,0 0.2,0 0.2,0 9,9"},
		{"own limits", steady + "a,10,8.2,0\n", RecordingOptions{Bounds: tenByTen.Bounds, MaxGap: time.Minute, TeleportSpeed: 1}, 0, "0,0 0.1,0 0.2,0 1.2,0"},
		{"own columns", "who;frame;px;py\na;0;-50;0\na;30;0;10\na;60;70;20\n", frames, 0, "0,0 5,1 10,2 -"},
		{"bounds from the file", "player,time,x,y\na,0,100,50\na,2,140,70\n", RecordingOptions{}, 0, "0,0 5,2.5 10,5"},
		{"ns-2", sampleNS2, tenByTen, 0, "0,0 0,0 1,0 2,0 2,2 2,2 7,2 7,2"},
		{"BonnMotion", sampleBonnMotion, tenByTen, 0, "- 0,0 1,0 8,8 9,9 -"},
		{"BonnMotion at rest", sampleBonnMotion, tenByTen, 1, "5,5 5,5"},
	} {
		r, err := parseRecording("m", strings.NewReader(c.text), c.options)
		if err != nil {
			t.Errorf("%s: %v", c.name, err)
		} else if got := timeline(r, c.player, len(strings.Fields(c.want))); got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}

func TestBadRecordings(t *testing.T) {
	for _, c := range []struct {
		text    string
		options RecordingOptions
		want    string
	}{
		{text: "player,time_s,x,y\n", want: "no positions"},
		{text: "tick,x0,y0,x1,y1\n1,2,3,4,5\n", want: "one row for each player and time"},
		{text: "player,frame,x,y\na,1,2,3\n", want: "movement.frame_rate"},
		{text: "player,frame,x,y\na,1,2,3\n", options: RecordingOptions{Time: "frame"}, want: "does not look like seconds"},
		{text: sampleCSV + "p2,103,3,2\n", want: `m:8: player "p2" has another position at this same time on line 3`},
		{text: sampleCSV + "p2,109,3,\n", want: "m:8: y is empty"},
		{text: sampleCSV + "Total,614,9,4\n", want: "row of totals"},
		{text: sampleCSV + "p2,1e12,3,3\n", want: "more than a year"},
		{text: sampleCSV, options: RecordingOptions{Bounds: [4]float64{0, 10, 0, 10}}, want: "must be least x"},
		{text: sampleCSV, options: RecordingOptions{Bounds: [4]float64{50, 50, 60, 60}}, want: "outside the bounds"},
		{text: sampleNS2 + `$ns_ at 9 "$node_(0) setdest 1 2 3`, want: "m:11: expected"},
		{text: sampleNS2 + `$ns_ at 9 "$node_(1) setdest 1 2 3"`, want: "node 1 has no X_"},
		{text: sampleBonnMotion + "0 1 1 2 3", want: "m:3: a line must hold whole"},
		{text: "5 1 1 2 3 3", want: "the time goes back"},
	} {
		if _, err := parseRecording("m", strings.NewReader(c.text), c.options); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q gives %v; want %q", c.text, err, c.want)
		}
	}
}

// The positions were worked out from the files by a separate program.
func TestPublishedRecordings(t *testing.T) {
	for _, c := range []struct {
		file                     string
		side                     float64
		players, player, seconds int
		want                     Point
	}{
		{"football/LIV_2-1_CHE.csv", 100, 21, 2, 5, Point{17.780235225, 80.549181102}},
		{"ns2/scen-3-test", 500, 3, 0, 40, Point{89.663708107, 283.494644426}},
		{"ns2/scen-3-test", 500, 3, 2, 100, Point{424.076060406, 177.624033302}},
		{"ns2/default.ns_movements", 300, 2, 1, 50, Point{150, 179.697238667}},
		{"ns2/scen-670x670-50-600-20-0", 670, 50, 10, 700, Point{88.703308598, 127.449395085}},
		{"bonnmotion/bonnmotion_small.movements", 400, 2, 1, 45, Point{240, 275}},
		{"bonnmotion/bonnmotion_scenario.movements", 200, 100, 0, 100, Point{68.311347017, 86.545245941}},
	} {
		options := RecordingOptions{Bounds: [4]float64{0, 0, c.side, c.side}, FrameRate: 20}
		r, err := ReadRecording(testenv.Shared(t, "data", "mobility", c.file), options)
		if err != nil {
			t.Fatal(err)
		}
		walk := Movement{Recording: r}.Start(len(r.Players()), time.Duration(c.seconds)*time.Second, seeded(1))
		walk.Next()
		got := walk.Next()[c.player]
		if len(r.Players()) != c.players || !got.Present || !c.want.Within(Point{got.X * c.side, got.Y * c.side}, 1e-4) {
			t.Errorf("%+v: %d players, at %v", c, len(r.Players()), got)
		}
	}
}

func fuzzRecording(f *testing.F, seed string) {
	f.Add(seed)
	f.Fuzz(func(t *testing.T, text string) {
		r, err := parseRecording("m", strings.NewReader(text), RecordingOptions{})
		if err != nil {
			if !strings.HasPrefix(err.Error(), "m:") {
				t.Errorf("the error does not name the file: %v", err)
			}
			return
		}
		walk := Movement{Recording: r}.Start(len(r.Players()), r.Length()/7, seeded(1))
		for range 9 {
			for _, pose := range walk.Next() {
				if !(min(pose.X, pose.Y) >= 0 && max(pose.X, pose.Y) <= 1) {
					t.Errorf("a player is at %v", pose)
				}
			}
		}
	})
}

func FuzzCSV(f *testing.F)        { fuzzRecording(f, sampleCSV) }
func FuzzNS2(f *testing.F)        { fuzzRecording(f, sampleNS2) }
func FuzzBonnMotion(f *testing.F) { fuzzRecording(f, sampleBonnMotion) }
