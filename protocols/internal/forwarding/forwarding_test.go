package forwarding

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"graftsim/protocols/event"
	"graftsim/protocols/internal/node"
	"graftsim/protocols/internal/nodetest"
	"graftsim/protocols/key"
	"graftsim/protocols/router"
	"graftsim/protocols/setup"
	"graftsim/protocols/setup/setuptest"
	"graftsim/topology"
)

const lan = nodetest.FirstLAN

var (
	why  node.Cause
	note = event.Declare(event.MessageType{Name: "puppet.note"})
)

// puppet forwards what comes on one port to the ports that the test gives it, and does the test's bidding in Receive.
type puppet struct {
	router.Router
	router.Idle
	router.Table
	in     node.Port // None for any
	out    []node.Port
	asked  int
	act    func()
	answer func()
}

func (p *puppet) Outgoing(_ node.HostID, _ node.Group, in node.Port, ports []node.Port) []node.Port {
	p.asked++
	if p.answer != nil {
		p.answer()
	}
	if in != p.in && p.in != node.None {
		return ports
	}
	return append(ports, p.out...)
}

func (p *puppet) Receive(*node.Packet, node.Port, node.Cause) { p.act() }

type fixture struct {
	net *nodetest.Router
	*puppet
	mistakes []string
}

func newFixture(t *testing.T, verify bool) *fixture {
	c, f := setuptest.Default(), &fixture{net: nodetest.NewRouter(t)}
	c.Verify = verify
	start := func(r router.Router, table router.Table) router.Agent {
		f.puppet = &puppet{Router: r, Table: table, out: []node.Port{2, 1, 0, 2}}
		return f.puppet
	}
	protocol := router.Protocol{
		Messages: []event.Message{note}, New: func(key.Values) (router.Plan, error) { return router.Plan{Start: start}, nil },
	}
	f.net.Forwarder = Part(protocol).New(node.Run{
		Config: &c, Hosts: func() int { return 20 }, Groups: func() int { return 10 },
		Describe: func(h node.HostID, g node.Group) string { return fmt.Sprintf("S%d G%d", h, g) },
		Fail: func(r node.RouterID, at time.Duration, err error) {
			f.mistakes = append(f.mistakes, fmt.Sprint("router ", r, " at ", at, ": ", err))
		},
	}).Start(f.net)
	return f
}

func (f *fixture) do(act func()) {
	f.act = act
	f.net.Forwarder.Receive(&node.Packet{Message: note}, 0, why)
}

// send has a packet come in with no question before it, and past the cache.
func (f *fixture) send(in node.Port) { f.net.Forwarder.Forward(sink{}, in, why) }

type sink struct{ node.Copy }

func (sink) Packet() *node.Packet { return &node.Packet{Source: 5, Group: 7} }
func (sink) Send(node.Port)       {}

func (f *fixture) change(source node.HostID, out ...node.Port) {
	f.do(func() {
		f.Update(source, 7, why)
		f.out = out
	})
}

func TestAnAnswerIsKeptUntilAnUpdate(t *testing.T) {
	f := newFixture(t, false)
	f.net.ExpectData(5, 7, 0, "1 2")
	f.net.ExpectData(5, 7, 1, "")
	f.asked = 0
	f.send(0)
	f.change(6, 2)
	if f.asked != 0 || f.net.Entries != 1 {
		t.Errorf("it was asked %d times more, and has %d entries", f.asked, f.net.Entries)
	}
	f.change(5, 2)
	f.net.ExpectData(5, 7, 0, "2")
	f.change(node.AnySource, 1, 2)
	f.net.ExpectData(5, 7, 0, "1 2")
	branches := slices.DeleteFunc(f.net.Branches, func(b string) bool { return strings.Contains(b, "port-1") })
	if want := []string{"S5 G7 port1 false", "S5 G7 port1 true"}; !slices.Equal(branches, want) || f.mistakes != nil {
		t.Errorf("the branches are %q and the mistakes %q", branches, f.mistakes)
	}
}

func TestListenersRoutesAndLinksNeedNoUpdate(t *testing.T) {
	f := newFixture(t, true)
	f.net.ExpectData(5, 7, 0, "1 2")
	f.out = []node.Port{lan}
	f.net.Listen(lan, 7, node.AnySource, true, why)
	f.net.ExpectData(5, 7, 0, "3")
	f.in, f.out = 1, []node.Port{0}
	f.net.Forwarder.Rerouted(nil, why)
	f.net.ExpectData(5, 7, 0, "")
	f.net.ExpectData(5, 7, 1, "0")
	f.out = nil
	f.net.Forwarder.LinkChanged(0, false, why)
	f.net.ExpectData(5, 7, 1, "")
	if f.mistakes != nil {
		t.Error(f.mistakes)
	}
}

func TestAPortKeepsTheTimeAtWhichItOpened(t *testing.T) {
	f := newFixture(t, false)
	for _, step := range []func(){
		func() { f.change(node.AnySource, 1) }, func() { f.send(0) },
		func() { f.change(node.AnySource, 1, 2) }, func() { f.change(node.AnySource, 1, 2) },
	} {
		f.net.Advance(time.Second)
		step()
	}
	dated := f.net.Forwarder.(node.Dated)
	got := []time.Duration{dated.OpenedAt(5, 7, 1), dated.OpenedAt(5, 7, 2), dated.OpenedAt(6, 7, 1), dated.OpenedAt(5, 8, 1)}
	if want := []time.Duration{time.Second, 3 * time.Second, 4 * time.Second, 0}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAnEntryOutlivesItsLastPacketBy210To240Seconds(t *testing.T) {
	f := newFixture(t, false)
	f.net.MaxEntries = 1
	for range 10 {
		f.net.ExpectData(5, 7, 0, "1 2")
		f.net.Advance(5 * time.Second)
		f.net.ExpectData(5, 7, 0, "1 2") // from the cache
		f.net.Advance(209 * time.Second)
		f.net.ExpectData(6, 7, 0, "table_full")
	}
	entry, _ := f.net.Forwarder.Entry(5, 7)
	if flows := f.net.Forwarder.Flows(node.None); len(flows) != 1 || entry.In != 0 || len(entry.Out) != 2 || f.net.Forwarder.Flows(8) != nil {
		t.Errorf("the table shows %v and %+v", flows, entry)
	}
	f.net.Advance(32 * time.Second)
	f.net.ExpectData(6, 7, 0, "1 2")
}

func TestARestartEndsTheAgentItsTimersAndItsEntries(t *testing.T) {
	f := newFixture(t, false)
	old, rang := f.puppet, 0
	f.net.ExpectData(5, 7, 0, "1 2")
	router.Every(old, time.Second, time.Second, func(node.Cause) { rang++ })
	f.net.Advance(2 * time.Second)
	f.net.Forwarder.PowerChanged(false, why)
	f.net.ExpectData(5, 7, 0, "")
	f.net.Forwarder.PowerChanged(true, why)
	f.net.Advance(time.Minute)
	if f.puppet == old || rang != 2 || f.net.Entries != 0 {
		t.Errorf("the timer rang %d times, and %d entries are left", rang, f.net.Entries)
	}
}

func TestMistakesAreNamedWithTheRouterAndTheTime(t *testing.T) {
	message := func(bytes uint16, g node.Group) node.Packet { return router.NewPacket(note, bytes, g, nil) }
	inOutgoing := func(act func(*fixture)) func(*fixture) {
		return func(f *fixture) {
			f.answer = func() { act(f) }
			f.send(0)
		}
	}
	inReceive := func(act func(*fixture)) func(*fixture) { return func(f *fixture) { f.do(func() { act(f) }) } }
	for want, err := range map[string]func(*fixture){
		"it panics: oops":          inReceive(func(*fixture) { panic("oops") }),
		"port 3 for a link":        inReceive(func(f *fixture) { f.Send(lan, message(20, 7), why) }),
		"port -1 for a link":       inReceive(func(f *fixture) { f.Neighbour(node.None) }),
		"router 10, but":           inReceive(func(f *fixture) { f.Upstream(10) }),
		"its own router":           inReceive(func(f *fixture) { f.SendTo(nodetest.Self, message(20, 7), why) }),
		"host 20, but":             inReceive(func(f *fixture) { f.Locate(20) }),
		"group 10, but":            inReceive(func(f *fixture) { f.Send(0, message(20, 10), why) }),
		"group -1, but":            inReceive(func(f *fixture) { f.Update(5, node.None, why) }),
		"of 19 bytes":              inReceive(func(f *fixture) { f.Send(0, message(19, 7), why) }),
		"of 1501 bytes":            inReceive(func(f *fixture) { f.Send(0, message(1501, 7), why) }),
		"not among its Messages":   inReceive(func(f *fixture) { f.Send(0, router.NewPacket(event.IGMPLeave, 32, 7, nil), why) }),
		"NewPacket has not made":   inReceive(func(f *fixture) { f.Send(0, node.Packet{Message: note, Bytes: 40}, why) }),
		"lacks UsesMap":            inReceive(func(f *fixture) { f.Map() }),
		"a timer for 1s ago":       inReceive(func(f *fixture) { router.After(f, -time.Second, why, nil) }),
		"has no Owner":             inReceive(func(f *fixture) { new(router.Timer).Set(f, 1, why) }),
		"no time passes":           inReceive(func(f *fixture) { router.Every(f, 0, 0, func(node.Cause) {}) }),
		"Outgoing sends a message": inOutgoing(func(f *fixture) { f.Send(0, message(20, 7), why) }),
		"Outgoing draws":           inOutgoing(func(f *fixture) { f.Random() }),
		"names port 3 for S5 G7":   inOutgoing(func(f *fixture) { f.out = []node.Port{lan} }),
		"a flood never ends": inReceive(func(f *fixture) {
			f.net.Ignored = []event.Message{note}
			for {
				f.Send(0, message(20, 7), why)
			}
		}),
		"141 messages that each answer": func(f *fixture) {
			f.act = func() { f.Send(0, message(20, 7), why) }
			for sent := f.net.Take(); len(sent) > 0; sent = f.net.Take() {
				f.net.Forwarder.Receive(&sent[0].Packet, 0, why)
			}
		},
		"no Update has said so": func(f *fixture) {
			f.send(0)
			f.out = nil
			f.send(0)
		},
		"so they loop": func(f *fixture) {
			f.in = node.None
			for i := range node.Port(20) {
				f.send(i % 2)
			}
		},
	} {
		f := newFixture(t, true)
		f.do(func() { f.Send(2, message(1500, 9), why) })
		f.net.Advance(time.Minute)
		err(f)
		f.net.Advance(0)
		if len(f.mistakes) != 1 || !strings.HasPrefix(f.mistakes[0], "router 1 at 1m0s: ") || !strings.Contains(f.mistakes[0], want) {
			t.Errorf("got %q, want %q", f.mistakes, want)
		}
	}
}

func TestAPlanThatCannotRunIsRefused(t *testing.T) {
	start := func(router.Router, router.Table) router.Agent { return nil }
	for want, plan := range map[string]func(key.Values) (router.Plan, error){
		"mine: too fast":           func(key.Values) (router.Plan, error) { return router.Plan{}, errors.New("too fast") },
		"mine: its Plan has no":    func(key.Values) (router.Plan, error) { return router.Plan{}, nil },
		"its Core is router 0":     func(key.Values) (router.Plan, error) { return router.Plan{Start: start, Bidirectional: true}, nil },
		"its Plan has a time belo": func(key.Values) (router.Plan, error) { return router.Plan{Start: start, Past: -1}, nil },
	} {
		err := Part(router.Protocol{Name: "mine", New: plan}).New(node.Run{Config: &setup.Config{Network: new(topology.Network)}}).Check()
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
