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

// branches is a sink that keeps when each branch opens or closes.
type branches []string

func (*branches) Begin(*event.World) error { return nil }

func (b *branches) Record(e *event.Event) error {
	if e.Kind == event.Branch {
		*b = append(*b, fmt.Sprint(e.Reason, " ", e.Time))
	}
	return nil
}

func TestALANIsABranchFromItsFirstListenerToItsLast(t *testing.T) {
	var got branches
	b := newBenchWith(t, line(2), Options{Lanes: 1, Sink: &got}, 0, 1)
	if err := b.Observer.BeginTrace(func() *event.World { return nil }); err != nil {
		t.Fatal(err)
	}
	r := b.Router(1)
	for i, on := range []bool{true, true, false, false} {
		b.At(time.Duration(i)*ms, func() { r.Listen(r.Links(), 0, node.HostID(i%2), on, node.Cause{}) })
	}
	if b.finish(t); !slices.Equal(got, branches{"up 0s", "down 3ms"}) {
		t.Errorf("the branch goes %v", got)
	}
}

// Router 0 has been given an entry that sends packets back to the LAN alone. Its protocol would send them on.
func TestAChangeToAnEntryEndsItsCachingAndKeepsItsLastUse(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*Router)
		want   int
	}{
		"nothing":          {func(*Router) {}, 1},
		"a branch":         {func(r *Router) { r.SetBranch(0, 0, 0, true, node.Cause{}) }, 2},
		"a tunnel":         {func(r *Router) { r.AddTunnel(0, 0, 1) }, 2},
		"another source's": {func(r *Router) { r.SetBranch(1, 0, 0, true, node.Cause{}) }, 1},
	} {
		b := newBench(t, line(2), 1, 0, 1)
		r := b.Router(0)
		b.join(0, 1)
		b.send(100*ms, node.None, 1)
		b.At(200*ms, func() { r.Cache(0, 0, r.Links(), []node.Port{r.Links()}) })
		b.At(300*ms, func() {
			c.change(r)
			if used := r.cached(0, 0).usedAt(r.Now()); used != 200*ms {
				t.Errorf("after %s the cache was last used at %v, want 200ms", name, used)
			}
		})
		b.send(400*ms, node.None, 1)
		if b.finish(t); len(b.inboxes[1].times) != c.want {
			t.Errorf("after %s, %d packets come, want %d", name, len(b.inboxes[1].times), c.want)
		}
	}
}

func TestAllClocksAgreeAfterARun(t *testing.T) {
	b := newBench(t, line(4), 2, 0, 3)
	b.send(0, 1, 1)
	if err := b.RunWhile(func() bool { return len(b.inboxes[1].times) == 0 }, time.Second); err != nil {
		t.Fatal(err)
	}
	for r := range node.RouterID(4) {
		if now := b.Router(r).Now(); now != b.Now() {
			t.Errorf("router %d is at %v, and the network at %v", r, now, b.Now())
		}
	}
}

func TestJitterAddsItsMeanToALinesDelay(t *testing.T) {
	const packets = 400
	c := line(2)
	c.Hosts.PerLAN = 1
	c.Hosts.Access = []setup.Access{{Name: "radio", Share: 1, Up: 8e6, Down: 8e6, Delay: ms, Jitter: ms}}
	b := newBench(t, c, 1, 0, 1)
	var extra time.Duration
	for i := range time.Duration(packets) {
		b.send(i*20*ms, 1, 1)
		extra -= i*20*ms + 15*ms // three transmissions, a link and two lines
	}
	b.finish(t)
	for _, at := range b.inboxes[1].times {
		extra += at
	}
	if mean := extra / packets; mean < 1750*time.Microsecond || mean > 2250*time.Microsecond {
		t.Errorf("two lines add %v, want 2 ms", mean)
	}
}
