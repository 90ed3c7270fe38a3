package formats

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"graftsim/topology"
)

// wantRefusal requires an error that has a text, or none if that is empty.
func wantRefusal(t *testing.T, what any, err error, want string) {
	t.Helper()
	if (err == nil) != (want == "") || !strings.Contains(fmt.Sprint(err), want) {
		t.Errorf("%.100s gives %.200v, want %q", fmt.Sprintf("%+v", what), err, want)
	}
}

func TestALinksValuesMayBeAtTheirLimits(t *testing.T) {
	type link = topology.Link
	for l, want := range map[link]string{
		{HasDelay: true, HasLoss: true, Bandwidth: 1, HasBandwidth: true}: "",
		{Delay: time.Hour, HasDelay: true, Loss: 1, HasLoss: true}:        "",
		{Bandwidth: 1e15, HasBandwidth: true, Weight: 2e7}:                "",
		{Delay: -1, Bandwidth: -1, Loss: -1}:                              "", // none of them is given
		{Delay: -1, HasDelay: true}:                                       "a delay of -1ns",
		{Delay: time.Hour + 1, HasDelay: true}:                            "a delay of 1h",
		{Bandwidth: 0.5, HasBandwidth: true}:                              "a bandwidth of 0.5",
		{Bandwidth: 2e15, HasBandwidth: true}:                             "a bandwidth of 2e+15",
		{Loss: -0.1, HasLoss: true}:                                       "a loss of -0.1",
		{Loss: 1.1, HasLoss: true}:                                        "a loss of 1.1",
		{Weight: -1}:                                                      "a weight of -1",
		{Weight: 2e7 + 1}:                                                 "a weight of 2",
	} {
		wantRefusal(t, l, new(Builder).AddLink("a", "b", l), want)
	}
	wantRefusal(t, "no source", new(Builder).AddLink(" ", "b", link{}), "is missing")
	wantRefusal(t, "no target", new(Builder).AddLink("a", "\ufffd\uffff\ufeff", link{}), "is missing")
}

func TestARoutersValuesMayBeAtTheirLimits(t *testing.T) {
	long := strings.Repeat("x", maxNameBytes)
	for _, c := range []struct {
		topology.Router
		want string
	}{
		{topology.Router{ID: long, Name: long, Region: long + " ", X: 1e15, Y: -1e15}, ""},
		{topology.Router{ID: long + "x"}, "the name"},
		{topology.Router{ID: "a", Name: long + "x"}, "the label"},
		{topology.Router{ID: "a", Region: long + "x"}, "the region"},
		{topology.Router{ID: "a", X: -2e15}, "impossible position"},
		{topology.Router{ID: "a", Y: math.NaN()}, "impossible position"},
	} {
		wantRefusal(t, c.Router, new(Builder).AddRouter(c.Router), c.want)
	}
	full := Builder{routers: make([]topology.Router, topology.MaxRouters)}
	wantRefusal(t, "one more router", full.AddRouter(topology.Router{ID: "a"}), "limit of 100000 routers")
}

func TestParallelLinksKeepTheBestOfEachValue(t *testing.T) {
	const header = "source,target,delay_ms,bandwidth_mbps,loss,weight\n"
	const good, bad, none = "a,b,1,20,0.1,3\n", "b,a,2,10,0.2,4\n", "a,b,,,,\n"
	for _, rows := range []string{good + bad + none, none + bad + good} {
		checkReadings(t, []reading{{"n.csv", header + rows, "a,b,1,20,0.1,3", []string{"merged 2 parallel links"}}})
	}
}

func TestOnlyAMirrorImageInADirectedFileIsNoParallelLink(t *testing.T) {
	const ends = `"nodes": [{"id": "a"}, {"id": "b"}], "links": [{"source": "a", "target": "b"}, ` +
		`{"source": "b", "target": "a"}]}`
	const gml = "node [ id a ] node [ id b ] edge [ source a target b ] edge [ source b target a ] ]"
	const graphML = `><node id="a"/><node id="b"/><edge source="a" target="b"/><edge source="b" target="a"/></graph>`
	merged := []string{"merged 1 parallel link,"}
	checkReadings(t, []reading{
		{"n.json", `{"directed": true, "multigraph": false, ` + ends, "a,b", nil},
		{"n.json", `{"directed": false, "multigraph": true, ` + ends, "a,b", merged},
		{"n.gml", "graph [ directed 1 " + gml, "a,b", nil},
		{"n.gml", "graph [ directed 0 id 1 " + gml, "a,b", merged},
		{"n.graphml", `<graph edgedefault="directed"` + graphML, "a,b", nil},
		{"n.graphml", `<graph edgedefault="undirected"` + graphML, "a,b", merged},
		{"n.dot", "digraph { a -> b -> a }", "a,b", nil},
		{"n.dot", "strict digraph { a -> b [delay_ms=1]; b -> a [delay_ms=2] }", "a,b,1", merged},
		{"n.dot", "digraph { a -> b -> a -> b -> b }", "a,b", []string{"dropped 1 link from", "merged 2"}},
	})
}

func TestNamesThatLookAlikeAreToldUnlessRoutersAreListed(t *testing.T) {
	checkReadings(t, []reading{
		{"n.csv", "source,target\nBern,bern\n", "Bern,bern", []string{`n.csv: "Bern" and "bern" look alike`}},
		{"n.gml", "graph [ node [ id A ] node [ id a ] edge [ source A target a ] ]", "A,a", nil},
	})
}
