package formats

import (
	"compress/gzip"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestDOTFollowsGraphviz(t *testing.T) {
	checkReadings(t, []reading{
		{"n.dot", `graph { edge [delay_ms=50]; a -- b [delay_ms=""]; b -- c }`, "a,b b,c,50", nil},
		{"n.dot", `graph { edge [delay_ms=50]; edge [delay="1ms"]; a -- b }`, "a,b,1", nil},
		{
			"n.dot", `strict graph { a -- b [delay_ms=5, loss=0.1]; edge [loss=0.2]; b -- a [delay_ms=50] }`,
			"a,b,50,,0.1", nil,
		},
		{"n.dot", `graph { a -- b [delay_ms=5]; a -- b [delay_ms=50] }`, "a,b,5", []string{"merged 1"}},
		{"n.dot", `graph { subgraph s { a; { b a } } subgraph "s" { c } x -- subgraph s {} }`, "a,x b,x c,x", nil},
		{
			"n.dot", `graph { subgraph s { edge [delay_ms=3] } edge [loss=0.1]; subgraph s { a -- b } b -- c }`,
			"a,b,3,,0.1 b,c,,,0.1", nil,
		},
	})
}

func TestYEd(t *testing.T) {
	node := func(id, label, more string) string {
		return `<node id="` + id + `"><data key="g"><y:ShapeNode><y:Geometry x="1" y="2"/><y:NodeLabel>` + label +
			`<y:LabelModel/></y:NodeLabel><y:NodeLabel>second</y:NodeLabel></y:ShapeNode></data>` + more + `</node>`
	}
	checkReadings(t, []reading{{"n.graphml", `<graphml><key id="g" for="node" yfiles.type="nodegraphics"/>
<key id="p" for="port" attr.name="bandwidth_mbps"><default>1</default></key>
<key id="d" attr.name="delay_ms"><default>7</default></key><graph>` +
		node("n0", "n1", "") + node("n1", "n2", "") + node("n2", "drawn", `<data key="label">own</data>`) +
		`<edge source="n0" target="n1"/><edge source="n1" target="n2"/></graph></graphml>`, "n1,n2,7 n2,own,7", nil}})
}

func TestLinksThatGivePlacesInTheNodeList(t *testing.T) {
	const links = `"links": [{"source": 0, "target": 1}, {"source": 1, "target": 2}]`
	checkReadings(t, []reading{
		{"n.json", `{` + links + `, "nodes": [{"id": "c"}, {"id": "a"}, {"id": "b"}]}`, "a,b a,c", nil},
		{
			"n.json", `{"nodes": [{"id": 3}, {"id": 1}, {"id": 2}], ` + links + `}`,
			"1,2 1,3", []string{"places in the list"},
		},
		{"n.json", `{"nodes": [{"id": 2}, {"id": 0}, {"id": 1}], ` + links + `}`, "0,1 1,2", nil},
	})
}

func TestEdgeLists(t *testing.T) {
	checkReadings(t, []reading{
		{"n.txt", "# FromNodeId\tToNodeId\n1\t2\n2\t1\n2\t3\n", "1,2 2,3", nil},
		{"n.txt", "# a|b\n1|2|0\n1|3|-1\n", "1,2 1,3", []string{"ignored the columns after"}},
		{"n.edges", "% sym\n1 2\t4\r\n2 3\t0.5\r\n", "1,2,,,,4 2,3,,,,0.5", []string{"as routing weights"}},
		{
			"n.edgelist", "a b {'delay_ms': np.float64(3.0), 'path': [1, 2], 'source': 'x, y'}\nb c {}\n",
			"a,b,3 b,c", nil,
		},
		{"n.txt", "New York, San Jose\nSan Jose, Lima\n", "Lima,San Jose New York,San Jose", nil},
		{"n.txt", "a,+X b,+Y 5\n", `"a,+X","b,+Y",,,,5`, []string{"as routing weights"}},
		{"n.txt", "source target delay_us colour\na b 500 red\n", "a,b,0.5", []string{`"colour"`}},
		{"n.txt", "Title\nsource,target,delay_ms\na,b,5\n", "a,b,5", nil},
		{"n.txt", "u v\n1 2\n", "1,2 u,v", []string{"took the first line as a link"}},
		{"n.txt", "a|b|\nb|c|2\n", "a,b b,c,,,,2", []string{"as routing weights"}},
		{"weights.intra", "a b 2.5\nb a 2.5\n", "a,b,,,,2.5", []string{"as routing weights"}},
		{
			"n.graph", "NODES 2\nlabel x y\n1 0 0\nB 0 1\n\nEDGES 2\nlabel src dest weight bw delay\n" +
				"e 0 1 10 2500 700\nf 1 0 10 2500 700", "1,B,0.7,2.5,,10", nil,
		},
	})
}

func TestSquareTables(t *testing.T) {
	checkReadings(t, []reading{
		{
			"n.csv", ",a,b,c\na,0,44,20\nb,44,0,51\nc,20,51,0\n",
			"a,b,44 a,c,20 b,c,51", []string{"one-way delays in milliseconds"},
		},
		{
			"n.csv", "Pings\n\nRTT (us);a;b;c\nc;;500,5;0\na;-;4000;\nb;6000;0;NA\n",
			"a,b,2.5 b,c,0.25025", []string{"halved", "the mean"},
		},
		{"n.txt", "\"1\" \"2\"\n\"1\" 0 3\n\"2\" 3 0\n", "1,2,3", []string{"one-way"}},
		{"n.csv", ",A,B\ra,0,2\rb,2,0\r", "A,B,2", []string{"one-way"}},
		{"n.tsv", "\ta\tb\tc\na\t0\t1\t0\nb\t1\t0\t1\nc\t0\t1\t0\n", "a,b b,c", []string{"which routers are linked"}},
	})
}

func TestTablesWithoutNames(t *testing.T) {
	const numbered, named = "0,1,4 0,2,2 1,2,5", "a,b,4 a,c,2 b,c,5"
	checkReadings(t, []reading{
		{"n.txt", "0 4 2\n4 0 5\n2 5 0\n", numbered, []string{`start the file with the line "# rtt_ms"`}},
		{"n.txt", "  0.0   4.0  2.0 \r\n  4.0   0.0  5.0 \r\n  2.0   5.0  0.0 \r\n", numbered, []string{"one-way"}},
		{"n.csv", "Measured in May\n\n;4,0;2;;\n4;;5;;\n2;5;;;\n", numbered, []string{"one-way"}},
		{"n.csv", "NA,4,2\n4,NA,5\n2,5,NA\n", numbered, []string{"one-way"}},
		{"n.csv", ",4.0,2\n4.0,,5\n2,5,\n", numbered, []string{"one-way"}},
		{"n.csv", ",0,1,2\n0,0,4,2\n1,4,0,5\n2,2,5,0\n", numbered, []string{"one-way"}},
		{"n.csv", "0,4,2\n0,0,5\n0,0,0\n", numbered, []string{"one-way"}},
		{"n.csv", "1,4,2\n4,1.5,5\n2,5,1\n", numbered, []string{"one-way"}},
		{"n.csv", "0,1,2\n0,4,2\n4,0,5\n2,5,0\n", numbered, []string{"one-way"}},
		{"n.txt", "# RTT (us)\n-1 8000 4000\n8000 -1 10000\n4000 10000 -1\n", numbered, []string{"halved"}},
		{"lab-rtt.tsv", "0\t7\t4\n9\t0\t10\n4\t10\t0\n", numbered, []string{"halved", "the mean"}},
		{"mapping.txt", "0 4 2\n4 0 5\n2 5 0\n", numbered, []string{"one-way"}},
		{"n.csv", "a,b,c\n0,4,2\n4,0,5\n2,5,0\n", named, []string{"one-way"}},
		{"n.csv", "a,0,4,2\nb,4,0,5\nc,2,5,0\n", named, []string{"one-way"}},
		{"n.txt", "0 1 0\n1 0 1\n0 1 0\n", "0,1 1,2", []string{"which routers are linked"}},
		// These are lists of links.
		{"n.txt", "0 1 5\n1 2 5\n2 0 5\n", "0,1,,,,5 0,2,,,,5 1,2,,,,5", []string{"as routing weights"}},
		{"n.txt", "0 1\n1 0\n1 2\n2 1\n", "0,1 1,2", nil},
		{"n.txt", "3 2\n0 2\n2 0\n", "0,2 2,3", nil},
	})
}

func TestTablesWithUnequalSides(t *testing.T) {
	checkReadings(t, []reading{
		{
			"n.csv", "Source,a,b,c\nd,7,8,\nA,,1,2\nb,1,,3\n",
			"a,b,1 a,c,2 a,d,7 b,c,3 b,d,8", []string{"one-way", `["d" "c"]`},
		},
		{
			"n.csv", "ping,east,west\nOslo,20 ms,90ms\nRome,40,-\n",
			"Oslo,east,10 Oslo,west,45 Rome,east,20", []string{"halved", "only a row"},
		},
	})
}

func TestRowsOfRoundTrips(t *testing.T) {
	checkReadings(t, []reading{
		{"n.csv", "from,to,rtt_ms\na,b,10\nb,c,3\n", "a,b,5 b,c,1.5", nil},
		{"n.csv", "from,to,rtt_ms\na,a,0\na,b,10\nb,a,20\nb,b,1\na,b,60\n", "a,b,15", []string{"the mean"}},
		{"n.csv", "from,to,rtt_ms\na,b,10\nb,c,4\na,c,\nc,a,-1\n", "a,b,5 b,c,2", []string{"made no link"}},
		{"n.csv", "src,dst,rtt_min,Avg RTT (µs)\na,b,1,3000\n", "a,b,1.5", []string{`"rtt_min"`}},
		{"n.csv", "from,to,rtt_ms,delay_ms\na,b,10,3\nb,c,8,\n", "a,b,3 b,c,4", nil},
		{"n.tsv", "from_city\tto_city\tround_trip_ms\na\tb\t10\n", "a,b,5", nil},
		{"n.txt", "from to ping\na b 10\n", "a,b,5", []string{"round trips without a unit"}},
	})
}

func TestAmbiguousFilesAreRefused(t *testing.T) {
	for _, c := range []struct{ path, text, want string }{
		{"n.json", `{"nodes": [{"id": 1, "pos": [NaN, 1]}], "links": []}`, "NaN is how Python writes"},
		{
			"n.json", "{\"nodes\": [{\"id\": 1}],\n\"links\": [{\"capacity\": -Infinity}]}",
			"n.json:2: Infinity is how Python writes",
		},
		{"n.json", `{"nodes": [{"id": "a"}], "links": [{"source": 0, "target": 1}]}`, "not defined"},
		{"n.dot", `graph { a -- b [delay=3, delayUnits=ticks] }`, `the unit "ticks"`},
		{"n.dot", `graph { a -- b [delay_ms="3us"] }`, "not that of its name"},
		{
			"n.dot", "graph { subgraph s {" + strings.Repeat("a ",
				3000) + "}" + strings.Repeat("subgraph s {} -- {} ", 3000) + "}", "subgraphs expand",
		},
		{"n.csv", "source,target,source_region\na,b,X\na,c,Y\n", `n.csv:3: router "a" is in the region "Y"`},
		{"n.csv", ",a,b\na,0,1\nb,1,0\nA,0,2\n", `two rows for "A"`},
		{"n.csv", ",a,b,Average\na,0,4,2\nb,4,0,2\n", `"Average" looks like a row or a column of totals`},
		{"n.csv", ",a,b,c\na,0,#DIV/0!,2\nb,4,0,2\n", `n.csv:2: a cell is "#DIV/0!"`},
		{"n.tsv", "rtt_us\ta\tb\na\t0\t31,500\nb\t900\t0\n", "decimals or thousands"},
		{"n.txt", "0 4 2 7\n4 0 5 1\n2 5 0 3\n", "n.txt:3: the table has 3 rows and 4 columns"},
		{"n.txt", "0 4 2\n4 0 5\n2 5", "the line has 2 cells"},
		{"n.txt", "9.5 4.5 2 7\n4.5 6.5 5 1\n", "looks like a table of delays"},
		{"n.txt", "0 40000 20000\n40000 0 50000\n20000 50000 0\n", "hardly milliseconds"},
		{"n.csv", "city,lat,lon\nOslo,59.9,10.7\nRome,41.9,12.5\n", "the header needs"},
		{"n.csv", ",a,b\na,0,1\nb,1\n", "n.csv:3: the row has 1 cells"},
		{"n.csv", "bandwidth_mbps,a,b\na,0,5\nb,5,0\n", "must hold delays"},
		{"n.csv", "a,b,5\nb,c,3\n", "the header needs"},
		{"n.txt", "node1,node2,delay\na,b,5\n", "the header needs"},
		{"n.txt", "a b 1\nb c\n", "n.txt:2: the line has 2 cells"},
		{"n.txt", "a b {'weight': 1", "cut off"},
		{"n.graph", "NODES 2\na 0 0\nb 0 0\nEDGES 2\ne 0 1 1 1 1\n", "cut off"},
	} {
		if _, _, err := parse(c.path, c.text, 0); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s %.70q gives %v; want %q", c.path, c.text, err, c.want)
		}
	}
}

func TestGzippedFile(t *testing.T) {
	var packed strings.Builder
	w := gzip.NewWriter(&packed)
	if _, err := w.Write([]byte(samples["n.gml"])); err != nil || w.Close() != nil {
		t.Fatal("cannot pack", err)
	}
	path := filepath.Join(t.TempDir(), "n.gml.gz")
	if err := os.WriteFile(path, []byte(packed.String()), 0o666); err != nil {
		t.Fatal(err)
	}
	if n, _, err := Read(path, 0); err != nil || describe(n) != "a-b:5ms b-c:2ms " {
		t.Error(n, err)
	}
}

// Telling tables from lists looks at many cells by position.
func TestAnyGridOfCellsIsReadOrRefused(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	cells, read := []string{"0", "0", "0", "1", "2", "3.5", "", "-", "a", "b", "rtt", `"`}, 0
	for range 1500 {
		var text strings.Builder
		separator, width := []string{",", " ", "\t"}[rng.IntN(3)], 1+rng.IntN(4)
		for range 1 + rng.IntN(4) {
			row := make([]string, width+rng.IntN(6)/5)
			for i := range row {
				row[i] = cells[rng.IntN(len(cells))]
			}
			text.WriteString(strings.Join(row, separator) + "\n")
		}
		n, _, err := parse("n.txt", text.String(), 0)
		if err == nil {
			checkWellFormed(t, n)
			read++
		} else if !strings.HasPrefix(err.Error(), "n.txt:") {
			t.Errorf("the error for %q does not name the file: %v", text.String(), err)
		}
	}
	if read < 150 {
		t.Errorf("only %d were read", read)
	}
}

func TestAnEdgeJoinsEveryPairOfTwoSubgraphsAndDefaultsNest(t *testing.T) {
	checkReadings(t, []reading{
		{"n.dot", "graph { {a b} -- {x y z} }", "a,x a,y a,z b,x b,y b,z", nil},
		{"n.dot", "graph { {a} -- {b}; {c} -- {d} }", "a,b c,d", nil},
		{"n.dot", `graph { node [region=X]; { node [label=""]; a [label=<b>] } a -- b }`, "a,b,,,,X,X", nil},
		{"n.dot", `graph { node [label=p, name=q]; a [name=r]; node [label=""]; a -- b }`, "p,q", nil},
		{"n.dot", `graph { edge [LinkDelay="5ms"]; a -- b [LinkLatency=3] }`, "a,b,5", []string{"LinkLatency"}},
	})
}

func TestGraphMLHasDefaultsByDomainAndNestedGraphs(t *testing.T) {
	const keys = `<graphml><key id="region" for="node"><desc>d</desc><default>X</default></key>` +
		`<key id="r" for="edge" attr.name="region"><default>Y</default></key>` +
		`<key id="loss" for="node"><default>0.1</default></key>`
	const rest = `<node id="a"><port/><data key="label">A &amp;amp; B</data><data key="region"> </data>` +
		`<graph><node id="b"><data key="region">&amp;#89;</data></node></graph></node>` +
		`<edge source="a" target="b"/></graph></graphml>`
	checkReadings(t, []reading{
		{"n.graphml", keys + "<graph>" + rest, "A &amp; B,b,,,,X,&#89;", nil},
		{"n.graphml", keys + "<graph><data>Topology Zoo Toolset</data><data/>" + rest, "A & B,b,,,,X,Y", nil},
	})
}

func TestWhereRoutersArePlaced(t *testing.T) {
	const link = "; a -- b [dist=%v] }" // ten degrees of the equator are 1,112 km
	ends := func(km int) string { return fmt.Sprintf(`graph { a [x=0, y=0]; b [x=10, y=0]`+link, km) }
	for _, c := range []struct{ path, text, want string }{
		{"n.gml", "graph [ node [ id a graphics [ x 1 y 2 ] other [ x 3 ] ] ]", "false {1 2}"},
		{"n.graphml", `<graph><node id="a"><data><Geometry x="1" y="2"/></data></node></graph>`, "false {1 -2}"},
		{"n.graphml", `<graph><node id="a"><data><Geometry x="w" y="2"/><b x="1" y="2"/></data></node></graph>`,
			"false"},
		{"n.json", `{"nodes": [{"pos": ["1", "2", 3]}], "links": []}`, "false {1 2}"},
		{"n.dot", "graph { a [x=1, y=2, lon=3]; b [x=1] }", "false {1 2}"},
		{"n.dot", "graph { a [lon=3, lat=4]; b [x=1, y=2] }", "true {3 4}"},
		{"n.dot", ends(560), "true {0 0} {10 0}"}, {"n.dot", ends(550), "false {0 0} {10 0}"},
		{"n.dot", ends(2220), "true {0 0} {10 0}"}, {"n.dot", ends(2230), "false {0 0} {10 0}"},
		{"n.dot", strings.Replace(ends(1112), "{", "{ c [x=0, y=91];", 1), "false {0 0} {10 0} {0 91}"},
		{"n.dot", strings.Replace(ends(1112), "{", "{ b -- c [dist=1112];", 1), "false {0 0} {10 0}"},
	} {
		n, _ := mustParse(t, c.path, c.text)
		got := fmt.Sprint(n.Geographic)
		for _, router := range n.Routers {
			if router.Placed {
				got += fmt.Sprint(" ", router.Position())
			}
		}
		if got != c.want {
			t.Errorf("%s gives %s, want %s", c.text, got, c.want)
		}
	}
}

func TestALengthIsAGreatCircleWithinAHundredthAndTwoKilometres(t *testing.T) {
	for km, want := range map[int]string{1125: "a-b:11.25ms ", 1126: "a-b:5.63ms "} { // 1,111.95 + 11.12 + 2
		n, _, err := parse("n.dot", fmt.Sprintf("graph { a [lon=0, lat=0]; b [lon=10, lat=0]; a -- b [dist=%d] }", km),
			2)
		if err != nil || describe(n) != want {
			t.Errorf("%d km give %s%v, want %s", km, describe(n), err, want)
		}
	}
}

func TestWhatAListsFirstLineAndThirdColumnAreTakenFor(t *testing.T) {
	ignored, weights := []string{"ignored the columns after"}, []string{"as routing weights"}
	checkReadings(t, []reading{
		{"n.txt", "a b 20000000\nb c NA\n", "a,b,,,,20000000 b,c", weights},
		{"n.txt", "a b 20000001\n", "a,b", ignored},
		{"n.txt", "a b 0\n", "a,b", ignored},
		{"n.txt", "a b 1\nb c x\n", "a,b b,c", ignored},
		{"n.txt", "a b 1 2\nb c 3 4\n", "a,b b,c", ignored},
		{"n.txt", "1.5 b 1\nb c 3\n", "1.5,b,,,,1 b,c,,,,3", weights},
		{"n.txt", "source b\nb target\n", "b,source b,target", nil},
		{"n.txt", "Route 66\t\t7\n", "7,Route 66", nil},
		{"n.txt", "a, b, 1\n,,\n", "a,b,,,,1", weights},
		{"n.txt", "7 8\n1 2\n", "1,2 7,8", nil},
	})
}

func TestWhatATableIsTakenFor(t *testing.T) {
	oneWay := []string{"one-way delays in milliseconds"}
	checkReadings(t, []reading{
		{"n.csv", "delay_s,a,b\na,0,1\nb,1,0\n", "a,b,1000",
			[]string{"one-way delays; if they are round trips, write"}},
		{"n.csv", ",a,A\nA,2,0\na,0,2\n", "A,a,2", append(oneWay, "look alike")},
		{"n.csv", ";a;b\na;0;1,500\nb;1,500;0\n", "a,b,1.5", oneWay},
		{"n.tsv", "\ta\tb\tc\na\t0\t1,5\t2,500\n", "a,b,1.5 a,c,2.5", append(oneWay, "only a row or only a column")},
		{"rtt.txt", "# delay_us\n0 9000\n9000 0\n", "0,1,9", []string{"one-way delays;"}},
		{"n.csv", "5,6\n0,2\n2,0\n", "5,6,2", oneWay},
		{"n.csv", "x,1,2\n1,0,4\n2,4,0\n", "1,2,4", oneWay},
		{"n.csv", strings.Repeat("Title\n", 49) + "0,2\n2,0\n", "0,1,2", oneWay},
	})
	for _, text := range []string{
		"1,4\n4,1\n", "4,4,5\n4,1,5\n5,5,1\n", "5,7\n0,2\n2,0\n", "x,1,2\n1,3,4\n2,4,3\n", "a,b\nb,2\n",
		",a,b\nc,x,1\n", ",a,b\n7,1,1\n", ",a,b,c\nd,1,1,x\n", ",a,b\n,1,1\n",
	} {
		if findMatrix(text) != nil {
			t.Errorf("%q is taken for a table of delays", text)
		}
	}
}

func TestValuesThatAreDoubtedOrPassedOver(t *testing.T) {
	checkReadings(t, []reading{
		{"n.dot", "graph { a -- b [loss=0.5]; b -- c [loss=0.49] }", "a,b,,,0.5 b,c,,,0.49",
			[]string{"loses 50% of its"}},
		{"n.dot", `graph { a -- b [bw="1Mbps", loss=0]; b -- c [loss=60, lossUnit="%"] }`, "a,b,,1,0 b,c,,,0.6", nil},
		{"n.dot", "graph { a -- b [weight=20000000]; b -- c [weight=0] }", "a,b,,,,20000000 b,c",
			[]string{"each weight"}},
		{"n.dot", "graph { a -- b [delay=3] }", "a,b,3", []string{"took delays without a unit"}},
		{"n.dot", `graph { a -- b [delay="1m30s", bandwidth="2Mbps"] }`, "a,b,90000,2", nil},
		{"n.dot", `graph { a -- b [LinkSpeed="1-2"]; a -- c [LinkSpeedRaw=0] }`, "a,b a,c", []string{"a LinkSpeed"}},
		{"n.dot", `graph { a -- b [capacity="0bps", length="-1km", rtt_max=NA] }`, "a,b",
			[]string{`["length" "capacity"]`}},
		{"n.dot", `graph { a -- b [LinkDelay="0ms", capacity="1bps"] }`, "a,b,0,0.000001", nil},
		{"n.dot", "graph { a -- b [lag1=1, lag2=1, lag3=1, lag4=1, lag5=1, lag6=1] }", "a,b", []string{`"lag5"];`}},
		{"n.csv", "from,to,rtt_ms\na,b,2\nb,c,0\n", "a,b,1 c,c", []string{"made no link"}},
		{"n.csv", "from,to,rtt_ms,loss\na,b,2,0.2\nb,a,2,0.1\n", "a,b,1,,0.1", nil},
		{"n.csv", "from,to,latency_ms,delay_ms\na,b,2,3\n", "a,b,2", nil},
		{"n.json", `{"nodes": [{"id": 7.0}, {}], "links": [{"source": 7, "target": 1}]}`, "1,7", nil},
	})
}
