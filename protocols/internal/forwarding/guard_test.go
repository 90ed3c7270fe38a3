package forwarding

import (
	"strings"
	"testing"
	"time"

	"graftsim/protocols/event"
	"graftsim/protocols/internal/node"
	"graftsim/protocols/router"
)

func (f *fixture) expectMistake(want string) {
	f.net.T.Helper()
	if len(f.mistakes) != 1 || !strings.Contains(f.mistakes[0], want) {
		f.net.T.Errorf("the mistakes are %q, want %q", f.mistakes, want)
	}
}

func TestEveryPartOfAMessageIsCheckedWhicheverWayItGoes(t *testing.T) {
	for _, c := range []struct {
		want  string
		spoil func(*node.Packet, *node.Cause)
	}{
		{"NewPacket has not made", func(p *node.Packet, _ *node.Cause) { p.Class = event.Data }},
		{"NewPacket has not made", func(p *node.Packet, _ *node.Cause) { p.To = 3 }},
		{"NewPacket has not made", func(p *node.Packet, _ *node.Cause) { p.Wire = new(event.Wire) }},
		{"host 20, but the hosts are 0 to 19", func(p *node.Packet, _ *node.Cause) { p.Source = 20 }},
		{"group 10, but the groups are 0 to 9", func(p *node.Packet, _ *node.Cause) { p.Group = 10 }},
		{"unknown motive 4", func(_ *node.Packet, why *node.Cause) { why.Motive = node.Repair + 1 }},
	} {
		p, why := router.NewPacket(note, 20, 7, nil), why
		c.spoil(&p, &why)
		near, far := newFixture(t, false), newFixture(t, false)
		near.do(func() { near.Send(0, p, why) })
		near.expectMistake(c.want)
		far.do(func() { far.SendTo(0, p, why) })
		far.expectMistake(c.want)
	}
}

func TestRoutersAndSourcesMustExist(t *testing.T) {
	for want, act := range map[string]func(*fixture){
		"router -1, but the routers are 0 to 9": func(f *fixture) { f.Upstream(node.None) },
		"host -1, but":                          func(f *fixture) { f.Locate(node.None) },
		"host 20, but":                          func(f *fixture) { f.Update(20, 7, why) },
	} {
		f := newFixture(t, false)
		f.do(func() { act(f) })
		f.expectMistake(want)
	}
}

func TestOutgoingMayOnlyAnswerWithLinksAndLANsThatListen(t *testing.T) {
	for want, act := range map[string]func(*fixture){
		"Outgoing sets a timer": func(f *fixture) { router.After(f, 1, why, func(node.Cause) {}) },
		"Outgoing calls Update": func(f *fixture) { f.Update(5, 7, why) },
		"names port -1":         func(f *fixture) { f.out = []node.Port{node.None} },
		"names port 4":          func(f *fixture) { f.out = []node.Port{lan, lan + 1} },
	} {
		f := newFixture(t, false)
		f.net.Listen(lan, 7, 5, true, why)
		f.answer = func() { act(f) }
		f.net.Forwarder.Outgoing(5, 7, 0, nil)
		f.expectMistake(want)
	}
}

func TestAStartMustReturnAnAgent(t *testing.T) {
	f := newFixture(t, false)
	f.net.Forwarder.(*table).Start = func(router.Router, router.Table) router.Agent { return nil }
	f.net.Forwarder.PowerChanged(true, why)
	f.expectMistake("its Start returns nil")
}

// The package's own tests stand for built-in code, so the line that is named is the standard library's.
func TestOnlyALineOutsideTheSimulatorIsNamed(t *testing.T) {
	own, outside := newFixture(t, false), newFixture(t, false)
	own.do(func() { panic("oops") })
	if want := "router 1 at 0s: it panics: oops"; own.mistakes[0] != want {
		t.Errorf("got %q, want %q", own.mistakes, want)
	}
	outside.do(func() { outside.Random().IntN(0) })
	outside.expectMistake("rand.go:")
}

func TestTheLimitOnMessagesIsForEachSecondAndLink(t *testing.T) {
	f := newFixture(t, false)
	f.net.Ignored = []event.Message{note}
	send := func(count int) {
		f.do(func() {
			for p := router.NewPacket(note, 20, node.None, nil); count > 0; count-- {
				f.Send(0, p, why)
			}
		})
	}
	f.net.Advance(time.Minute)
	send(1)
	f.net.Advance(time.Second)
	send(600_000)
	f.net.Advance(time.Second - 1)
	if f.mistakes != nil {
		t.Fatal(f.mistakes)
	}
	send(1)
	f.expectMistake("600001 messages within a second")
}

func TestATimersMessageBeginsANewChainOfAnswers(t *testing.T) {
	f := newFixture(t, false)
	send := func(node.Cause) { f.Send(0, router.NewPacket(note, 20, 7, nil), why) }
	f.act = func() {
		send(why)
		router.After(f, time.Second, why, send)
	}
	f.net.Advance(time.Minute)
	f.net.Forwarder.Receive(&node.Packet{Message: note, Serial: 50}, 0, why)
	f.net.Advance(time.Second)
	if sent := f.net.Take(); len(sent) != 2 || sent[0].Serial != 51 || sent[1].Serial != 1 {
		t.Errorf("sent %+v, want the 51st of a chain and the first of another", sent)
	}
}
