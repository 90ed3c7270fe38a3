package protocols

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"graftsim/protocols/internal/hosts/federation"
	"graftsim/protocols/internal/hosts/servers"
	"graftsim/protocols/measure"
	"graftsim/protocols/setup"
	"graftsim/protocols/setup/setuptest"
	"graftsim/topology"
	"graftsim/topology/arena"
	"graftsim/topology/recording"
)

const ms = time.Millisecond

// lineGame has players who stand still and all see each other, at these of five routers in a row. Links take
// 20 ms, LANs 1 ms and sending no time. Each player sends at 50 ms, 150 ms and so on, to a server at the middle router.
func lineGame(routers ...int) *setup.Config {
	c := setuptest.Plain()
	c.Verify, c.Warmup, c.Duration, c.Network = true, 2*time.Second, 10*time.Second, new(topology.Network)
	for r := range 5 {
		if c.Network.Routers = append(c.Network.Routers, topology.Router{Name: fmt.Sprint("r", r)}); r > 0 {
			c.Network.Links = append(c.Network.Links, topology.Link{A: r - 1, B: r, Delay: 20 * ms, Bandwidth: 1e15})
		}
	}
	for p, r := range routers {
		c.Hosts.Placed = append(c.Hosts.Placed, setup.Host{Name: fmt.Sprint("p", p), Router: r})
	}
	c.Hosts.Bandwidth, c.Architecture.ServerBandwidth = 1e15, 1e15
	c.Game.Players, c.Game.Phase, c.Game.Spacing = len(routers), setup.Lockstep, setup.EvenSpacing
	c.Game.Vision, c.Game.Movement.Move = arena.Constant(2), arena.Constant(0)
	c.Grouping.Strategy, c.Architecture.Kind = setup.Broadcast, setuptest.ClientServer
	return &c
}

// zonedGame has four zones that players often cross.
func zonedGame(t testing.TB) *setup.Config {
	t.Helper()
	c := smallGame(t, 3)
	c.Verify, c.Game.Players, c.Game.Movement.Model = true, 20, arena.Waypoint
	c.Architecture.Kind, c.Architecture.Sharding = setuptest.ClientServer, setup.ByZone
	servers.Count.Set(&c.Values, 4)
	return c
}

// moveAs has a game's players move as these rows of player, time_s, x and y say.
func moveAs(t testing.TB, c *setup.Config, rows string) {
	t.Helper()
	options := recording.Options{Bounds: [4]float64{0, 0, 1, 1}, MaxGap: time.Hour, TeleportSpeed: 100}
	path := filepath.Join(t.TempDir(), "moves.csv")
	if err := os.WriteFile(path, []byte("player,time_s,x,y\n"+rows), 0o600); err != nil {
		t.Fatal(err)
	}
	moves, _, err := recording.Read(path, options)
	if err != nil {
		t.Fatal(err)
	}
	c.Game.Movement.Recording = moves
}

func wantAbout(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %.6g, want %.6g", what, got, want)
	}
}

func wantSpan(t *testing.T, what string, h *measure.Histogram, least, most time.Duration) {
	t.Helper()
	if h.Count() == 0 || h.Min().Round(ms/10) != least || h.Max().Round(ms/10) != most {
		t.Errorf("%s: %d from %v to %v, want %v to %v", what, h.Count(), h.Min(), h.Max(), least, most)
	}
}

func TestServersByRegion(t *testing.T) {
	t.Parallel()
	c := lineGame(0, 0, 0, 4, 4)
	c.Architecture.Placement, c.Cost = setup.NearPlayers, setup.Cost{Correlation: 1}
	servers.Count.Set(&c.Values, 2)
	o := run(t, c)
	for _, s := range o.Servers {
		own := map[int]int64{0: 3, 4: 2}[s.Router]
		// A hundred periods, each with a snapshot of five for every client and one of its own players for the other server.
		if want := 100 * (own*(40+500) + 40 + own*100); own == 0 || s.Inputs != 100*own || s.Load.Upload != want {
			t.Errorf("%+v, want %d inputs and %d bytes", s, 100*own, want)
		}
		wantAbout(t, "the pairs that a server correlates", s.Load.Processing, float64(100*(own*(own-1)/2+own*(5-own))), 0)
	}
	// An input waits until 100 ms. It reaches the other server at 182 ms, and waits until 200 ms.
	wantSpan(t, "response", &o.Response, 52*ms, 52*ms)
	wantSpan(t, "latency", &o.Latency, 52*ms, 152*ms)
	if o.Delivery.Relevant != 100*5*4 || missed(o) != 0 || o.Delivery.Duplicates != 0 {
		t.Errorf("%+v", o.Delivery)
	}
}

func TestServersMirrorOnlyWhatTheOthersClientsSee(t *testing.T) {
	t.Parallel()
	for _, strategy := range []setup.Strategy{setup.Cell, setup.Entity, setup.Hybrid} {
		c := lineGame(0, 0, 4)
		c.Game.Vision, c.Grouping.Strategy = arena.Constant(0.1), strategy
		servers.Routers.Set(&c.Values, []int{0, 4})
		moveAs(t, c, "p0,0,.15,.15\np0,20,.15,.15\np1,0,.85,.85\np1,20,.85,.85\np2,0,.82,.85\np2,20,.82,.85\n")
		o := run(t, c)
		// p0 is alone, so only p1 is mirrored to p2's server.
		if want := int64(100 * (140 + 240 + 140)); o.Servers[0].Load.Upload != want || o.Delivery.Relevant != 200 {
			t.Errorf("%s: %d bytes, want %d; %+v", strategy, o.Servers[0].Load.Upload, want, o.Delivery)
		}
	}
}

func TestAPlayerWhoCrossesABorderIsHandedOver(t *testing.T) {
	t.Parallel()
	c := lineGame(2, 2)
	c.Architecture.Sharding, c.Game.Continuous = setup.ByZone, true
	servers.Routers.Set(&c.Values, []int{1, 3})
	c.Game.Vision, c.Grouping.Strategy = arena.Constant(0.3), setup.Cell
	moveAs(t, c, "p0,0,.36,.5\np0,20,.76,.5\np1,0,.55,.5\np1,20,.55,.5\n")
	o := run(t, c)
	// p0 is 0.01 past the border at 7.5 s. Its input of 7.55 s starts the hand-over, and the redirection comes 86 ms later.
	if o.Handovers != 1 || o.Servers[0].Inputs != 56 || o.Servers[1].Inputs != 144 || missed(o) != 0 {
		t.Errorf("%d hand-overs, %+v, %+v", o.Handovers, o.Servers, o.Delivery)
	}
}

func TestZonesLoseFewUpdates(t *testing.T) {
	t.Parallel()
	for _, strategy := range []setup.Strategy{setup.Broadcast, setup.Cell, setup.Entity, setup.Hybrid} {
		c := zonedGame(t)
		c.Grouping.Strategy, c.Grouping.Margin, c.Game.Continuous, c.Game.NPCs = strategy, 0.06, true, 10
		if o := run(t, c); o.Handovers < 5 || missed(o)*100 > o.Delivery.Relevant {
			t.Errorf("%s: %d hand-overs, %+v", strategy, o.Handovers, o.Delivery)
		}
	}
}

func TestClientsLeaveAServerThatIsCutOff(t *testing.T) {
	t.Parallel()
	c := lineGame(1, 3)
	c.Game.EventsPerSecond = 5
	servers.Routers.Set(&c.Values, []int{0, 4})
	c.Faults = []setup.Fault{{At: 5030 * ms, Link: -1, Router: 0}}
	o := run(t, c)
	// p0's last snapshot comes at 5.022 s. Its input of 6.05 s reaches the other server at 6.112 s, whose snapshot of 6.2 s takes 62 ms.
	if wantSpan(t, "gap", &o.Gaps, 1240*ms, 1240*ms); o.Failovers != 1 {
		t.Errorf("%d fail-overs", o.Failovers)
	}
	if o.EventsOwed < 50 || o.EventLatency.Count() != o.EventsOwed {
		t.Errorf("%d of %d events came", o.EventLatency.Count(), o.EventsOwed)
	}
}

func TestReflectorsServeTheNearestPlayers(t *testing.T) {
	t.Parallel()
	c := lineGame(0, 0, 4, 4)
	c.Architecture.Kind, c.Architecture.Sharding = setuptest.Federated, setup.ByRegion
	federation.Routers.Set(&c.Values, []int{0, 4})
	o := run(t, c)
	wantSpan(t, "latency", &o.Latency, 4*ms, 86*ms)
	// Each of a reflector's two peers is copied to both and to the other reflector, whose two are copied to both.
	if want := int64(100 * (2*3 + 2*2) * 128); o.Servers[0].Load.Upload != want || o.Delivery.Relevant != 100*4*3 || o.Delivery.Duplicates != 0 {
		t.Errorf("%d bytes, want %d; %+v", o.Servers[0].Load.Upload, want, o.Delivery)
	}
}

func TestNPCsAreSentLikePlayers(t *testing.T) {
	t.Parallel()
	c := lineGame(0, 4)
	c.Game.NPCs = 7
	o := run(t, c)
	if o.Provider.Upload != 100*2*(40+9*100) || o.Delivery.Updates != 200 || o.Delivery.Relevant != 100*2*8 || o.Error.Max() != 0 {
		t.Errorf("%d bytes, errors up to %v, %+v", o.Provider.Upload, o.Error.Max(), o.Delivery)
	}
}

func TestEventsArriveOnceWhateverIsLost(t *testing.T) {
	t.Parallel()
	for _, f := range allForms() {
		c := lineGame(0, 1)
		f.apply(c)
		c.Game.EventsPerSecond = 10
		federation.Routers.Set(&c.Values, []int{2})
		o, least, most := run(t, c), 22*ms, 22*ms
		switch f.kind {
		case setuptest.Federated:
			least, most = 64*ms, 64*ms
		case setuptest.ClientServer: // it goes with an input, and waits 50 ms for a snapshot
			least, most = 72*ms, 92*ms
		}
		wantSpan(t, fmt.Sprint(f), &o.EventLatency, least, most)
		wantAbout(t, "the number of events", float64(o.EventsOwed), 200, 45)

		c.Network.Links[0].Loss = 0.2
		lossy := run(t, c)
		if lossy.EventLatency.Count() != o.EventsOwed || lossy.LateEvents != 0 {
			t.Errorf("%v: %d of %d events are late", f, lossy.LateEvents, o.EventsOwed)
		}
		// A fifth are lost, and are repeated by the round trip, not after the first wait.
		if slow := lossy.EventLatency.Quantile(0.9); slow <= most || slow >= c.Architecture.SessionRetry {
			t.Errorf("%v: a tenth take %v or more", f, slow)
		}
	}
}

func TestNetcodeThatCannotRunIsRefused(t *testing.T) {
	t.Parallel()
	for key, change := range map[string]func(*setup.Config){
		"game.npcs":                   func(c *setup.Config) { c.Game.NPCs, c.Architecture.Kind = 1, setuptest.PeerToPeer },
		"netcode.delta_bytes":         func(c *setup.Config) { c.Netcode.DeltaBytes = 101 },
		"architecture.server_routers": func(c *setup.Config) { servers.Routers.Set(&c.Values, make([]int, 257)) },
		"architecture.servers": func(c *setup.Config) {
			c.Grouping.Strategy = setup.Random
			servers.Count.Set(&c.Values, 2)
		},
		"architecture.sharding": func(c *setup.Config) {
			c.Architecture.Kind, c.Architecture.Sharding = setuptest.Federated, setup.ByZone
		},
	} {
		c := lineGame(0)
		change(c)
		if _, err := Check(c); err == nil || !strings.HasPrefix(err.Error(), key) {
			t.Errorf("%s: %v", key, err)
		}
	}
}
