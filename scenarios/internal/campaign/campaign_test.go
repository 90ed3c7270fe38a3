package campaign

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"time"

	"graftsim/protocols"
	"graftsim/protocols/setup"
	"graftsim/results"
	"graftsim/scenarios/internal/load"
	"graftsim/scenarios/internal/spec"
)

var (
	firstSeed = flag.Uint64("first-seed", 0, "the campaign's first seed")
	seeds     = flag.Uint64("seeds", 300, "how many seeds the campaign runs")
	shown     = flag.Int("shown", 1, "how many failures of each kind are shown")
	patience  = flag.Duration("patience", time.Minute, "how long a tiny run may take before it counts as stuck")
)

// campaign is what all seeds share.
type campaign struct {
	dir     string // of the input files
	keys    []spec.Key
	leaders map[string]bool // the keys that others depend on
	counted map[string]bool // the metrics that some run has had above 0
}

func newCampaign(t *testing.T) *campaign {
	c := &campaign{dir: t.TempDir(), leaders: map[string]bool{}, counted: map[string]bool{}}
	if err := writeFiles(c.dir); err != nil {
		t.Fatal(err)
	}
	table, err := spec.NewTable(spec.Additions{})
	if err != nil {
		t.Fatal(err)
	}
	for _, k := range table.Keys() {
		if k.Role != 0 || k.Name == "report.players" {
			c.keys = append(c.keys, k)
		}
		for _, name := range k.Leaders() {
			c.leaders[name] = true
		}
	}
	return c
}

// load returns a scenario's first run, or why it is refused.
func (c *campaign) load(s scenario) (*spec.Settings, *setup.Config, error) {
	parsed, err := spec.Parse(spec.Source{Path: "seed", Text: s.String(), Dir: c.dir})
	if err != nil {
		return nil, nil, err
	}
	settings, _ := parsed.Combination(0)
	config, err := new(load.Loader).Config(settings, 0)
	if err == nil {
		_, err = protocols.Check(config)
	}
	return settings, config, err
}

var keyName = regexp.MustCompile(`[a-z_]+(\.[a-z_]+)?`)

// settle drops what a scenario is refused for, as its author would, until it loads.
func (c *campaign) settle(s scenario, d *dealer) (*spec.Settings, *setup.Config, error) {
	for {
		settings, config, err := c.load(s)
		if err == nil {
			return settings, config, nil
		}
		optional := func(name string) bool { return s[name] != "" && !slices.Contains(always, name) }
		blamed := slices.DeleteFunc(keyName.FindAllString(err.Error(), -1), func(name string) bool { return !optional(name) })
		if len(blamed) == 0 {
			blamed = slices.DeleteFunc(slices.Sorted(maps.Keys(s)), func(name string) bool { return !optional(name) })
			if len(blamed) == 0 {
				return nil, nil, err
			}
			blamed = []string{pick(d, blamed...)}
		}
		delete(s, blamed[0])
	}
}

// draw makes the map first, since faults and routers must be on it.
func (c *campaign) draw(seed uint64) (s scenario, settings *spec.Settings, config *setup.Config, err error) {
	s, d := scenario{}, &dealer{Rand: rand.New(rand.NewPCG(seed, 1))}
	for _, first := range []bool{true, false} {
		for _, k := range c.keys {
			shapesMap := strings.HasPrefix(k.Name, "topology.") || k.Name == "seed" || k.Name == "game.area" ||
				slices.Contains(always, k.Name)
			if shapesMap != first || !d.chance(odds(k, c.leaders[k.Name])) && k.Name != "seed" {
				continue
			}
			value, ok := d.key(k)
			if !ok {
				return nil, nil, nil, fmt.Errorf("%s cannot be drawn from its kind; list it in byHand", k.Name)
			}
			s[k.Name] = value
		}
		for name, replaced := range map[string]string{"game.rate": "game.messages_per_step", "game.speed": "game.move"} {
			if s[name] != "" {
				delete(s, replaced)
			}
		}
		if s["topology.file"]+s["topology.link"]+s["topology.router"] != "" {
			delete(s, "topology.generator")
		}
		if s["script.rows"] != "" && d.chance(0.4) { // long enough for timers to run out, as it costs little
			d.length *= 40
			s["duration"], s["script.rows"], s["fault"] = `"`+d.length.String()+`"`, d.scriptRows(), d.faults()
		}
		if settings, config, err = c.settle(s, d); err != nil {
			return nil, nil, nil, fmt.Errorf("%w in\n%s", err, s)
		}
		d.network, d.length, d.side = config.Network, config.End(), config.Game.Side
	}
	return s, settings, config, nil
}

// A twin is a second run that must come out the same.
type twin uint8

const (
	onTwoThreads twin = iota // and without the checker
	withoutIdleKeys
	noTwin
)

// try runs a scenario under the checker, and then its twin. It skips one that is refused.
func (c *campaign) try(ctx context.Context, s scenario, second twin) (err error) {
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("panic: %v\n%s", r, debug.Stack())
		}
	}()
	ctx, stop := context.WithTimeout(ctx, *patience)
	defer stop()
	settings, config, refusal := c.load(s)
	if refusal != nil {
		return nil
	}
	config.Verify = true
	outcome, err := protocols.Run(ctx, config, protocols.Options{})
	if err != nil {
		return err
	}
	run := results.Measure(config, outcome)
	if broken := brokenLaws(run.Metrics); len(broken) > 0 {
		return errors.New(strings.Join(broken, "\n"))
	}
	for _, name := range results.MetricNames() {
		x, _ := run.Metrics.Get(name)
		c.counted[name] = c.counted[name] || x > 0
	}
	config.Verify = false
	switch second {
	case onTwoThreads:
		again, err := protocols.Run(ctx, config, protocols.Options{Threads: 2, Eager: true})
		if err != nil || reflect.DeepEqual(again, outcome) {
			return err
		}
		return fmt.Errorf("two threads without the checker give another outcome: %s",
			differences(run, results.Measure(config, again)))
	case withoutIdleKeys:
		return c.checkIdleKeys(ctx, s, settings, run)
	}
	return nil
}

// checkIdleKeys requires that the keys which are said to have no effect have none.
func (c *campaign) checkIdleKeys(ctx context.Context, s scenario, settings *spec.Settings, run results.Run) error {
	bare := maps.Clone(s)
	maps.DeleteFunc(bare, func(name, _ string) bool { return settings.Idle(name) != "" && !c.leaders[name] })
	_, config, refusal := c.load(bare)
	if refusal != nil {
		return nil // a default may not fit a key that stays
	}
	outcome, err := protocols.Run(ctx, config, protocols.Options{})
	if err != nil {
		return err
	}
	if changed := differences(run, results.Measure(config, outcome)); len(changed) > 0 {
		return fmt.Errorf("a key that is said to have no effect has one: %s", changed)
	}
	return nil
}

func differences(a, b results.Run) (all []string) {
	for _, name := range results.MetricNames() {
		x, _ := a.Metrics.Get(name)
		y, _ := b.Metrics.Get(name)
		if x != y {
			all = append(all, fmt.Sprintf("%s %v against %v;", name, x, y))
		}
	}
	return all
}

var particulars = regexp.MustCompile(`(?s)\n.*|\[.*|[^\s[]*\d\S*`)

// kindOf is a failure without its numbers and names.
func kindOf(err error) string { return particulars.ReplaceAllString(err.Error(), "") }

// shrink drops each key that a failure does not need.
func (c *campaign) shrink(ctx context.Context, s scenario, failure error, second twin) error {
	if errors.Is(failure, context.DeadlineExceeded) {
		return failure
	}
	for _, name := range slices.Concat(slices.Sorted(maps.Keys(s)), slices.Sorted(maps.Keys(s))) {
		value := s[name]
		if value == "" || slices.Contains(always, name) {
			continue
		}
		delete(s, name)
		if err := c.try(ctx, s, second); err != nil && kindOf(err) == kindOf(failure) {
			failure = err
		} else {
			s[name] = value
		}
	}
	return failure
}

// strains are what every key must meet.
func strains(config *setup.Config, threaded bool) map[string]bool {
	lossy := config.Hosts.Loss > 0 || len(config.Hosts.Access) > 0 ||
		len(config.Network.Links) > 0 && config.Network.Links[0].Loss > 0
	return map[string]bool{"faults": len(config.Faults) > 0, "loss": lossy, "age": config.Age != 0, "threads": threaded}
}

func TestCampaign(t *testing.T) {
	c, met, failures := newCampaign(t), map[[2]string]bool{}, map[string]int{}
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		s, settings, config, err := c.draw(seed)
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		second := twin(seed % uint64(noTwin+1))
		for strain, present := range strains(config, second == onTwoThreads) {
			for name := range s {
				pair := [2]string{name, strain}
				met[pair] = met[pair] || present && settings.Idle(name) == ""
			}
		}
		if err := c.try(t.Context(), s, second); err != nil {
			failures[kindOf(err)]++
			if failures[kindOf(err)] <= *shown {
				err = c.shrink(t.Context(), s, err, second)
				t.Errorf("seed %d: %v\n%s", seed, err, s)
			}
		}
	}
	for _, kind := range slices.Sorted(maps.Keys(failures)) {
		t.Logf("%d seeds failed with: %s", failures[kind], kind)
	}
	if *seeds >= 5000 {
		c.checkCoverage(t, met)
	}
}

// checkCoverage tells of what a long campaign has never tried.
func (c *campaign) checkCoverage(t *testing.T, met map[[2]string]bool) {
	// Trees are built between routers, and only an added strategy has messages of its own.
	never := []string{"lan.tree.packets", "lan.tree.bytes", "strategy.messages"}
	for _, name := range results.MetricNames() {
		if !c.counted[name] && !slices.Contains(never, name) {
			t.Errorf("no run had any %s", name)
		}
	}
	for _, k := range c.keys {
		for _, strain := range []string{"faults", "loss", "age", "threads"} {
			hasNoPast := strain == "age" && strings.HasPrefix(k.Name, "script.")
			if !met[[2]string{k.Name, strain}] && !hasNoPast {
				t.Errorf("%s never met %s", k.Name, strain)
			}
		}
	}
}

// A new key is drawn without a word here, unless its kind says too little.
func TestEveryKeyCanBeDrawn(t *testing.T) {
	c := newCampaign(t)
	_, _, config, err := c.draw(1)
	if err != nil {
		t.Fatal(err)
	}
	d := &dealer{Rand: rand.New(rand.NewPCG(1, 1)), network: config.Network, length: time.Second}
	for _, k := range c.keys {
		var refusal error
		for range 20 {
			value, _ := d.key(k)
			_, refusal = spec.Parse(spec.Source{Path: "s", Text: scenario{k.Name: value}.String(), Dir: "."})
			if refusal == nil {
				break
			}
		}
		if refusal != nil {
			t.Errorf("%s needs a place in byHand: %v", k.Name, refusal)
		}
	}
}
