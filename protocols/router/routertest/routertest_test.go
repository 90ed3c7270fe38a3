package routertest_test

import (
	"slices"
	"testing"
	"time"

	"graftsim/protocols/event"
	"graftsim/protocols/key"
	"graftsim/protocols/router"
	"graftsim/protocols/router/routertest"
)

var wish = event.Declare(event.MessageType{Name: "wishful.wish", Phrase: "a wish"})

// wisher tells router 0 of its listeners a second late, and forwards what comes by the route to the source.
type wisher struct {
	router.Router
	router.Idle
}

func (w wisher) Listen(_ router.Port, g router.Group, _ router.HostID, _ bool, why router.Cause) {
	router.After(w, time.Second, why, func(why router.Cause) {
		w.Send(w.Upstream(0), router.NewPacket(wish, 32, g, nil), why)
	})
}

func (w wisher) Outgoing(source router.HostID, g router.Group, in router.Port, ports []router.Port) []router.Port {
	if in != router.Toward(w, source) {
		return ports
	}
	for _, l := range w.Listeners(g) {
		ports = append(ports, l.Port)
	}
	return ports
}

func TestTheFakeFollowsItsMapAndItsClock(t *testing.T) {
	protocol := router.Protocol{Name: "wishful", Messages: []event.Message{wish}, New: func(key.Values) (router.Plan, error) {
		return router.Plan{Start: func(r router.Router, _ router.Table) router.Agent { return wisher{Router: r} }}, nil
	}}
	// Router 2 of a triangle has router 0 on port 0, and router 1 on port 1. Host 3 is at router 0.
	r := routertest.New(t, protocol, key.Values{}, 2, routertest.Link{1, 2}, routertest.Link{2, 0}, routertest.Link{0, 1})
	wantForwarded := func(in router.Port, want ...router.Port) {
		t.Helper()
		if got := r.Forward(3, 7, in); !slices.Equal(got, want) {
			t.Errorf("at %v a packet from port %d leaves on %v, want %v", r.Now(), in, got, want)
		}
	}
	r.Listen(7, true)
	r.Expect()
	r.Advance(time.Second)
	r.Expect("port0 wishful.wish 32B G7")
	wantForwarded(0, 2)
	wantForwarded(1)

	r.SetLink(routertest.Link{0, 2}, false)
	wantForwarded(1, r.LAN())
	r.Listen(7, false)
	wantForwarded(1)
	r.Advance(time.Minute)
	if sent := r.Take(); len(sent) != 1 || sent[0].Way != "port1" || sent[0].At != 2*time.Second {
		t.Errorf("after the cut it sent %v", sent)
	}
}
