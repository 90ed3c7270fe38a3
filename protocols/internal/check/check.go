// Package check refuses settings that cannot be run or mean nothing together, and warns of doubtful ones.
// It relies on each value being within its key's range.
package check

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"graftsim/protocols/internal/grouping"
	"graftsim/protocols/internal/multicast/amt"
	"graftsim/protocols/internal/node"
	"graftsim/protocols/internal/routing"
	"graftsim/protocols/setup"
	"graftsim/topology"
)

// MaxRun is the longest run.
const MaxRun = 30 * 24 * time.Hour

const (
	maxSteps           = 100_000_000
	maxLearningRouters = 2000 // every router holds a route to every other
)

// Run is a configuration with its multicast protocol, which is zero if it has none.
type Run struct {
	*setup.Config
	Protocol     node.Protocol
	LearnsRoutes bool
}

// Settings refuses what cannot be run. Its errors begin with a scenario key.
func Settings(c Run) error {
	for _, check := range []func(Run) error{
		checkRun, checkProtocol, checkSizes, checkGame, checkNetcode, checkTimers, checkRouting, checkPlayers,
	} {
		if err := check(c); err != nil {
			return err
		}
	}
	return nil
}

// Warnings names settings that have less effect than they seem to. A key's declaration tells of the plain cases.
func Warnings(c Run) (warnings []string) {
	warnings = multicastWarnings(c)
	if c.UsesMulticast() && c.IGMP.FastLeave && c.IGMP.Version == 2 && !c.Protocol.SourceSpecific && !c.Protocol.Instant {
		warnings = append(warnings, "igmp.fast_leave has no effect under IGMPv2, whose routers cannot track hosts: "+
			"set igmp.version = 3")
	}
	if c.Multicast.Routing == setup.DistanceVector && !c.LearnsRoutes {
		warnings = append(warnings, fmt.Sprintf("multicast.routing has no effect on the %s protocol, whose routes "+
			"are always converged", c.Multicast.Protocol))
	}
	if wanted := c.Metric; c.LearnsRoutes && routing.VectorMetric(c.Network, wanted) != wanted {
		warnings = append(warnings, fmt.Sprintf("distance-vector routes count hops, not %s: DVMRP's metrics are "+
			"whole numbers that add up to at most %d. "+
			`Use multicast.routing = "converged", or small whole weights with topology.metric = "weight"`,
			wanted, routing.MaxMetric))
	}
	// A share rest/step of the players log in after the warm-up, by rest/2 in the mean.
	rest := max(c.Game.Step-c.Warmup, 0).Seconds()
	lost := rest * rest / 2 / c.Game.Step.Seconds() / c.Duration.Seconds()
	if c.Script == nil && c.Age == 0 && c.Game.Phase == setup.Staggered && lost > 0.05 {
		warnings = append(warnings, fmt.Sprintf("the players of a new game log in over its first step of %v, so "+
			"its rates are low: raise warmup to that, or leave age at its default", c.Game.Step))
	}
	for _, f := range c.Faults {
		if f.At >= c.End() {
			warnings = append(warnings, fmt.Sprintf("the fault at %v comes after the run ends at %v", f.At, c.End()))
		}
	}
	return append(warnings, netcodeWarnings(c)...)
}

// checkPlayers asks the strategy, since only an added one knows what it cannot run with.
func checkPlayers(c Run) error {
	if c.Script != nil {
		return nil
	}
	return grouping.Check(c.Config)
}

func checkProtocol(c Run) error {
	if check := c.Protocol.Check; check != nil {
		return check()
	}
	return nil
}

func multicastWarnings(c Run) []string {
	warnings, routers := slices.Clone(c.Protocol.Warnings), len(c.Network.Routers)
	if c.UsesMulticast() && c.Multicast.Deployment < 1 && amt.Native(c.Config) == routers {
		warnings = append(warnings, fmt.Sprintf("multicast.deployment has no effect, as its share of %d routers "+
			"rounds to all of them", routers))
	}
	return warnings
}

func checkRun(c Run) error {
	tooSlow := func(l topology.Link) bool { return l.Delay > MaxRun || l.Bandwidth < 1e-3 }
	switch {
	case slices.ContainsFunc(c.Network.Links, tooSlow):
		return errors.New("topology: a link takes more than 30 days, or carries less than 0.001 bit/s")
	case c.End() > MaxRun:
		return fmt.Errorf("duration: with the warm-up it is %v, and the limit is 30 days", c.End())
	}
	return nil
}

func checkSizes(c Run) error {
	room := c.MTU - node.UDPOverhead - c.Protocol.Headroom
	if c.UsesMulticast() && c.Multicast.Deployment < 1 {
		room = min(room, c.MTU-node.UDPOverhead-amt.DataBytes)
	}
	tooLarge := func(key string, bytes int) error {
		if bytes <= room {
			return nil
		}
		return fmt.Errorf("%s: %d bytes do not fit a packet, which has room for %d at topology.mtu = %d; packets "+
			"are not fragmented", key, bytes, room, c.MTU)
	}
	if c.Script != nil {
		largest := 0
		for i := range c.Script.Actions {
			largest = max(largest, int(c.Script.Actions[i].Bytes))
		}
		return tooLarge("script.file", largest)
	}
	g := &c.Game
	return cmp.Or(
		tooLarge("game.update_bytes", g.UpdateBytes), tooLarge("game.input_bytes", g.InputBytes),
		tooLarge("game.discovery_bytes", g.DiscoveryBytes), tooLarge("game.session_bytes", g.SessionBytes+1),
	)
}

func checkGame(c Run) error {
	a, g := &c.Architecture, &c.Game
	switch placed := len(c.Hosts.Placed); {
	case c.Script != nil && (a.Kind.Provided || a.TransportUsed() != setup.IPMulticast):
		return errors.New("architecture: a script's hosts join and send to IP multicast groups, so it runs only " +
			"among peers, over multicast")
	case c.Script != nil:
	case placed > 0 && placed < g.Players:
		return fmt.Errorf("game.players: there are %d, but hosts.file has only %d hosts", g.Players, placed)
	case (c.Age+c.End())/g.Step > maxSteps:
		return fmt.Errorf("game.step: the run would have more than %d steps, with those of its age", maxSteps)
	case g.Step/time.Duration(g.MessagesPerStep+1) < time.Microsecond,
		float64(g.Step)*float64(g.MessagesPerStep+1) > 9e18:
		return fmt.Errorf("game.messages_per_step: %d are too many for a step of %v", g.MessagesPerStep, g.Step)
	case c.Grouping.Strategy == setup.Random && c.Grouping.Memberships > c.Grouping.Groups:
		return fmt.Errorf("grouping.memberships: a player cannot be in %d of %d groups",
			c.Grouping.Memberships, c.Grouping.Groups)
	}
	return nil
}

func checkTimers(c Run) error {
	if c.IGMP.ResponseInterval >= c.IGMP.QueryInterval {
		return errors.New("igmp.query_response_interval: must be less than igmp.query_interval (RFC 2236 §8.3)")
	}
	return routing.TimersOf(c.Values).Check()
}

func checkRouting(c Run) error {
	const wayOut = `use multicast.routing = "converged", which has no such limit`
	if !c.LearnsRoutes {
		return nil
	}
	if routers := len(c.Network.Routers); routers > maxLearningRouters {
		return fmt.Errorf("multicast.routing: route exchange is limited to %d routers and the map has %d; %s",
			maxLearningRouters, routers, wayOut)
	}
	if hops := c.Network.Diameter(); hops > routing.MaxMetric {
		return fmt.Errorf("multicast.routing: the map is %d hops across, and DVMRP's infinity of 32 allows %d; %s",
			hops, routing.MaxMetric, wayOut)
	}
	return nil
}
