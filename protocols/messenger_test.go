package protocols

import (
	"strings"
	"testing"
	"time"

	"graftsim/protocols/event"
	"graftsim/protocols/setup"
	"graftsim/protocols/setup/setuptest"
	"graftsim/protocols/strategy"
)

// gossip starts out knowing only the next player. Twice a second it introduces to that one all whom it knows,
// itself too, and it listens to everybody that it learns of.
type gossip struct {
	strategy.Messenger
	next  int
	known acquaintances
}

// acquaintances has a bit for each player.
type acquaintances uint64

func (acquaintances) Bytes() int { return 8 }

func gossiping(g strategy.Game) (strategy.Strategy, error) {
	return strategy.Strategy{OwnGroups: true, LoginReader: func(p strategy.Messenger) strategy.Reader {
		b := &gossip{Messenger: p, next: (p.ID() + 1) % g.Players, known: 1 << p.ID()}
		b.introduce()
		return b
	}}, nil
}

func (b *gossip) introduce() {
	b.Send(b.next, b.known)
	b.After(500*time.Millisecond, b.introduce)
}

func (*gossip) Move()                           {}
func (b *gossip) Destinations(into []int) []int { return append(into, b.ID()) }

func (b *gossip) Read(_ int, m strategy.Message) {
	b.known |= m.(acquaintances)
	for other := range 64 {
		if b.known>>other&1 == 1 && other != b.ID() {
			b.Join(other)
		}
	}
}

func TestAStrategysOwnMessagesAreRealPackets(t *testing.T) {
	t.Parallel()
	c := playersOn(lineOfFour, 0, 1, 2, 3)
	c.Grouping.Strategy, c.AddedStrategy, c.Verify = "gossip", gossiping, true
	for _, c.Age = range []time.Duration{0, setup.Steady} {
		o := run(t, c)
		// In 4 s each player sends 8 of 48 bytes, and gets acks of 40. Three go one link, and the fourth all three.
		const want = 8 * (48 + 40) * (3*1 + 3)
		if got := o.Backbone[event.Session].Bytes; got != want || o.Delivery.Relevant != 4*4*3 || missed(o) != 0 {
			t.Errorf("at the age %v: %d session bytes on the backbone, want %d; deliveries are %+v", c.Age, got, want,
				o.Delivery)
		}
	}
	c.Network.Links[1].Loss = 0.2
	for _, transport := range []setup.Transport{setup.Unicast, "overlay"} {
		c.Architecture.Transport = transport
		sameOnAnyThreads(t, string(transport), c)
	}
	c.Architecture.Kind, c.Architecture.Transport = setuptest.ClientServer, ""
	if _, err := Check(c); err == nil || !strings.Contains(err.Error(), "client-server") {
		t.Errorf("under client-server: %v", err)
	}
}
