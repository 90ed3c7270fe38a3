package protocols

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"graftsim/protocols/event"
	"graftsim/protocols/internal/node"
	"graftsim/protocols/setup"
	"graftsim/protocols/setup/setuptest"
	"graftsim/topology/arena"
)

// The run is interrupted in each part of its epilogue in turn. One that took no notice would never return.
func TestAnInterruptEndsTheVerification(t *testing.T) {
	t.Parallel()
	for _, after := range []time.Duration{time.Minute, 10 * time.Minute, time.Hour} {
		c := smallGame(t, 1)
		c.Verify, c.Game.Players, c.Duration, c.Multicast.Routing = true, 4, time.Second, setup.DistanceVector
		ctx, interrupt := context.WithCancel(t.Context())
		s := newSimulation(c)
		s.after(after, func() {
			interrupt()
			s.net.Abort()
		})
		if _, err := s.run(ctx); !errors.Is(err, context.Canceled) {
			t.Errorf("interrupted after %v, the run gave %v", after, err)
		}
	}
}

// dazzled is a protocol that takes no notice of new routes while packets keep coming. The epilogue finds it sound.
type dazzled struct {
	node.Forwarder
	net   node.Router
	quiet node.Timer
	blind bool
}

func (d *dazzled) Rerouted(changes []node.RouteChange, why node.Cause) {
	changes, d.blind = slices.Clone(changes), true
	d.quiet.Owner = node.OnExpiry(func(node.Cause) {
		d.blind = false
		d.Forwarder.Rerouted(changes, why)
	})
	d.quiet.Set(d.net, time.Second, why)
}

func (d *dazzled) Forward(c node.Copy, in node.Port, why node.Cause) {
	if d.blind {
		d.quiet.Set(d.net, time.Second, why)
		return
	}
	d.Forwarder.Forward(c, in, why)
}

func TestARepairThatWaitsForSilenceFailsTheVerification(t *testing.T) {
	t.Parallel()
	commands := "path r a b r\nhost s a\nhost x r\nuse pim-bidir rp=r\n0.5s join x g\n2s cut r a\nuntil 30s\n"
	for tenths := 10; tenths < 300; tenths += 2 {
		commands += fmt.Sprintf("%dms send s g\n", 100*tenths)
	}
	x := parseTranscript(t, commands)
	// A second to notice, and an election of at most 0.8 s.
	if longest := run(t, &x.config).Outages.Max(); longest < time.Second || longest > 2*time.Second {
		t.Errorf("the sound protocol's outage lasts %v", longest)
	}
	s := newSimulation(&x.config)
	start := s.protocol.Start
	s.protocol.Start = func(r node.Router) node.Forwarder { return &dazzled{Forwarder: start(r), net: r} }
	if _, err := s.run(t.Context()); err == nil || !strings.Contains(err.Error(), `"s" have not reached the member "x"`) {
		t.Errorf("got %v", err)
	}
}

func TestAnOverloadedRunPassesTheVerification(t *testing.T) {
	t.Parallel()
	for i, f := range allForms() {
		c := smallGame(t, uint64(i))
		f.apply(c)
		c.Verify, c.Warmup, c.Duration, c.Game.Players, c.Game.SessionBytes = true, 0, 3*time.Second, 12, 250
		c.Game.Movement.Move, c.Game.EventsPerSecond, c.Hosts.Bandwidth = arena.Constant(0.5), 3, 5e3
		for i := range c.Network.Links {
			c.Network.Links[i].Bandwidth = 2e3
		}
		if o := run(t, c); o.Drops[event.QueueFull] == 0 {
			t.Errorf("%v is not overloaded", f)
		}
	}
}

// Even its empty snapshots take more than all of its time, for as long as learned routes take to settle.
func TestAServerThatNeverCatchesUpPassesTheVerification(t *testing.T) {
	t.Parallel()
	c := smallGame(t, 1)
	c.Architecture.Kind, c.Architecture.ServerCPU = setuptest.ClientServer, 50*time.Millisecond
	c.Verify, c.Warmup, c.Duration, c.Game.Players, c.Game.EventsPerSecond = true, 0, 2*time.Second, 7, 6
	c.Multicast.Routing, c.Game.MessagesPerStep = setup.DistanceVector, 10
	if o := run(t, c); o.Provider.Overloaded != 1 {
		t.Errorf("the server's load is %+v", o.Provider)
	}
}
