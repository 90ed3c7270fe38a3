package forwarding

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"graftsim/protocols/internal/node"
	"graftsim/protocols/key"
	"graftsim/protocols/router"
	"graftsim/protocols/setup"
	"graftsim/topology"
)

// declared is what a run of three routers makes of a plan.
func declared(plan router.Plan) node.Protocol {
	plan.Start = func(router.Router, router.Table) router.Agent { return nil }
	run := node.Run{Config: &setup.Config{Network: &topology.Network{Routers: make([]topology.Router, 3)}}}
	return Part(router.Protocol{New: func(key.Values) (router.Plan, error) { return plan, nil }}).New(run)
}

func TestAPlansTimesAllowForTheLifeOfAnEntry(t *testing.T) {
	p := declared(router.Plan{Timing: router.Timing{IdleTime: time.Minute}})
	if p.IdleTime != 5*time.Minute || p.Past != 4*time.Minute || p.Memory != 210*time.Second || p.Check() != nil {
		t.Errorf("it is idle after %v, with a past of %v and a memory of %v: %v",
			p.IdleTime, p.Past, p.Memory, p.Check())
	}
	if past := declared(router.Plan{Past: time.Hour}).Past; past != time.Hour {
		t.Errorf("a past of an hour becomes %v", past)
	}
}

func TestAFloodIsForecastToReachAllRouters(t *testing.T) {
	for floods, entries := range map[bool]float64{false: 15, true: 120} {
		bytes, sent := declared(router.Plan{Floods: floods}).Estimate(node.Size{Flows: 3, Tree: 5, Routers: 40})
		if bytes != 200*entries || sent != 10*entries {
			t.Errorf("%v entries take %v bytes and %v transmissions", entries, bytes, sent)
		}
	}
}

func TestOnlyABidirectionalPlanHasACore(t *testing.T) {
	if p := declared(router.Plan{Core: 9}); p.Paths != node.AnyPaths || p.Rendezvous != nil || p.Check() != nil {
		t.Errorf("another has the paths %v: %v", p.Paths, p.Check())
	}
	err := declared(router.Plan{Bidirectional: true, Core: 3}).Check()
	if !strings.HasSuffix(fmt.Sprint(err), "0 to 2") {
		t.Errorf("got %v, want it to name the routers 0 to 2", err)
	}
	for core, exists := range map[router.ID]bool{-1: false, 0: true, 2: true, 3: false} {
		p := declared(router.Plan{Bidirectional: true, Core: core})
		if (p.Check() == nil) != exists || exists && (p.Paths != node.SharedPaths || p.Rendezvous() != core) {
			t.Errorf("core %d gives the paths %v: %v", core, p.Paths, p.Check())
		}
	}
}
