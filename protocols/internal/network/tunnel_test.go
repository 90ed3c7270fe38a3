package network

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"graftsim/protocols/event"
	"graftsim/protocols/internal/node"
	"graftsim/protocols/setup"
)

const us = time.Microsecond

var (
	envelope = event.Declare(event.MessageType{Name: "test.envelope"})
	greeting = event.Declare(event.MessageType{Name: "test.greeting"})
)

// A tunnel has an agent in the relay and one in the host.
type (
	relayEnd struct{ flooder }
	hostEnd  struct{ node.HostAgent }
)

func (r relayEnd) Forget(h node.HostID, _ node.Cause) {
	*r.heard = append(*r.heard, fmt.Sprintf("router %d forgets host %d", r.router.ID(), h))
}

func (hostEnd) Change(node.HostID, node.Group, node.HostID, bool, node.Cause) {}

// newTunnelBench has the hosts of router 2 tunnel to router 1, under headers of 50 bytes. Router 3 is a relay too.
func newTunnelBench(t *testing.T, c *setup.Config, routers ...int) (b *bench, d *diary) {
	t.Helper()
	header := node.Outer{Message: envelope, Bytes: 50}
	kind := &node.Tunnels{
		RelayOf: []node.RouterID{node.None, node.None, 1, node.None}, Relays: []node.RouterID{1, 3},
		Down: header, Up: header, Messages: []event.Message{greeting},
		StartHost:  func(node.Tunnel) node.HostAgent { return hostEnd{} },
		StartRelay: func(r node.Router) node.Relay { return relayEnd{flooder{router: r, heard: &b.heard}} },
	}
	c.Routers.ControlDelay = 0
	b, d = newTracedBench(t, c, Options{Tunnels: kind}, routers...)
	b.InstallOnTunnels(kind)
	return b, d
}

func TestARelayWrapsWhatItSendsDownATunnel(t *testing.T) {
	b, d := newTunnelBench(t, line(4), 0, 2)
	b.join(0, 1)
	var sent []bool
	for i, on := range []bool{true, false} {
		b.At(time.Duration(i)*time.Second, func() { b.Router(1).Listen(2, 0, node.AnySource, on, node.Cause{}) })
		b.At(time.Duration(i)*time.Second+500*ms, func() { sent = append(sent, b.Host(1).attached.isSent(0)) })
	}
	b.send(100*ms, node.None, 1)
	b.finish(t)
	wantTimes(t, "the host", b.inboxes[1].times, 127100*us)
	// The wrapped copy waits a millisecond for the bare one that is flooded.
	for _, want := range []string{
		"113ms 1 sends 1050B of 4 to 5", "113ms 1 hop 2 on 1 until 125.05ms: 1050B 1>5 true+50B[]",
		"125.05ms 2 hop 3 on 4 until 127.1ms: 1050B 1>5 true+50B[]",
	} {
		if !slices.Contains(d.lines, want) {
			t.Errorf("%q lacks %q", d.lines, want)
		}
	}
	if !slices.Equal(sent, []bool{true, false}) || b.Standby() != nil {
		t.Errorf("the host is sent the group: %v, and has the standbys %v", sent, b.Standby())
	}
	if without, with := b.Router(2).native().Ports(), b.Router(0).native().Ports(); without != 2 || with != 2 {
		t.Errorf("protocols see %d and %d ports, want two links, and a link and a LAN", without, with)
	}
}

func TestAHostsPacketsEnterMulticastAtItsRelay(t *testing.T) {
	b, d := newTunnelBench(t, line(4), 2, 0)
	b.join(0, 0, 1)
	b.send(100*ms, node.None, 1)
	b.finish(t)
	wantTimes(t, "the sender", b.inboxes[0].times, 102050*us)
	wantTimes(t, "the receiver", b.inboxes[1].times, 126100*us)
	if want := "102.05ms 2 hop 1 on 1 until 113.1ms: 1050B 4>1 true+50B[]"; !slices.Contains(d.lines, want) {
		t.Errorf("%q lacks %q", d.lines, want)
	}
}

func TestATunnelThatMovesBackGetsItsOldPort(t *testing.T) {
	b, _ := newTunnelBench(t, line(4), 2, 2)
	for i, relay := range []node.RouterID{1, 3, 1} {
		b.At(time.Duration(i)*time.Second, func() {
			node.After(b.Host(1), ms, node.Cause{}, func(why node.Cause) {
				b.Host(1).attached.MoveTo(relay, why, func(node.Cause) {
					b.heard = append(b.heard, fmt.Sprint(b.Router(0).Locate(1), b.Host(1).Attachment()))
				})
			})
		})
	}
	b.finish(t)
	wantLines(t, b.heard,
		"{1 3 1} {1 3}", "router 1 forgets host 1", "{3 1 1} {3 1}", "router 3 forgets host 1", "{1 3 1} {1 3}")
}

func TestAnycastFindsAnotherRelayOnlyWithNoRouteToItsOwn(t *testing.T) {
	c := line(4)
	c.Faults = []setup.Fault{{At: time.Second, Link: 1, Router: node.None}}
	b, _ := newTunnelBench(t, c, 2)
	tunnel, p := b.Host(0).attached, node.Control(greeting, event.Membership, 1000)
	b.At(0, func() { tunnel.Send(0, p, node.Cause{}) })
	b.At(100*ms, func() { tunnel.Anycast(p, node.Cause{}) })
	b.At(9*time.Second, func() { tunnel.Anycast(p, node.Cause{}) })
	b.finish(t)
	wantLines(t, b.heard, "router 1 port 1 at 13ms", "router 1 port 1 at 113ms", "router 3 port 0 at 9.013s")
}

// follower is a protocol that writes down when a host has moved.
type follower struct{ flooder }

func (f follower) HostMoved(h node.HostID, from node.RouterID, _ node.Cause) {
	*f.heard = append(*f.heard, fmt.Sprintf("host %d moves from %d to %d", h, from, f.router.Locate(h).Router))
}

func TestTunnelsMoveInOrderOfHostAndWhatIsOnItsWayToTheOldRelayIsLost(t *testing.T) {
	b, _ := newTunnelBench(t, line(4), 2, 2)
	b.Router(0).forwarder = follower{flooder{router: b.Router(0), heard: &b.heard}}
	b.send(0, node.None, 1)
	b.At(5*ms, func() {
		for _, h := range []node.HostID{1, 0} {
			b.Host(h).attached.MoveTo(3, node.Cause{}, func(node.Cause) {})
		}
	})
	out := b.finish(t)
	wantLines(t, b.heard,
		"router 1 forgets host 0", "host 0 moves from 1 to 3", "router 1 forgets host 1", "host 1 moves from 1 to 3")
	if out.Data.Lost != 2100 || !b.Observer.DisturbedSince(5*ms) {
		t.Errorf("data is %+v, want two transmissions of 1050 bytes lost to a disturbance", out.Data)
	}
}

func TestALossInATunnelIsBlamedForItsHostAlone(t *testing.T) {
	c := line(4)
	c.Network.Links[1].Loss = 1
	b, _ := newTunnelBench(t, c, 0, 2, 2)
	b.steer(1, func(p node.Copy, _ node.Port) { p.Send(b.Host(1).Attachment().Port) })
	b.enrol(0, 1, 2)
	b.play(100*ms, true, 1, 2)
	wantMissed(t, b.finish(t), map[event.Reason]int64{event.LinkLoss: 1, event.Joining: 1})
}
