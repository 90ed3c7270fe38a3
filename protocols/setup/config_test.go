package setup

import (
	"slices"
	"testing"
	"time"
)

func TestARunEndsAfterItsWarmupAndDuration(t *testing.T) {
	if c := (Config{Warmup: 2 * time.Second, Duration: 5 * time.Second}); c.End() != 7*time.Second {
		t.Errorf("got %v", c.End())
	}
}

func TestAKindGoesOverItsOwnTransportUnlessOneIsNamed(t *testing.T) {
	peers, servers := Kind{Transport: IPMulticast}, Kind{Transport: Unicast}
	for _, c := range []struct {
		kind        Kind
		named, want Transport
	}{
		{peers, "", IPMulticast}, {peers, Unicast, Unicast},
		{servers, "", Unicast}, {servers, IPMulticast, IPMulticast},
	} {
		config := Config{Architecture: Architecture{Kind: c.kind, Transport: c.named}}
		if got := config.Architecture.TransportUsed(); got != c.want || config.UsesMulticast() != (got == IPMulticast) {
			t.Errorf("%+v uses %s", c, got)
		}
		if config.Script = new(Script); !config.UsesMulticast() {
			t.Errorf("a script under %+v does not multicast", c)
		}
	}
}

func TestEntityClassesTakeWhatTheyLackFromThePlayers(t *testing.T) {
	g := Game{
		NPCs: 2, ChangesPerSecond: 0.5, MessagesPerStep: 3, Step: 250 * time.Millisecond, UpdateBytes: 80,
		Entities: []EntityClass{{Name: "none"}, {Name: "loot", Count: 5, Rate: 1}, {Name: "wolf", Count: 4, Bytes: 9}},
	}
	want := []EntityClass{
		{Name: "npc", Count: 2, Rate: 12, Bytes: 80, ChangesPerSecond: 0.5, Speed: LikePlayers, Priority: 1},
		{Name: "loot", Count: 5, Rate: 1, Bytes: 80}, {Name: "wolf", Count: 4, Rate: 12, Bytes: 9},
	}
	if got := g.Classes(); !slices.Equal(got, want) || g.ServerEntities() != 11 {
		t.Errorf("got %+v and %d entities", got, g.ServerEntities())
	}
}

func TestAnyKindOfFaultGivesARunFaults(t *testing.T) {
	for i, c := range []Config{
		{RandomFaults: RandomFaults{Repair: time.Second}}, // which nothing needs
		{Faults: []Fault{{}}},
		{RandomFaults: RandomFaults{LinkUptime: 1}}, {RandomFaults: RandomFaults{RouterUptime: 1}},
	} {
		if got := c.HasFaults(); got != (i > 0) {
			t.Errorf("%v and %+v give %t", c.Faults, c.RandomFaults, got)
		}
	}
}
