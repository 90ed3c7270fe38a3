package igmp

import (
	"testing"
	"time"

	"graftsim/protocols/internal/node"
	"graftsim/protocols/internal/nodetest"
	"graftsim/protocols/setup"
)

func fastLeave(c *setup.Config)   { c.IGMP.FastLeave = true }
func reportDelay(c *setup.Config) { c.IGMP.ReportDelay = 10 * time.Millisecond }

func TestOnlyVersion3LeavesFast(t *testing.T) {
	threeQueries := func(c *setup.Config) { c.IGMP.LastMemberCount = 3 }
	got := [...]time.Duration{
		protocol(2, fastLeave).LeaveLatency(), protocol(3, fastLeave).LeaveLatency(),
		protocol(3).LeaveLatency(), protocol(3, threeQueries).LeaveLatency(),
	}
	if want := [...]time.Duration{2 * second, 0, 2 * second, 3 * second}; got != want {
		t.Errorf("the latencies are %v, want %v", got, want)
	}
}

// A membership of 260 s, a round of 125 and a check of 2; two startup queries of 31.25 s and two repeats; the delay.
func TestRoutersSettleOnceEveryTimerHasRun(t *testing.T) {
	for version, want := range map[int]time.Duration{2: 469_510 * time.Millisecond, 3: 451_510 * time.Millisecond} {
		if got := protocol(version, reportDelay).SettleTime(); got != want {
			t.Errorf("version %d settles in %v, want %v", version, got, want)
		}
	}
}

func TestRepeatsAreSpreadOverTheUnsolicitedReportInterval(t *testing.T) {
	for version, interval := range map[int]time.Duration{2: 10 * second, 3: second} {
		net, hosts := startHosts(t, protocol(version))
		for g := range node.Group(100) {
			hosts.Change(1, g, anySource, true, why)
		}
		net.Advance(time.Minute)
		sent := net.Take()
		if len(sent) != 200 || hosts.Leftovers() != 100 {
			t.Fatalf("version %d: %d reports and %d records, want 200 and 100", version, len(sent), hosts.Leftovers())
		}
		nodetest.Between(t, "the last repeat", sent[199].At, interval*9/10, interval)
	}
}
