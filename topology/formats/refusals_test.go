package formats

import (
	"path/filepath"
	"strings"
	"testing"
)

func wantRefusals(t *testing.T, path string, texts map[string]string) {
	t.Helper()
	for text, want := range texts {
		_, _, err := parse(path, text, 0)
		wantRefusal(t, text, err, want)
	}
}

func TestMistakesInFormatsWithSections(t *testing.T) {
	const brite, repetita = "Nodes: (2)\na 0 0\nb 0 1\nEdges: (1)\n", "NODES 2\na 0 0\nb 0 1\nEDGES 1\n"
	wantRefusals(t, "n.brite", map[string]string{
		brite + "0 a b 1 5 10 0":            "",
		brite + "0 a b 1 5 10":              "n.brite:5: an edge needs",
		brite + "0 a c 1 5 10 0":            "not defined",
		"Nodes: (1)\na 0":                   "n.brite:2: a node needs",
		"Nodes: (many)":                     "must give the number of rows",
		"Nodes: (1)\na 0 0":                 "needs the headings",
		"Edges: (0)":                        "needs the headings",
		"Nodes:2\na 0 0\nEdges: (0)":        "announce 2 nodes and 0 edges, but there are 1 and 0",
		"Nodes: (1)\x00\na 0 0\nEdges: (0)": "",
		"Nodes: (1)\na west 0":              `the longitude or x is "west"`,
		"Nodes: (1)\na 0 north":             `the latitude or y is "north"`,
	})
	wantRefusals(t, "n.graph", map[string]string{
		"a 0 0":                                     `starts with "NODES"`,
		"NODES 1\nlabel y x":                        "the columns must be",
		"NODES 1\na 0":                              "a node must be",
		repetita + "e 0 1 1 1":                      "an edge must be",
		repetita + "e 0 2 1 1 1":                    "not defined",
		repetita + "label 0 1 1 1 1":                "",
		"NODES 2\nnodes 0 0\nedges 0 0\nEDGES 0":    "",
		"NODES 2\na 0 0\nlabel NA NA\n# b\nEDGES 0": "",
	})
	wantRefusals(t, "n.intra", map[string]string{
		"a b": "n.intra:1: a line must be", "a b 1\nb c 1\nc c 1": "",
		"a b 1\nb c 1\nb a 1\n\n": "n.intra:3: only some",
	})
	checkReadings(t, []reading{{"n.brite", brite + "0 a b 1 -1 10 0 1", "a,b,,10", nil}})
}

func TestMistakesInNestedFormats(t *testing.T) {
	const node = "node [ id 1 ] "
	deepest := strings.Repeat("a [ ", maxNesting) + strings.Repeat("] ", maxNesting)
	wantRefusals(t, "n.gml", map[string]string{
		"graph [ 5 5 ]":                   `found "5" where a key should be`,
		"]":                               `found "]"`,
		"graph [ label ]":                 `the key "label" has no value`,
		"graph 1":                         `there is no "graph ["`,
		"graph [ " + node + "] graph [ ]": "more than one graph",
		"other [ " + node + "] graph [ node 1 " + node + "]": "",
		"graph [ " + node + "] " + deepest:                   "",
		"a [ " + deepest + "]":                               "nested deeper",
	})
	const graph = `<graph><node id="a"/></graph>`
	wantRefusals(t, "n.graphml", map[string]string{
		"<graphml>" + graph + graph + "</graphml>": "more than one graph",
		"<graphml/>":                    "there is no <graph>",
		"<graph>\n<hyperedge/></graph>": "n.graphml:2: a <hyperedge>",
		"<graph>\n</node>":              "n.graphml:2: element <graph> closed by </node>",
		"<graph>":                       "is it cut off?",
		`<graph><edge source="a" target="b"/></graph>`:                                 "not defined",
		graph + strings.Repeat("<a>", maxNesting) + strings.Repeat("</a>", maxNesting): "",
		graph + strings.Repeat("=", 10_000):                                            "",
	})
	const nodes = `{"nodes": [{"id": "a"}, {"id": "b"}], `
	wantRefusals(t, "n.json", map[string]string{
		nodes + `"links": []} {}`:                           "more text follows",
		nodes + `"links": {}}`:                              `found "{" where node-link JSON has "["`,
		nodes + `"links": [`:                                "is it cut off?",
		`{"links": []}`:                                     `needs a list "nodes"`,
		nodes + `"links": [{"source": "a"}]}`:               "needs both",
		nodes + `"links": [{"target": "a"}]}`:               "needs both",
		nodes + `"links": [{"source": 0, "target": -1}]}`:   "not defined",
		nodes + `"links": [{"source": 0, "target": 2}]}`:    "not defined",
		nodes + `"links": [{"source": "NaN" "target": 2}]}`: "invalid character",
		nodes + `"links": [{"source": None}]}`:              "invalid character",
		nodes + `"links": [` + "\n\n" + `{"source": 0, "target": 1, "loss": 7}` + "\n]}": "n.json:3: a loss",
	})
	wantRefusals(t, "n.dot", map[string]string{
		"graph { a } graph { b }":    "more than one graph",
		"graph { a [lon=x, lat=1] }": `node "a": the longitude`,
		"graph { a -- b [loss=7] }":  `edge "a" -- "b": a loss`,
		`graph { a -- { "" } }`:      "is missing",
		"graph {\na\n":               "n.dot:3: the file ends too early",
		"graph" + strings.Repeat("{", maxNesting) + "a" + strings.Repeat("}", maxNesting): "",
	})
}

func TestTheTokensOfDOTHideTheirBraces(t *testing.T) {
	for _, token := range []string{
		"#\n", "# {\n", "// {\n", "/* { */", "/*/ { */", "/**/", `"a\"{"`, "<a<b>{>", "é_1.5", "/",
	} {
		if got := dotTokenLength(token + " {}"); got != len(token) {
			t.Errorf("%q is %d long, want %d", token, got, len(token))
		}
	}
	for _, unended := range []string{"# {", "/* {", "<a<"} {
		if got := dotTokenLength(unended); got != len(unended) {
			t.Errorf("%q is %d long, want %d", unended, got, len(unended))
		}
	}
}

func TestMistakesInListsAndTables(t *testing.T) {
	long := strings.Repeat("x", maxNameBytes)
	wantRefusals(t, "n.csv", map[string]string{
		" \n":                                                "the file is empty",
		"source,target,delay_ms\na,b,3600000":                "",
		"source,target,delay_ms\na,b,3600001":                "a delay of 3.600001e+06 ms",
		"source,target,dist\na,b,0\nb,c,1e8":                 "",
		"source,target,dist\na,b,-1":                         "a length of -1 km",
		"source,target,dist\na,b,1.1e8":                      "a length of 1.1e+08 km",
		"source,target,dist,delay_ms\na,b,-1,1":              "",
		"source,target,delay_ms\na,b,inf":                    "must be a plain number",
		"source,target,delay_ms\na,b,1.2.3":                  "n.csv:2: delay_ms",
		"source,target,delay_ms,Delay (ms)\na,b,1,1":         "two columns",
		"source,target,bandwidth\na,b,1000000":               "has no unit",
		"source,target,target_region\na,b," + long:           "",
		"source,target,target_region\na,b,x" + long:          "the region",
		"source,target,source_region\na,b,X\na,c,NaN\na,d,X": "",
		"source,target,rtt_ms,loss\na,b,1,0\nb,a,1,-1":       "a loss of -1",
		",a,b\na,0,3600000\nb,0,0":                           "",
		",a,b\na,0,3600001\nb,0,0":                           "above the limit of 1h",
		"Title\n,a,b,a\na,0,1,0\nb,1,0,1":                    `n.csv:2: router "a" is given twice`,
		"Title\n,a,b\na,0,1\nb,1,0\nc,\"1":                   "n.csv:5: extraneous",
		"0,5000\n5000,0":                                     "",
		",a,b\na,0,9000\nb,9000,0":                           "",
	})
	wantRefusals(t, "n.txt", map[string]string{
		"lonely\n":                           "n.txt:1: the line is no link",
		"a b 1 {'x': 1}":                     "must come before its {...}",
		"a b" + strings.Repeat(" ", 1<<16-3): "",
		"a b" + strings.Repeat(" ", 1<<16-2): "the line is too long",
	})
	wantRefusal(t, "writing a picture", Write(filepath.Join(t.TempDir(), "n.png"), world(t)), "must end in one of")
}
