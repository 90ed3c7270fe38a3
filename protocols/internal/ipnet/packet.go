package ipnet

import (
	"time"

	"graftsim/protocols/event"
)

// Header sizes in bytes.
const (
	UDPOverhead    = 28 // IPv4 and UDP
	TunnelOverhead = 28 // IPv4 and a PIM Register
)

// Motive is why a control packet was sent, which decides whether its bytes are a price of joining and leaving.
type Motive uint8

// The motives.
const (
	Churn    Motive = iota // a join, a leave or a game packet
	Standing               // a periodic timer
	Repair                 // a fault
)

// Context is the motive and the traced cause that an event passes on. Every
// handler that may send sets Network.Context first.
type Context struct {
	Cause  uint64
	Motive Motive
}

// Packet is one packet with all its copies. It is reused once the last has landed.
// It fills two cache lines, and forwarding needs only the first.
type Packet struct {
	hops   []hop
	copies int32
	index  int32

	Source Host  // the sender, or on a tree message the source that it is about
	Group  Group // or None
	Tree   int32 // the Forwarder's own note, 0 at first, to save it a search at each hop
	Body   int32 // the Application's record of what is inside
	Bytes  uint16

	Message event.Message
	Class   event.Class
	Motive  Motive
	Counted bool
	Probe   bool // sent by the checker; no Application sees it

	To       Host   // the destination of a unicast packet between hosts, or None
	toRouter Router // the destination of a packet or a tunnel between routers, or None
	from     int32  // the node that sent it

	Serial   uint32        // a generation id, or the sender's own mark
	Duration time.Duration // a response time, lifetime or holdtime
	SentAt   time.Duration
	Update   uint64 // the traced update that it carries

	id    uint64
	trace *packetTrace // while tracing
	lists *event.Wire
}

// hop is one transmission. Hops form a tree, in which parents come first.
type hop struct {
	parent int32
	port   Port // the port that sent it; for a host's frame, the router's port on that LAN
	bytes  uint16
	account
}

// account is where a hop's bytes are booked. Nested, it leaves a hop the four
// fields that the compiler will keep in registers.
type account struct {
	medium medium
	fate   fate
}

// depth counts a hop's ancestors, up to a limit.
func (p *Packet) depth(hop int32, limit int) int {
	depth := 0
	for hop = p.hops[hop].parent; hop != origin && depth < limit; hop = p.hops[hop].parent {
		depth++
	}
	return depth
}

// Copy is a packet as it has arrived somewhere.
type Copy struct {
	Packet *Packet
	hop    int32
}

// Lists returns the variable part of a control message.
func (p *Packet) Lists() *event.Wire {
	if p.lists == nil {
		p.lists = new(event.Wire)
	}
	return p.lists
}

func (p *Packet) isGame() bool { return p.Class <= event.Discovery }

func (p *Packet) forHosts() bool { return p.isGame() || p.Class == event.Session }

// packetStore keeps multicast packets apart from the rest, or in time every
// small packet would hold on to the hops of a flood.
type packetStore struct {
	all  []*Packet
	free [2][]*Packet
	made uint64
}

func (p *Packet) pool() int {
	if p.isGame() && p.To == None {
		return 1
	}
	return 0
}

func (n *Network) newPacket(pool int, m event.Message, class event.Class, bytes int) *Packet {
	s := &n.packets
	if len(s.free[pool]) == 0 {
		p := &Packet{index: int32(len(s.all))}
		s.all, s.free[pool] = append(s.all, p), append(s.free[pool], p)
	}
	last := len(s.free[pool]) - 1
	p := s.free[pool][last]
	s.free[pool] = s.free[pool][:last]
	s.made++
	p.hops, p.copies, p.id = p.hops[:0], 1, s.made
	p.Source, p.Group, p.To, p.toRouter = None, None, None, None
	p.Tree, p.Body, p.Serial, p.Duration, p.Update = 0, 0, 0, 0, 0
	p.Message, p.Class, p.Bytes, p.Motive = m, class, uint16(bytes), n.Context.Motive
	p.Counted, p.Probe, p.SentAt = n.Measuring(), false, n.Now()
	if w := p.lists; w != nil {
		*w = event.Wire{Sources: w.Sources[:0], Records: w.Records[:0], Routes: w.Routes[:0], Groups: w.Groups[:0]}
	}
	return p
}

// NewControl returns a protocol message of this IP size, which the caller must send.
func (n *Network) NewControl(m event.Message, class event.Class, bytes int) *Packet {
	return n.newPacket(0, m, class, bytes)
}

// NewMulticast returns a UDP packet for a group, which the caller must send.
func (n *Network) NewMulticast(m event.Message, class event.Class, payload int, g Group) *Packet {
	p := n.newPacket(1, m, class, payload+UDPOverhead)
	p.Group = g
	return p
}

// NewUnicast returns a UDP packet for a host, which the caller must send.
func (n *Network) NewUnicast(m event.Message, class event.Class, payload int, to Host) *Packet {
	p := n.newPacket(0, m, class, payload+UDPOverhead)
	p.To = to
	return p
}

func (n *Network) release(p *Packet) {
	if p.copies--; p.copies == 0 {
		n.finish(p)
	}
}

func (n *Network) finish(p *Packet) {
	n.account(p)
	if n.audit != nil {
		n.inspect(p)
	}
	if p.forHosts() && !p.Probe {
		n.Application.Finished(p)
	}
	if p.Counted {
		n.Landed()
	}
	n.packets.free[p.pool()] = append(n.packets.free[p.pool()], p)
}
