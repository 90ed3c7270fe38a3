package pim

import (
	"testing"
	"time"

	"graftsim/protocols/internal/node"
	"graftsim/protocols/setup/setuptest"
)

func TestTheDeclaredTimesFollowFromTheTimersOfTheRFC(t *testing.T) {
	p := SparseMode.New(node.Run{Config: new(setuptest.Plain())})
	// A neighbour's 105 s and a hello's 5; two holdtimes and two keepalives of 210; the rendezvous point's 185.
	// A repair takes a hello each way, and 2.5 s for the joins.
	if want := (node.Timing{SettleTime: 1135 * second, RepairTime: 12500 * time.Millisecond}); p.Timing != want {
		t.Errorf("got %+v, want %+v", p.Timing, want)
	}
}

func TestOnlyOnePartIsSourceSpecific(t *testing.T) {
	run := node.Run{Config: new(setuptest.Plain())}
	if sm, ss := SparseMode.New(run).SourceSpecific, SourceSpecific.New(run).SourceSpecific; sm || !ss {
		t.Errorf("pim-sm is source-specific: %t, and pim-ssm: %t", sm, ss)
	}
}

// Three trees of six routers have 18 entries, of 80 bytes and 2.5 transmissions each.
func TestStateIsForecastOnTheTreesAlone(t *testing.T) {
	p := SparseMode.New(node.Run{Config: new(setuptest.Plain())})
	if bytes, sent := p.Estimate(node.Size{Flows: 3, Tree: 6, Routers: 40}); bytes != 1440 || sent != 45 {
		t.Errorf("got %v bytes and %v transmissions, want 1440 and 45", bytes, sent)
	}
}
