// Package measure holds what a run counted, before anything is named or divided.
package measure

import (
	"time"

	"graftsim/protocols/event"
	"graftsim/protocols/setup"
	"graftsim/topology/arena"
)

// Outcome is what one run counted. Except for Series and the peaks of State, it
// leaves out what began in the warm-up, and follows what was in flight at the end.
type Outcome struct {
	Hosts, LANs int // hosts are the players or scripted hosts

	Backbone, LAN [event.Classes]Traffic
	Causes
	RepairBytes int64      // the part of StandingBytes that faults caused
	LinkBytes   [][2]int64 // by link of the network: from A to B, and from B to A

	// Carried is LinkBytes by when the bytes were on the link: within the measured time, whenever they were sent.
	Carried [][2]int64
	// Overflows are the queues that dropped counted packets, the one with most drops first.
	Overflows []Overflow
	// Faults are the faults as they happened, random ones too, in order of their beginning.
	Faults []setup.Fault

	Sent  [event.Messages]int64 // packets made, retransmissions included: the Send events
	Drops [event.Reasons]int64  // copies of packets dropped: the Drop events

	Joins, Leaves int64
	Starts        int64 // how often a sender began to send to a group
	Delivery      Delivery

	Latency          Histogram // an update's sending to its first delivery at another player
	DiscoveryLatency Histogram // the same for discovery messages
	JoinLatency      Histogram // a join until a live source's branch forwards to that LAN; with unicast, until each sending peer or the reflector knows of it
	LeaveLatency     Histogram // a LAN's last leave until its router stops forwarding; with unicast, as for a join
	Staleness        Histogram // the age of the newest update held of each visible player, sampled once a step
	Outages          Histogram // each spell in which a player missed another's updates because of a fault
	UnendedOutages   int64     // those of them that the end of the run cut short

	// Stretch is the mean, over what Latency counts, of the latency over that of the update's first packet
	// on the idle unicast route between the two hosts. It is 0 if nothing was received.
	Stretch float64
	// Stress is the most copies of one update on one backbone link, in one direction.
	Stress int

	Feel
	Play
	Servers []Server // the game servers or the reflectors

	// Regions and AccessClasses split the players, in order of name. Players has
	// each by itself, in the hosts' order, if setup.Config.PerPlayer is set.
	Regions, AccessClasses []Cohort
	Players                []Player

	State  State
	Series []Sample // equal slices of the whole run, warm-up included

	// The rest is zero for a script.
	Age    time.Duration // at time 0; of a steady game, as much as the protocol and the hosts remember
	AgeCut bool          // the game was to be steady, and is only the oldest that fits the budget

	Periods          float64       // update periods measured: steps times messages per step
	PlayerPeriods    int64         // updates made; the divisor for a player's processing
	PlayerTime       time.Duration // summed over players, the measured time that they were logged in
	Player, Provider Load          // totals over all players; over all servers, or all reflectors
	Groups           Groups
	// Census is Zou's counts from positions alone, summed over the measured
	// steps; its Players is the number of player-steps. It uses the run's own
	// tiling, which is one cell for broadcast. It is zero for random groups.
	Census arena.Counts
}

// Side is the value in Feel.Error of one side of the playing area.
const Side = time.Second

// Feel is how a game feels to its players.
type Feel struct {
	Error        Histogram // from where a visible entity is believed to be to where it is, sampled once a step; see Side
	Response     Histogram // a client's input to the snapshot that reflects it
	EventLatency Histogram // a reliable event to its delivery in order
}

// Server is a game server or a reflector, and its part of Outcome.Provider.
type Server struct {
	Name   string
	Router int   // an index into the network's routers
	Inputs int64 // updates that players sent it
	Load   Load
}

// Overflow is a queue that was too full for some packets.
type Overflow struct {
	Router int    // where it is: an index into the network's routers
	Toward int    // the router at the far end of its link, or event.None
	Host   string // the first host of its LAN or line; with neither this nor Toward, it is the queue of control messages
	Drops  int64
}

// Cohort is a set of players, and what they saw as receivers.
type Cohort struct {
	Name             string
	Players          int
	Latency          Histogram     // as Outcome.Latency
	Relevant, Missed int64         // relevant updates delivered, and missed
	Upload, Download int64         // as in Load; 0 for a script
	PlayerTime       time.Duration // as Outcome.PlayerTime
	Feel
}

// Player is a Cohort of one, and where it sits.
type Player struct {
	Cohort
	Router         int    // an index into the network's routers
	Region, Access string // Access is empty on a LAN
}

// Traffic counts transmissions: a packet once for each link or LAN that it crosses.
type Traffic struct{ Packets, Bytes int64 }

// Causes splits bytes by what they were for.
type Causes struct {
	Data, Discovery Fates
	// Of the other four classes, joins and leaves caused what these two leave.
	StandingBytes int64 // what no change of groups caused, and all routing bytes
	StartBytes    int64 // what senders caused by beginning to send to a group
}

// Fates splits bytes by what became of the copies that descend from each transmission.
type Fates struct {
	Useful, Lost, Unheard, Wasted int64
	// These add up to Wasted.
	AfterLeave, Flood, Detour int64
	FirstFlood                int64 // the part of Flood that senders caused by beginning to send to a group
}

// Delivery counts updates at players. Under client-server, each update in a
// snapshot counts as one. In a script, an update is relevant to those who were
// members when it was sent.
type Delivery struct {
	Updates     int64 // made by players
	Received    int64 // first copies handed to a member: Own + Relevant + Superfluous
	Own         int64
	Relevant    int64                // relevant and delivered
	Superfluous int64                // delivered to another player, not relevant
	Duplicates  int64                // further copies
	Missed      [event.Reasons]int64 // relevant and never delivered, by cause (Undiscovered to TableFull)
	Withheld    int64                // not sent to a player on purpose; neither Relevant nor Missed
	Discoveries int64                // discovery messages handed to a member, its own included
}

// State counts multicast entries in routers: (S,G) and (*,G), pruned ones too.
type State struct {
	PeakRouter int64 // the most in any one router
	PeakTotal  int64 // the most in all routers together
	EndTotal   int64 // in all routers at the end
}

// Sample is one slice of time. Bytes and updates fall in the slice in which they began.
type Sample struct {
	Start, Length    time.Duration
	Bytes            [event.Classes]int64
	Relevant, Missed int64   // relevant updates delivered, and missed
	Timed            int64   // deliveries in LatencySum
	LatencySum       float64 // seconds
	Entries          int64   // in all routers at the slice's end

	// The parts of β, as in Outcome.
	Joins, Leaves int64
	Received      int64
	Causes
}

// Load is the work of a set of hosts.
type Load struct {
	Hosts                    int
	Upload, Download         int64   // IP bytes of data, discovery and session packets
	SiteUpload, SiteDownload int64   // the parts of those that passed between a provider's hosts at one router
	Processing               float64 // Bauer's processing units
	// The busiest host's share of the measured time that its CPU, its uplink
	// and its downlink would need. Above 1 it is saturated.
	PeakCPU, PeakUpload, PeakDownload float64
	// Overloaded counts the hosts whose CPU or uplink would need more than all of it, so that their backlog grows.
	Overloaded int
}

// Groups are the parameters of Bauer et al.: as set for random groups, else as measured.
type Groups struct {
	Players     float64 // n: the mean number logged in
	Count       float64 // N: the mean number of groups with members
	Memberships float64 // h
	SwitchRate  float64 // d: joins per membership and period
}
