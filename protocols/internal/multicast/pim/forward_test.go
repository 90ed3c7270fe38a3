package pim

import (
	"testing"

	"graftsim/protocols/internal/node"
	"graftsim/protocols/internal/nodetest"
	"graftsim/protocols/setup"
)

func TestAPortGetsOneCopyAndNeverThePacketThatItBrought(t *testing.T) {
	f := newFixture(t)
	for _, port := range []node.Port{2, 1, 0} {
		f.hear(port, 7, sources(false, 1, 5), nil)
	}
	f.hear(2, 7, star, nil)
	f.Listen(lan, 7, anySource, true, why)
	f.Listen(nodetest.SecondLAN, 7, 6, true, why)
	f.ExpectData(5, 7, 1, "0 2 3")
	f.ExpectData(1, 7, lan, "0 1 2 "+registered)
}

func TestOnlyARouterWithMembersSwitchesTrees(t *testing.T) {
	f := newFixture(t)
	f.hear(2, 7, star, nil)
	f.Listen(lan, 7, 6, true, why)
	f.Take()
	f.ExpectData(5, 7, 0, "2")
	f.Expect()
}

func TestASourceOnTheWayOfTheSharedTreeIsNotPrunedOffIt(t *testing.T) {
	f := newFixture(t)
	f.Listen(lan, 7, anySource, true, why)
	f.ExpectData(6, 7, 0, "3")
	f.ExpectData(6, 7, 0, "3")
	f.Expect("port0 pim.join_prune 54B G7 +*", "port0 pim.join_prune 54B G7 +S6")
	f.Listen(lan, 7, anySource, false, why)
	f.Expect("port0 pim.join_prune 62B G7 -* -S6")
	f.expectEntry(6, 7, node.Entry{In: 0,
		Timers: []node.EntryTimer{{Name: "keepalive", Port: node.None, Ends: 210 * second, Restart: 210 * second}}})
}

func TestAFullTableServesOnlyWhatItHolds(t *testing.T) {
	f := newFixture(t)
	f.MaxEntries = 1
	f.Listen(lan, 7, anySource, true, why)
	f.Listen(nodetest.SecondLAN, 7, 5, true, why)
	f.Listen(lan, 8, anySource, true, why)
	f.hear(2, 7, sources(false, 5), nil)
	f.ExpectData(5, 7, 0, "3")
	f.ExpectData(5, 8, 0, "")
	f.ExpectData(1, 7, lan, "table_full")
	f.Expect("port0 pim.join_prune 54B G7 +*")
}

func TestASourcesTreeIsCachedUntilItsMembersChangeOrThePowerFails(t *testing.T) {
	for _, g := range []node.Group{7, ssm} {
		for source, in := range map[node.HostID]node.Port{5: 1, 1: lan} {
			f := newFixture(t, atRendezvous)
			f.Asked = 0
			f.hear(2, int32(g), sources(false, source), nil)
			for range 3 {
				f.ExpectData(source, g, in, "2")
			}
			if f.Asked != 1 {
				t.Errorf("the protocol has seen %d packets of S%d to G%d, want 1", f.Asked, source, g)
			}
			f.Listen(nodetest.SecondLAN, g, source, true, why)
			f.ExpectData(source, g, in, "2 4")
			f.Listen(nodetest.SecondLAN, g, source, false, why)
			f.ExpectData(source, g, in, "2")
			f.Forwarder.PowerChanged(false, why)
			f.ExpectData(source, g, in, "")
		}
	}
}

func TestCachedPacketsKeepASourceAliveButASourceSpecificOneHasNoTimer(t *testing.T) {
	f := newFixture(t, atRendezvous, func(c *setup.Config) { Keepalive.Set(&c.Values, 10*second) })
	f.Listen(lan, ssm, 5, true, why)
	f.Listen(nodetest.SecondLAN, 7, anySource, true, why)
	for range 20 {
		f.Advance(9 * second)
		f.ExpectData(5, ssm, 1, "3")
		f.ExpectData(1, 7, lan, "4")
	}
	f.Listen(lan, ssm, 5, false, why)
	f.Advance(10*second - 1)
	f.expectState(2, 1)
	f.Advance(1)
	f.expectState(1, 1)
}

type tunnelled struct {
	node.Copy
	outer node.Outer
}

func (*tunnelled) Packet() *node.Packet  { return &node.Packet{Source: 1, Group: 7} }
func (c *tunnelled) Tunnel(o node.Outer) { c.outer = o }

func TestRegistersAreTransientUnlessRoutersNeverSwitch(t *testing.T) {
	for want, f := range map[bool]*fixture{true: newFixture(t), false: newFixture(t, neverSwitch)} {
		var c tunnelled
		if f.Forwarder.Forward(&c, lan, why); c.outer.Transient != want || c.outer.From != nodetest.Self {
			t.Errorf("the header is %+v, want it transient: %t", c.outer, want)
		}
	}
}
