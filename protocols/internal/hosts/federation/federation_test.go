package federation

import (
	"slices"
	"testing"
	"time"

	"graftsim/protocols/event"
	"graftsim/protocols/internal/hosts"
	"graftsim/protocols/internal/hosts/hoststest"
	"graftsim/protocols/internal/node"
	"graftsim/protocols/setup"
	"graftsim/protocols/setup/setuptest"
	"graftsim/topology/arena"
)

const ms = time.Millisecond

// federate has four peers in one group, reflectors 4 and 5, and the control server 6.
func federate(t *testing.T, transport setup.Transport, sharding setup.Sharding) *hoststest.World {
	c := hoststest.Config(setuptest.Federated, 4)
	c.Architecture.Transport, c.Architecture.Sharding = transport, sharding
	Reflectors.Set(&c.Values, 2)
	return hoststest.Start(t, &Architecture, c)
}

func TestAReflectorCopiesToAllMembers(t *testing.T) {
	for _, test := range []struct {
		transport setup.Transport
		sharding  setup.Sharding
		packets   int // for each update
		inputs    int64
	}{{setup.Unicast, "", 1 + 4, 40}, {setup.IPMulticast, "", 1 + 1, 40},
		{setup.Unicast, setup.ByRegion, 1 + 1 + 4, 20}} {
		w := federate(t, test.transport, test.sharding)
		w.Play(10)
		if sent, inputs := w.Count(event.GameUpdate), w.Billed[0].Usage.Inputs; sent != 40*test.packets ||
			inputs != test.inputs {
			t.Errorf("%+v: %d packets and %d inputs", test, sent, inputs)
		}
		for _, h := range w.Hosts[:4] {
			if len(h.Got) != 40 || len(w.Sizes(Mapping, h.ID())) != 1 {
				t.Errorf("%+v: player %d has %d updates", test, h.ID(), len(h.Got))
			}
		}
		w.Close()
	}
}

func TestAJoinWaitsForTheTable(t *testing.T) {
	w := federate(t, setup.Unicast, "")
	w.Play(1)
	w.Close()
	if !slices.Equal(w.JoinTimes, slices.Repeat([]time.Duration{30 * ms}, 4)) || w.Sent[0].Bytes != 40+2+2*6 ||
		len(w.Billed) != 2 {
		t.Errorf("joins take %v after a table of %d bytes", w.JoinTimes, w.Sent[0].Bytes)
	}
	w = federate(t, setup.Unicast, "")
	w.CutOff(4)
	w.Play(20)
	w.Machines[0].Close()
	if !slices.Equal(w.JoinTimes, []time.Duration{2 * time.Second}) || len(w.Sizes(event.GameUpdate, 4)) != 2*20 {
		t.Errorf("without a table, joins take %v", w.JoinTimes)
	}
}

func TestAJoinThatItsLeaveHasOvertakenIsIgnored(t *testing.T) {
	w := federate(t, setup.Unicast, "")
	w.Fate = func(p *node.Packet) time.Duration {
		if p.Source == 3 && p.Message == event.SessionJoin {
			return 500 * ms
		}
		return 0
	}
	w.Play(1)
	w.Poses[3] = arena.Pose{}
	w.Play(10)
	if len(w.Hosts[3].Got) > 0 {
		t.Errorf("it has %d updates", len(w.Hosts[3].Got))
	}
}

func TestByRegionAReflectorIsInAGroupWhileItHasMembers(t *testing.T) {
	w := federate(t, setup.Unicast, setup.ByRegion)
	w.Play(5)
	w.Poses[1], w.Poses[3] = arena.Pose{}, arena.Pose{} // those of reflector 5
	w.Play(1)
	w.Sent = nil
	w.Play(10)
	if copies := len(w.Sizes(event.GameUpdate, 5)); copies > 0 {
		t.Errorf("reflector 5 still gets %d copies", copies)
	}
	w.Poses[1] = hoststest.At(0.5, 0.5)
	w.Play(1)
	// Its own reflector has no states for it, and passes on the two of the other.
	if got := w.Sizes(event.SessionState, 1); !slices.Equal(got, []int{40, 240}) {
		t.Errorf("a newcomer gets %v", got)
	}
	w.Close()
}

func TestEventsGoThroughAReflector(t *testing.T) {
	w := federate(t, setup.Unicast, "")
	w.Players[1].Emit([]hosts.ID{0, 2}, node.Cause{})
	w.Advance(time.Second)
	if h := w.Hosts[2].Felt.EventLatency; h.Max() != 20*ms || len(w.Sizes(event.GameEvent, 5)) != 1 {
		t.Errorf("it takes %v", h.Max())
	}
	w.Close()
}
