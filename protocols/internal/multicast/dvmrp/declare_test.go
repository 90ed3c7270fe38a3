package dvmrp

import (
	"testing"
	"time"

	"graftsim/protocols/internal/node"
	"graftsim/protocols/setup/setuptest"
)

func TestTheDeclaredTimesFollowFromTheDraftsTimers(t *testing.T) {
	p := Part.New(node.Run{Config: new(setuptest.Plain())})
	// Two retries of 5 and 3 s; a prune of two hours and three cache lifetimes; half of a cache lifetime.
	want := node.Timing{SettleTime: 16 * second, RepairTime: 5 * second, IdleTime: 135 * time.Minute}
	if p.Timing != want || p.Past != want.IdleTime || p.Memory != 150*second {
		t.Errorf("got %+v, a past of %v and a memory of %v, want %+v and 2m30s", p.Timing, p.Past, p.Memory, want)
	}
}

// Three flows have 120 entries and 15 cached ones, of 30 bytes each. Each entry takes four transmissions.
func TestAFloodIsForecastToLeaveAnEntryInEveryRouter(t *testing.T) {
	p := Part.New(node.Run{Config: new(setuptest.Plain())})
	if bytes, sent := p.Estimate(node.Size{Flows: 3, Tree: 5, Routers: 40}); bytes != 4050 || sent != 480 {
		t.Errorf("got %v bytes and %v transmissions, want 4050 and 480", bytes, sent)
	}
}
