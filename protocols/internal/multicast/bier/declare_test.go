package bier

import (
	"testing"
	"time"

	"graftsim/protocols/internal/node"
	"graftsim/protocols/setup/setuptest"
	"graftsim/topology"
)

func declared(told Audience, bits, routers, mtu int) node.Protocol {
	c := setuptest.Plain()
	c.Network, c.MTU = &topology.Network{Routers: make([]topology.Router, routers)}, mtu
	BitString.Set(&c.Values, bits)
	Overlay.Set(&c.Values, told)
	return Part.New(node.Run{Config: &c})
}

func TestTheBitStringMustNameAllRoutersAndLeaveRoomForAReport(t *testing.T) {
	for _, c := range []struct {
		bits, routers, mtu int
		valid              bool
	}{
		{64, 16384, 1500, true}, {64, 16385, 1500, false}, // 256 sets
		{512, 65535, 1500, true}, {512, 65536, 1500, false}, // a BFR-id has 16 bits
		{4096, 1, 564, true}, {4096, 1, 563, false}, // a header of 524 bytes, and a report of 40
	} {
		if err := declared(All, c.bits, c.routers, c.mtu).Check(); (err == nil) != c.valid {
			t.Errorf("%+v gives %v", c, err)
		}
	}
}

// A report holds for 260 s. Two rounds of 125 s and two repeats of 1 s follow.
func TestOnlyAnOverlayOfSourcesRemembersPackets(t *testing.T) {
	const s = time.Second
	for told, want := range map[Audience][5]time.Duration{
		All: {512 * s, 125 * s}, Sources: {512 * s, 125 * s, 510 * s, 125 * s, 250 * s},
	} {
		p := declared(told, 256, 1, 1500)
		if got := [5]time.Duration{p.SettleTime, p.RepairTime, p.IdleTime, p.Memory, p.Past}; got != want {
			t.Errorf("%s: the times to settle, repair, idle, of memory and past are %v, want %v", told, got, want)
		}
		if p.Headroom != 44 {
			t.Errorf("a header of 256 bits has %d bytes, want 44", p.Headroom)
		}
	}
}

// Ten edges know four groups, each with 150 bytes and two members of 16. Each group's 24 reports reach all ten.
func TestEveryEdgeIsForecastToKnowEveryGroup(t *testing.T) {
	bytes, sent := declared(All, 256, 1, 1500).Estimate(node.Size{Routers: 10, Groups: 4, Flows: 20, Tree: 6})
	if bytes != 7280 || sent != 960 {
		t.Errorf("got %v bytes and %v transmissions, want 7280 and 960", bytes, sent)
	}
}
