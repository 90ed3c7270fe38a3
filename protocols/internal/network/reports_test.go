package network

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"graftsim/protocols/event"
	"graftsim/protocols/internal/node"
	"graftsim/protocols/measure"
	"graftsim/protocols/setup"
)

// play has host 0 send an update that some hosts await: to each of them or, with multicast, to the group.
func (b *bench) play(at time.Duration, multicast bool, audience ...node.HostID) {
	b.At(at, func() {
		h, targets := b.Host(0), audience
		u, why := h.Recorder().OpenUpdate(0, audience, time.Second)
		if h.Recorder().Routed(u, 0); multicast {
			targets = []node.HostID{node.None}
		}
		for _, to := range targets {
			p := node.UDP(event.GameUpdate, event.Data, 1000-node.UDPOverhead, to, 0)
			p.Counted = true
			h.Send(p, 0, why, u)
		}
		h.Recorder().Release(u)
	})
}

// enrol has hosts want the group, whether or not their routers will hear of it.
func (b *bench) enrol(at time.Duration, hosts ...node.HostID) {
	b.At(at, func() {
		for _, h := range hosts {
			b.Host(h).Recorder().Membership(h, 0, node.AnySource, true, node.Cause{})
		}
	})
}

func wantMissed(t *testing.T, out *measure.Outcome, want map[event.Reason]int64) {
	t.Helper()
	for reason, got := range out.Delivery.Missed {
		if got != want[event.Reason(reason)] {
			t.Errorf("%d are missed as %q, want %d", got, event.Reason(reason), want[event.Reason(reason)])
		}
	}
}

func TestAnUpdateIsGradedAtEachHostAndItsCopiesOnALinkAreItsStress(t *testing.T) {
	for multicast, stress := range map[bool]int{true: 1, false: 2} {
		b := newBench(t, line(2), 1, 0, 1, 1)
		b.InstallListeners()
		b.enrol(0, 1, 2)
		b.join(0, 1, 2)
		b.play(100*ms, multicast, 1, 2)
		out := b.finish(t)
		if out.Delivery.Relevant != 2 || out.Stress != stress || out.Latency.Max() != 14*ms+time.Duration(stress)*ms {
			t.Errorf("multicast %t: %+v within %v at a stress of %d, want 2 deliveries and a stress of %d",
				multicast, out.Delivery, out.Latency.Max(), out.Stress, stress)
		}
	}
}

// Router 1 passes the update on to router 2 alone, so the host at router 3 has never been on the tree.
func TestADropIsBlamedForTheHostsBelowItAndNoOthers(t *testing.T) {
	list := &node.Outer{Message: envelope, To: node.None, Targets: []node.RouterID{2}}
	for name, c := range map[string]struct {
		pass func(*Router, node.Copy)
		lost int64
	}{
		"bare":      {func(_ *Router, c node.Copy) { c.Send(1) }, 1},
		"listed":    {func(r *Router, _ node.Copy) { r.Relay([]node.Wrapped{{Out: 1, Outer: list}}) }, 1},
		"tunnelled": {func(_ *Router, c node.Copy) { c.Tunnel(node.Outer{Message: envelope, To: 2}) }, 2},
	} {
		t.Run(name, func(t *testing.T) {
			config := line(4)
			config.Network.Links[1].Loss, config.Network.Links[2].A = 1, 1
			b := newBench(t, config, 1, 0, 2, 3)
			b.steer(1, func(p node.Copy, _ node.Port) { c.pass(b.Router(1), p) })
			b.enrol(0, 1, 2)
			b.play(100*ms, true, 1, 2)
			wantMissed(t, b.finish(t), map[event.Reason]int64{event.LinkLoss: c.lost, event.Joining: 2 - c.lost})
		})
	}
}

func TestAMissIsPutDownToAFullTableOrANewRouteOnItsWay(t *testing.T) {
	for want, trouble := range map[event.Reason]func(*bench){
		event.Joining: func(b *bench) { b.Router(1).AddEntry(0, 0) },
		event.TableFull: func(b *bench) {
			b.Router(1).AddEntry(0, 0)
			b.Router(1).AddEntry(0, 0)
		},
		event.Outage: func(b *bench) {
			b.Router(1).Rerouted([]node.RouteChange{{Root: 0, Dependent: node.None}}, node.Cause{})
		},
	} {
		c := line(4)
		c.Routers.MaxEntries, c.Faults = 1, []setup.Fault{{At: ms, Link: 2, Router: node.None}} // beyond the receiver
		b := newBench(t, c, 1, 0, 2)
		b.enrol(0, 1)
		b.At(50*ms, func() { trouble(b) })
		b.play(100*ms, true, 1)
		wantMissed(t, b.finish(t), map[event.Reason]int64{want: 1})
	}
}

// gated is a protocol that forwards nothing until it is opened.
type gated struct {
	flooder
	open *bool
}

func (g gated) Outgoing(source node.HostID, id node.Group, in node.Port, ports []node.Port) []node.Port {
	if !*g.open {
		return ports
	}
	return g.flooder.Outgoing(source, id, in, ports)
}

func (gated) Forward(node.Copy, node.Port, node.Cause) {}

func TestAJoinLastsUntilTheLastOfItsWayOpensAndALeaveUntilItsLANIsSilent(t *testing.T) {
	for name, announce := range map[string]func(*Router){
		"a branch":     func(r *Router) { r.SetBranch(0, 0, 0, true, node.Cause{}) },
		"a free place": func(r *Router) { r.RemoveEntry(); r.AddEntry(0, 0) },
	} {
		c, open := line(2), false
		c.Routers.MaxEntries = 1
		b := newBench(t, c, 1, 0, 1)
		r := b.Router(0)
		r.forwarder = gated{flooder{router: r}, &open}
		b.At(0, func() { r.AddEntry(1, 0); r.AddEntry(0, 0) })
		b.send(0, node.None, 1)
		b.enrol(100*ms, 1)
		b.join(100*ms, 1)
		b.At(130*ms, func() { open = true; announce(r) })
		b.At(200*ms, func() { b.Host(1).Leave(0, node.AnySource, node.Cause{}) })
		b.At(270*ms, func() { b.Router(1).Listen(1, 0, node.AnySource, false, node.Cause{}) })
		if out := b.finish(t); out.JoinLatency.Max() != 30*ms || out.LeaveLatency.Max() != 70*ms {
			t.Errorf("with %s the join takes %v and the leave %v, want 30ms and 70ms",
				name, out.JoinLatency.Max(), out.LeaveLatency.Max())
		}
	}
}

func TestAVerifiedRunFailsIfAPacketLeavesByOnePortTwiceInTheSameWrapping(t *testing.T) {
	for name, c := range map[string]struct {
		again func(node.Copy)
		loops bool
	}{
		"bare":    {func(c node.Copy) { c.Send(0) }, true},
		"wrapped": {func(c node.Copy) { c.Tunnel(node.Outer{Message: envelope, To: 1}) }, false},
	} {
		config, passes := line(2), 0
		config.Verify = true
		b := newBench(t, config, 1, 0)
		b.steer(0, func(p node.Copy, _ node.Port) {
			if passes++; passes == 1 {
				p.Send(0)
			} else {
				c.again(p)
			}
		})
		b.steer(1, func(p node.Copy, _ node.Port) {
			if passes == 1 {
				p.Send(0)
			}
		})
		b.send(0, node.None, 1)
		if err := b.RunFor(time.Second); (err != nil && strings.Contains(err.Error(), "looped")) != c.loops {
			t.Errorf("%s: got %v, want a loop: %t", name, err, c.loops)
		}
	}
}

// chronicle is a sink that keeps every event.
type chronicle []event.Event

func (*chronicle) Begin(*event.World) error { return nil }

func (c *chronicle) Record(e *event.Event) error {
	*c = append(*c, *e)
	return nil
}

func newChronicledBench(t *testing.T, c *setup.Config, routers ...int) (*bench, *chronicle) {
	t.Helper()
	events := new(chronicle)
	b := newBenchWith(t, c, Options{Lanes: 1, Sink: events}, routers...)
	if err := b.Observer.BeginTrace(func() *event.World { return nil }); err != nil {
		t.Fatal(err)
	}
	return b, events
}

func TestEachEventOfAnUpdateNamesItsCauseItsPacketAndTheUpdate(t *testing.T) {
	b, events := newChronicledBench(t, line(2), 0, 1)
	b.InstallListeners()
	b.play(0, false, 1)
	b.finish(t)
	var got []string
	for i, e := range (*events)[1:] {
		follows, belongs := e.Cause == (*events)[i].ID, e.Update == (*events)[0].ID
		got = append(got, fmt.Sprint(e.Kind, follows, e.Packet, belongs, e.Message))
	}
	const rest = " true 1 true game.update"
	wantLines(t, got, "send"+rest, "hop"+rest, "hop"+rest, "hop"+rest, "deliver"+rest)
}

func TestAMessagesHopHasWhatItsFormatNeeds(t *testing.T) {
	for class, source := range map[event.Class]int32{event.Routing: 1, event.Tree: event.None} {
		b, events := newChronicledBench(t, line(2), 0)
		p := node.Control(event.IGMPReport, class, 100)
		p.Duration, p.Generation, p.Group, p.Wire = time.Minute, 5, 0, &event.Wire{Heard: true}
		b.At(0, func() { b.Router(1).Send(0, p, node.Cause{}) })
		b.finish(t)
		e := (*events)[1]
		w := e.Wire
		if e.Source != source || e.Group != 0 || w.Duration != time.Minute || w.Generation != 5 || !w.Heard {
			t.Errorf("the hop is %+v with %+v, want the message's contents and the source %d", e, w, source)
		}
	}
}

func TestEvenAChangeOfDependentsIsADisturbance(t *testing.T) {
	b := newBench(t, line(3), 1, 0)
	b.At(50*ms, func() { b.Router(1).Rerouted([]node.RouteChange{{Root: 0, Dependent: 1}}, node.Cause{}) })
	if b.finish(t); !b.Observer.DisturbedSince(50*ms) || b.Observer.DisturbedSince(51*ms) {
		t.Error("the last disturbance is not at 50ms")
	}
}
