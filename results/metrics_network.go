package results

import (
	"slices"
	"strings"

	"graftsim/protocols/event"
)

func sizeMetrics() []metric {
	hasNetwork := func(in inputs) bool { return in.c.Network != nil }
	return append(onlyIf(hasNetwork,
		counter("network.routers", "routers", "Routers in the network that ran.",
			func(in inputs) int64 { return int64(len(in.c.Network.Routers)) }),
		counter("network.links", "links", "Links between routers.",
			func(in inputs) int64 { return int64(len(in.c.Network.Links)) })),
		counter("network.lans", "LANs", "Stub LANs.", func(in inputs) int64 { return int64(in.LANs) }),
		counter("network.players", "players", "Players, or a script's hosts.", func(in inputs) int64 { return int64(in.Hosts) }),
		metric{"run.duration_s", inSeconds, "duration", "The measured time, after the warm-up.",
			func(in inputs) float64 { return in.c.Duration.Seconds() }},
	)
}

func (in inputs) classBytes(c event.Class) int64 { return in.Backbone[c].Bytes + in.LAN[c].Bytes }

func (in inputs) overClasses(count func(event.Class) int64) (sum int64) {
	for c := range event.Classes {
		sum += count(c)
	}
	return sum
}

func trafficMetrics() []metric {
	metrics := []metric{
		counter("network.packets", "transmissions", "All transmissions: a packet counts once for each link or LAN that it crosses.",
			func(in inputs) int64 {
				return in.overClasses(func(c event.Class) int64 { return in.Backbone[c].Packets + in.LAN[c].Packets })
			}),
		byteCounter("network.bytes", "link bytes", "The IP bytes of all transmissions. Rank by this.",
			func(in inputs) int64 { return in.overClasses(in.classBytes) }),
		byteCounter("backbone.bytes", "backbone bytes", "The part of `network.bytes` on links between routers.",
			func(in inputs) int64 {
				return in.overClasses(func(c event.Class) int64 { return in.Backbone[c].Bytes })
			}),
		byteCounter("network.useful_data_bytes", "useful data", "Data transmissions from which a copy reached a member or its destination.",
			func(in inputs) int64 { return in.Data.Useful }),
		byteCounter("network.useful_discovery_bytes", "useful discovery", "The same for discovery messages.",
			func(in inputs) int64 { return in.Discovery.Useful }),
		byteCounter("network.wasted_bytes", "wasted bytes", "Data and discovery that reached nobody: floods, and traffic that outlives a leave.",
			inputs.wastedBytes),
		byteCounter("network.lost_bytes", "lost bytes", "Data and discovery that reached nobody because a copy was dropped.",
			func(in inputs) int64 { return in.Data.Lost + in.Discovery.Lost }),
		byteCounter("network.unheard_bytes", "unheard bytes", "A sender's own first hop, where nobody was listening.",
			func(in inputs) int64 { return in.Data.Unheard + in.Discovery.Unheard }),
		byteCounter("network.control_bytes", "join and leave bytes", "Membership, tree and session bytes that joins and leaves caused.",
			inputs.controlBytes),
		byteCounter("network.standing_bytes", "standing bytes", "Bytes that no join or leave caused: routing, general queries and their answers, refreshes, repairs.",
			func(in inputs) int64 { return in.StandingBytes }),
		byteCounter("network.repair_bytes", "repair bytes", "The part of the standing bytes that faults caused.",
			func(in inputs) int64 { return in.RepairBytes }),
		{"busiest_link.bytes", inBytes, "busiest link", "The most bytes on one link between routers, in one direction.", inputs.busiestLinkBytes},
		{"busiest_link.utilisation", inShare, "fullest link", "The highest share of a link's bandwidth in use, in one direction, over the measured time.",
			inputs.highestUtilisation},
	}
	for c := range event.Classes {
		class := c.String()
		metrics = append(metrics,
			counter("backbone."+class+".packets", "backbone "+class+" packets", "Transmissions of class "+class+" between routers.",
				func(in inputs) int64 { return in.Backbone[c].Packets }),
			byteCounter("backbone."+class+".bytes", "backbone "+class, "Their bytes.", func(in inputs) int64 { return in.Backbone[c].Bytes }),
			counter("lan."+class+".packets", "LAN "+class+" packets", "Transmissions of class "+class+" on LANs.",
				func(in inputs) int64 { return in.LAN[c].Packets }),
			byteCounter("lan."+class+".bytes", "LAN "+class, "Their bytes.", func(in inputs) int64 { return in.LAN[c].Bytes }),
		)
	}
	return metrics
}

func (in inputs) wastedBytes() int64 { return in.Data.Wasted + in.Discovery.Wasted }

func (in inputs) controlBytes() int64 {
	return in.classBytes(event.Membership) + in.classBytes(event.Tree) + in.classBytes(event.Session) +
		in.classBytes(event.Routing) - in.StandingBytes
}

func (in inputs) busiestLinkBytes() float64 {
	if len(in.LinkBytes) == 0 {
		return null
	}
	var most int64
	for _, both := range in.LinkBytes {
		most = max(most, both[0], both[1])
	}
	return float64(most)
}

func (in inputs) highestUtilisation() float64 {
	if len(in.LinkBytes) == 0 || in.c.Network == nil {
		return null
	}
	highest := 0.0
	for i, both := range in.LinkBytes {
		highest = max(highest, ratio(8*max(both[0], both[1]), in.c.Network.Links[i].Bandwidth*in.c.Duration.Seconds()))
	}
	return highest
}

func (in inputs) unitBytes() float64 { return ratio(in.Data.Useful, in.Delivery.Received) }

// price is bytes for each of count things, in units of one data reception.
func (in inputs) price(bytes, count int64) float64 { return ratio(ratio(bytes, count), in.unitBytes()) }

func priceMetrics() []metric {
	perChange := func(bytes func(inputs) int64) func(inputs) float64 {
		return func(in inputs) float64 { return in.price(bytes(in), in.Joins+in.Leaves) }
	}
	return []metric{
		{"measured.unit_bytes", inBytes, "unit", "Useful data bytes for each data reception: the paper's unit of cost.", inputs.unitBytes},
		{"measured.alpha", inPlain, "measured α", "Useful discovery bytes for each discovery reception, in units.",
			func(in inputs) float64 { return in.price(in.Discovery.Useful, in.Delivery.Discoveries) }},
		{"measured.beta", inPlain, "measured β", "The price of a join or leave, in units: the sum of the next two.",
			perChange(func(in inputs) int64 { return in.controlBytes() + in.wastedBytes() })},
		{"measured.beta_control", inPlain, "β, control", "`network.control_bytes` for each join or leave, in units.", perChange(inputs.controlBytes)},
		{"measured.beta_waste", inPlain, "β, waste", "`network.wasted_bytes` for each join or leave, in units.", perChange(inputs.wastedBytes)},
		counter("groups.joins", "joins", "Groups joined by players.", func(in inputs) int64 { return in.Joins }),
		counter("groups.leaves", "leaves", "Groups left by players.", func(in inputs) int64 { return in.Leaves }),
	}
}

// messageCounts names the count of each message sent, retransmissions included.
var messageCounts = []struct {
	message       event.Message
	name, meaning string
}{
	{event.GameUpdate, "game.updates", "Update packets made by players and reflectors."},
	{event.GameInput, "game.inputs", "Input packets."},
	{event.GameSnapshot, "game.snapshots", "Snapshot packets from the server."},
	{event.GameDiscovery, "game.discoveries", "Discovery packets."},
	{event.SessionJoin, "session.joins", "Joins sent to a leader, reflector or server."},
	{event.SessionLeave, "session.leaves", "Leaves sent to them."},
	{event.SessionRoster, "session.rosters", "Changes to a group's list of members."},
	{event.SessionState, "session.state_transfers", "Packets of state for a newcomer."},
	{event.SessionHandover, "session.handovers", "Hand-overs from a leader that leaves."},
	{event.SessionAdvert, "session.adverts", "Leaders' advertisements."},
	{event.SessionMapping, "session.mappings", "Packets of the table that maps groups to reflectors."},
	{event.SessionAck, "session.acks", "Acknowledgements of session messages."},
	{event.IGMPQuery, "igmp.queries", "IGMP queries, general and specific."},
	{event.IGMPReport, "igmp.reports", "IGMP reports. Every IGMPv3 report counts here, whatever its records say."},
	{event.IGMPLeave, "igmp.leaves", "IGMPv2 leaves."},
	{event.DVMRPProbe, "dvmrp.probes", "DVMRP probes."},
	{event.DVMRPReport, "dvmrp.reports", "DVMRP route reports."},
	{event.DVMRPPrune, "dvmrp.prunes", "DVMRP prunes."},
	{event.DVMRPGraft, "dvmrp.grafts", "DVMRP grafts."},
	{event.DVMRPGraftAck, "dvmrp.graft_acks", "DVMRP graft acknowledgements."},
	{event.PIMHello, "pim.hellos", "PIM hellos."},
	{event.PIMRegister, "pim.registers", "Game packets wrapped for the rendezvous point."},
	{event.PIMNullRegister, "pim.null_registers", "PIM null registers."},
	{event.PIMRegisterStop, "pim.register_stops", "PIM register-stops."},
	{event.PIMJoinPrune, "pim.join_prunes", "PIM join/prune messages."},
}

// causes explains why an update is missed; those from QueueFull on also drop packets.
var causes = []struct {
	reason  event.Reason
	meaning string
}{
	{event.Undiscovered, "the player had joined no group that the update went to"},
	{event.Joining, "a report, graft or session join was still under way"},
	{event.Left, "the player left the group while the update was in flight"},
	{event.QueueFull, "a queue was full"},
	{event.LinkLoss, "a link or LAN lost the packet"},
	{event.Outage, "a link or router was down"},
	{event.TableFull, "a router's table was full"},
}

func inWords(name string) string { return strings.NewReplacer(".", " ", "_", " ").Replace(name) }

func protocolMetrics() []metric {
	var messages, drops []metric
	for _, m := range messageCounts {
		messages = append(messages, counter(m.name, inWords(m.name), m.meaning, func(in inputs) int64 { return in.Sent[m.message] }))
	}
	for _, c := range causes {
		if c.reason >= event.QueueFull {
			drops = append(drops, counter("drops."+c.reason.String(), "drops, "+inWords(c.reason.String()), "Dropped because "+c.meaning+".",
				func(in inputs) int64 { return in.Drops[c.reason] }))
		}
	}
	total := counter("drops.total", "drops", "Copies of packets dropped.", func(in inputs) int64 { return sum(in.Drops[:]) })
	return slices.Concat(messages, []metric{total}, drops, []metric{
		counter("state.peak_router", "peak router state", "The most multicast entries in one router, pruned ones included, at any time of the run.",
			func(in inputs) int64 { return in.State.PeakRouter }),
		counter("state.peak_total", "peak total state", "The most entries in all routers together.", func(in inputs) int64 { return in.State.PeakTotal }),
		counter("state.end_total", "final state", "Entries in all routers at the end.", func(in inputs) int64 { return in.State.EndTotal }),
		{"state.growth_ratio", inShare, "state growth", "How much the entries grew over the last quarter of the run. Above 0.05 the run warns.",
			func(in inputs) float64 { return stateGrowth(in.Outcome) }},
	})
}

func sum(counts []int64) (total int64) {
	for _, n := range counts {
		total += n
	}
	return total
}
