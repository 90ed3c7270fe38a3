package network

import (
	"slices"
	"testing"
	"time"

	"graftsim/protocols/internal/node"
	"graftsim/protocols/internal/observe"
)

// countAsked counts the packets about which a router asks its protocol.
func (b *bench) countAsked(id node.RouterID, asked *int) {
	protocol := b.Router(id).forwarder
	b.steer(id, func(c node.Copy, in node.Port) {
		*asked++
		protocol.Forward(c, in, node.Cause{})
	})
}

// The last of 20 routers has its slot on a second page, and its 32nd LAN is beyond a slot's bits.
func TestACacheServesAFlowUntilItIsEndedAndKnowsItsLastUse(t *testing.T) {
	for _, member := range []node.HostID{31, 32} {
		for _, verify := range []bool{false, true} {
			c := line(20)
			c.Hosts.PerLAN, c.Verify = 1, verify
			b := newBench(t, c, 1, append([]int{18}, slices.Repeat([]int{19}, 32)...)...)
			r, asked, used := b.Router(19), 0, []time.Duration{}
			b.countAsked(19, &asked)
			b.join(0, member)
			for i := range time.Duration(5) {
				b.send(i*100*ms, node.None, 1)
			}
			b.At(250*ms, func() { r.SetBranch(0, 0, 0, false, node.Cause{}) })
			b.At(time.Second, func() { used = append(used, r.Uncache(0, 0), r.Uncache(0, 0)) })
			b.finish(t)
			if !slices.Equal(used, []time.Duration{410 * ms, 0}) || asked != 2 || r.wide.Len() != 0 ||
				len(b.inboxes[member].times) != 5 {
				t.Errorf("host %d, verified %t: %d questions and the uses %v, want 2, and 410ms and none",
					member, verify, asked, used)
			}
		}
	}
}

func TestWithoutCachesTheProtocolForwardsEveryPacket(t *testing.T) {
	b, asked := newBenchWith(t, line(2), Options{Lanes: 1, Uncached: true}, 0, 1), 0
	b.countAsked(0, &asked)
	b.send(0, node.None, 3)
	if b.finish(t); asked != 3 {
		t.Errorf("it is asked about %d packets, want 3", asked)
	}
}

func TestACachedTreeIsClimbedOnlyFromThePortsThatItServes(t *testing.T) {
	b := newBench(t, line(3), 1, 0, 1)
	b.send(0, node.None, 1)
	b.finish(t)
	tree := view{b.Network}.Cached(0, 0, nil)
	if above, ok := tree.Above(observe.Place{Router: 1, Port: 1}); !ok || above != (observe.Place{}) {
		t.Errorf("above the second link is %v, %t, want the first port of router 0", above, ok)
	}
	for _, out := range []observe.Place{{Router: 1, Port: 2}, {Router: 2}} {
		if above, ok := tree.Above(out); ok {
			t.Errorf("%v is served from %v", out, above)
		}
	}
	if above, ok := (view{b.Network}).Cached(1, 0, tree).Above(observe.Place{Router: 1, Port: 1}); ok {
		t.Errorf("a silent source is served from %v", above)
	}
}

func TestTheHostsOfALANShareATreeOnlyIfTheProtocolGoesBySubnet(t *testing.T) {
	for bySubnet, want := range map[bool]node.HostID{false: 2, true: 1} {
		b := newBenchWith(t, line(2), Options{Lanes: 1, BySubnet: bySubnet}, 0, 1, 1)
		if got, network := (view{b.Network}).TreeSource(2), b.Router(0).Locate(2).Network; got != want || network != 1 {
			t.Errorf("by subnet %t: host 2 has the tree of %d and the network of %d, want %d and 1",
				bySubnet, got, network, want)
		}
	}
}
