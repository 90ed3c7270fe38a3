package trace_test

import (
	"context"
	"encoding/csv"
	"encoding/json"
	"errors"
	"path/filepath"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"graftsim/engine"
	"graftsim/protocols"
	"graftsim/protocols/event"
	"graftsim/protocols/measure"
	"graftsim/protocols/setup"
	"graftsim/protocols/setup/setuptest"
	"graftsim/results"
	"graftsim/results/trace"
	"graftsim/results/trace/internal/schema"
	"graftsim/topology"
	"graftsim/topology/arena"
)

// smallGame has few packets, but many changes of group.
func smallGame(t testing.TB, changes ...func(*setup.Config)) *setup.Config {
	t.Helper()
	c := setuptest.Plain()
	network, err := topology.Generate(topology.Spec{Generator: "grid", Routers: 6}, engine.Seed{Value: 1}.Stream("topology"))
	must(t, err)
	c.Network = network.WithDefaults(topology.Defaults{Delay: 20 * ms, Bandwidth: 1e9})
	c.Warmup, c.Duration = time.Second, 8*time.Second
	c.Game.Players, c.Game.MessagesPerStep, c.Grouping.Grid = 8, 3, 3
	c.Game.Vision, c.Game.Movement.Move = arena.Constant(0.2), arena.Constant(0.15)
	for _, change := range changes {
		change(&c)
	}
	return &c
}

func lossy(c *setup.Config) {
	for i := range c.Network.Links {
		c.Network.Links[i].Loss = 0.03
	}
}

func faulty(c *setup.Config) {
	c.Faults = []setup.Fault{{At: 3 * time.Second, Duration: 2 * time.Second, Link: -1, Router: 1}}
}

// variant is one kind of run, and the metrics that show it to be of that kind.
type variant struct {
	change  func(*setup.Config)
	nonZero string
}

var variants = map[string]variant{
	"dvmrp":  {func(*setup.Config) {}, "dvmrp.prunes dvmrp.grafts igmp.reports igmp.leaves igmp.queries"},
	"entity": {func(c *setup.Config) { c.Grouping.Strategy = setup.Entity }, "backbone.discovery.bytes"},
	"igmpv3": {func(c *setup.Config) { c.IGMP.Version = 3; lossy(c) }, "igmp.reports igmp.queries drops.link_loss missed.link_loss"},
	"distance-vector": {func(c *setup.Config) {
		c.Multicast.Routing, c.Duration = setup.DistanceVector, 12*time.Second
		faulty(c)
	}, "dvmrp.probes dvmrp.reports"},
	"pim-sm":        {func(c *setup.Config) { c.Multicast.Protocol = "pim-sm" }, "pim.join_prunes pim.registers pim.register_stops pim.hellos"},
	"pim-ssm":       {func(c *setup.Config) { c.Multicast.Protocol, c.Grouping.Strategy = "pim-ssm", setup.Entity }, "pim.join_prunes igmp.reports"},
	"ideal":         {func(c *setup.Config) { c.Multicast.Protocol = "ideal"; faulty(c) }, "drops.outage missed.outage"},
	"peers":         {func(c *setup.Config) { c.Architecture.Transport = setup.Unicast }, "session.joins"},
	"client-server": {func(c *setup.Config) { c.Architecture.Kind = setuptest.ClientServer }, "delivery.relevant"},
	"federated":     {func(c *setup.Config) { c.Architecture.Kind = setuptest.Federated; lossy(c) }, "session.joins"},
}

// traceRun returns the run's outcome, and the path of its traces without the extension.
func traceRun(t testing.TB, c *setup.Config, f trace.Filter, extensions ...string) (*measure.Outcome, string) {
	t.Helper()
	stem := filepath.Join(t.TempDir(), "run")
	w := createAll(t, stem, f, extensions)
	outcome, err := protocols.Run(t.Context(), c, protocols.Options{Sink: w})
	must(t, errors.Join(err, w.Close()))
	return outcome, stem
}

func createAll(t testing.TB, stem string, f trace.Filter, extensions []string) *trace.Writer {
	var paths []string
	for _, extension := range extensions {
		paths = append(paths, stem+extension)
	}
	w, err := trace.Create(paths, f)
	must(t, err)
	return w
}

type counters map[string]float64

func (c counters) addTransmission(medium, class string, bytes float64) {
	c[medium+"."+class+".packets"]++
	c[medium+"."+class+".bytes"] += bytes
	c["network.packets"]++
	c["network.bytes"] += bytes
}

// recount follows the recipes of docs/traces.md.
func recount(all []schema.Row) counters {
	c := counters{}
	for _, r := range all {
		if !r.Counted {
			continue
		}
		switch r.Kind {
		case "hop":
			c.addTransmission(r.Medium, r.Class, float64(r.Bytes))
		case "send":
			c[strings.NewReplacer("querys", "queries", "states", "state_transfers").Replace(r.Message+"s")]++
		case "join", "leave":
			c["groups."+r.Kind+"s"]++
		case "update":
			c["delivery.updates"]++
		case "drop":
			c["drops.total"]++
			c["drops."+r.Reason]++
		case "miss":
			c["delivery.missed"]++
			c["missed."+r.Reason]++
		case "deliver":
			switch {
			case r.Class == "discovery":
				c["delivery.discoveries"]++
			case r.Reason == "duplicate":
				c["delivery.duplicates"]++
			default:
				c["delivery.received"]++
				c["delivery."+r.Reason]++
			}
		}
	}
	return c
}

var traced = regexp.MustCompile(`^((backbone|lan)\.\w+\.(packets|bytes)|network\.(packets|bytes)|(dvmrp|igmp|pim|session|drops|missed)\.\w+|` +
	`groups\.(joins|leaves)|delivery\.(updates|received|own|relevant|superfluous|duplicates|discoveries|missed))$`)

func (c counters) mustMatch(t *testing.T, from string, summary results.Metrics, names *regexp.Regexp) {
	t.Helper()
	for _, name := range results.MetricNames() {
		if want, _ := summary.Get(name); names.MatchString(name) && c[name] != want {
			t.Errorf("%s is %v in the summary and %v from %s", name, want, c[name], from)
		}
	}
}

func eachVariant(t *testing.T, test func(t *testing.T, c *setup.Config, v variant)) {
	for name, v := range variants {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, smallGame(t, v.change), v)
		})
	}
}

func TestSummaryFromRows(t *testing.T) {
	eachVariant(t, func(t *testing.T, c *setup.Config, v variant) {
		outcome, stem := traceRun(t, c, trace.Filter{}, ".jsonl", ".parquet")
		summary := results.Measure(c, outcome).Metrics
		for name := range strings.FieldsSeq(v.nonZero) {
			if n, _ := summary.Get(name); n == 0 {
				t.Errorf("the run has no %s", name)
			}
		}
		all := readRows(t, stem+".jsonl")
		recount(all).mustMatch(t, "JSONL", summary, traced)
		recount(readRows(t, stem+".parquet")).mustMatch(t, "Parquet", summary, traced)
		for i, r := range all {
			if r.ID != int64(i+1) || r.Cause >= r.ID || r.Node == "" || r.Time < all[max(0, i-1)].Time || r.Time < 0 {
				t.Fatalf("row %d is out of order or has no node: %+v", i+1, r)
			}
		}
	})
}

func TestTracingChangesNoResult(t *testing.T) {
	eachVariant(t, func(t *testing.T, c *setup.Config, _ variant) {
		plain, err := protocols.Run(t.Context(), c, protocols.Options{})
		must(t, err)
		if traced, _ := traceRun(t, c, trace.Filter{}, ".csv", ".html"); !reflect.DeepEqual(plain, traced) {
			t.Errorf("without a trace:\n%+v\nwith one:\n%+v", plain, traced)
		}
	})
}

func TestSameRunSameBytes(t *testing.T) {
	t.Parallel()
	_, first := traceRun(t, smallGame(t), trace.Filter{}, extensions...)
	_, second := traceRun(t, smallGame(t), trace.Filter{}, extensions...)
	for _, extension := range extensions {
		if contents(t, first+extension) != contents(t, second+extension) {
			t.Errorf("two %s traces of one run differ", extension)
		}
	}
}

// wireMessages maps a field and its value, as tshark reads them, to a metric and a class.
var wireMessages = map[[2]string][2]string{
	{"igmp.type", "0x11"}: {"igmp.queries", "membership"}, {"igmp.type", "0x17"}: {"igmp.leaves", "membership"},
	{"igmp.type", "0x16"}: {"igmp.reports", "membership"}, {"igmp.type", "0x22"}: {"igmp.reports", "membership"},
	{"dvmrp.v3.code", "0x01"}: {"dvmrp.probes", "routing"}, {"dvmrp.v3.code", "0x02"}: {"dvmrp.reports", "routing"},
	{"dvmrp.v3.code", "0x07"}: {"dvmrp.prunes", "tree"}, {"dvmrp.v3.code", "0x08"}: {"dvmrp.grafts", "tree"},
	{"dvmrp.v3.code", "0x09"}: {"dvmrp.graft_acks", "tree"},
	{"pim.type", "0"}:         {"pim.hellos", "routing"}, {"pim.type", "3"}: {"pim.join_prunes", "tree"},
}

func countFrames(t *testing.T, frames []frame) counters {
	c := counters{}
	for _, f := range frames {
		if f["frame.comment"] == "uncounted" {
			continue
		}
		class := "tree" // Null-Registers and Register-Stops, unless one of the rules below applies
		switch port := f["udp.dstport"]; {
		case port > "52010":
			class = "session"
		case port == "52004":
			class = "discovery"
		case port != "":
			class = "data"
		}
		for key, message := range wireMessages {
			if f[key[0]] == key[1] {
				c[message[0]]++
				class = message[1]
			}
		}
		bytes, err := strconv.ParseFloat(f["frame.len"], 64)
		must(t, err)
		c.addTransmission(f["frame.interface_description"], class, bytes)
	}
	return c
}

func TestSummaryFromTshark(t *testing.T) {
	transmissions := `(backbone|lan)\.\w+\.(packets|bytes)|network\.(packets|bytes)`
	eachVariant(t, func(t *testing.T, c *setup.Config, _ variant) {
		outcome, stem := traceRun(t, c, trace.Filter{}, ".pcapng")
		frames := decode(t, stem+".pcapng", "frame.len", "frame.comment", "frame.interface_description", "udp.dstport", "igmp.type", "dvmrp.v3.code", "pim.type")
		names := `^(` + transmissions + `|(dvmrp|igmp)\.\w+|pim\.(hellos|join_prunes))$`
		if c.Faults != nil {
			names = `^(` + transmissions + `)$` // a message to a link that is down is sent, but makes no frame
		}
		countFrames(t, frames).mustMatch(t, "tshark", results.Measure(c, outcome).Metrics, regexp.MustCompile(names))
	})
}

// canceller cancels a run after some events.
type canceller struct {
	event.Sink
	after  uint64
	cancel func()
}

func (c canceller) Record(e *event.Event) error {
	if e.ID == c.after {
		c.cancel()
	}
	return c.Sink.Record(e)
}

func TestCancelledRunLeavesFilesThatOpen(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	stem := filepath.Join(t.TempDir(), "run")
	w := createAll(t, stem, trace.Filter{To: 5 * time.Second}, extensions)
	c := smallGame(t, func(c *setup.Config) { c.Duration = time.Hour })
	if _, err := protocols.Run(ctx, c, protocols.Options{Sink: canceller{w, 500, cancel}}); !errors.Is(err, context.Canceled) {
		t.Fatalf("the run ended with %v", err)
	}
	must(t, w.Close())
	events := len(readRows(t, stem+".jsonl"))
	table, err := csv.NewReader(strings.NewReader(text(t, stem+".csv.gz"))).ReadAll()
	must(t, err)
	if events < 500 || len(readRows(t, stem+".jsonl.gz")) != events || len(readRows(t, stem+".parquet")) != events || len(table) != events+1 {
		t.Errorf("the files do not all hold %d events", events)
	}
	if !json.Valid([]byte(contents(t, stem+".json"))) || !strings.HasSuffix(contents(t, stem+".html"), "</html>\n") {
		t.Error("the Perfetto trace or the replay is cut off")
	}
	if len(decode(t, stem+".pcapng")) == 0 {
		t.Error("the capture is empty")
	}
}
