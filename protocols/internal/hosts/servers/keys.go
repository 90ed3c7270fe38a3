package servers

import (
	"time"

	"graftsim/protocols/key"
	"graftsim/protocols/setup"
)

// Work is what a server's time goes on.
type Work string

// The values of architecture.server_work.
const (
	Writes     Work = "writes" // the states and packets that it handles
	PaperUnits Work = "paper"  // the units of Bauer et al.
)

const maxServers = 256

var (
	chosen    = key.When("architecture.kind", kind.Name)
	takesTime = key.Unless("architecture.server_cpu", "0s")
)

// The keys that only this architecture reads.
var (
	Count = key.New("architecture.servers", key.Choice, 1, key.Integer(1, maxServers),
		"How many game servers there are.", chosen)
	Routers = key.New("architecture.server_routers", key.Choice, nil, key.Routers(),
		"A game server at each of these, instead of the number and the placement.", chosen)
	Failover = key.New("architecture.failover", key.Choice, time.Second, key.Duration(10*time.Millisecond, time.Hour),
		"A client that has had no snapshot for this long tries another server.", chosen)
	ServerWork = key.New("architecture.server_work", key.Condition, "", key.OneOf("", Writes, PaperUnits),
		"What a game server's time goes on: the states and packets that it handles, or the units of Bauer et al. "+
			"The default is `paper` for random groups.", chosen, key.Formerly(string(PaperUnits)))
	StateCost = key.New("cost.state_write", key.Condition, 1, key.Number(0, 1e6),
		"A server's units of time to put one state or event in a packet.", chosen, takesTime)
	PacketCost = key.New("cost.packet", key.Condition, 5, key.Number(0, 1e6),
		"A server's units of time to send or receive a packet.", chosen, takesTime)
	SnapshotRate = key.New("netcode.snapshot_rate", key.Choice, 0, key.OrZero(key.Number(0.01, 10_000)),
		"Snapshots that a server sends each second; 0 is the players' update rate.", chosen)
	Interpolation = key.New("netcode.interpolation", key.Choice, 0, key.Duration(0, time.Minute),
		"How far behind the newest snapshot a client draws. It adds to staleness and error.", chosen)
)

var keys = []key.Any{Count, Routers, Failover, ServerWork, StateCost, PacketCost, SnapshotRate, Interpolation}

func takesPaperTime(c *setup.Config) bool {
	work := ServerWork.Get(c.Values)
	return work == PaperUnits || work == "" && c.Grouping.Strategy == setup.Random
}
