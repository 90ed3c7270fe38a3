package hosts

import (
	"errors"
	"time"

	"graftsim/protocols/internal/hosts/session"
	"graftsim/protocols/internal/node"
)

// Machine is a host with its processor, its traffic and its sessions.
//
// A processor serves its work in order of arrival. So a host can decide at once
// what it will do with a packet, and only the results wait for the processor.
type Machine struct {
	Host
	Run    *Run
	Role   Role
	Usage  Usage
	Events Events

	id                 ID
	perUnit, busyUntil time.Duration
	spent              float64
	sessions           *session.Endpoint
	one                [1]*Update
}

// Role is what a machine does with what it is sent.
type Role interface {
	// Receive handles a packet that is no part of a session message.
	Receive(d Delivery)
	// Read handles a whole session message.
	Read(from ID, m Message, why node.Cause)
	// Close enters what is still waiting when the measurements end.
	Close()
}

// Usage is what a machine has done in the measured time.
type Usage struct {
	Upload, Download         int64   // IP bytes
	SiteUpload, SiteDownload int64   // the parts of those within a provider's site
	Units                    float64 // as Bauer et al. count them
	Busy                     float64 // nanoseconds
	Inputs                   int64   // updates that players have sent to it, as a server or reflector
}

// NewMachine returns a host's machine, which has yet to be given its Role.
func NewMachine(h Host, run *Run) *Machine {
	c := run.Config
	m := &Machine{Host: h, Run: run, id: h.ID(), perUnit: c.Architecture.PlayerCPU}
	if m.id >= run.Players() {
		m.perUnit = c.Architecture.ServerCPU
	}
	m.Events.machine = m
	m.sessions = session.NewEndpoint(sessionHost{m}, session.Settings{
		HeaderBytes: c.Game.SessionBytes, PartBytes: run.Room(),
		FirstWait: c.Architecture.SessionRetry, Linger: run.Linger,
	})
	return m
}

// ID is the host's number.
func (m *Machine) ID() ID { return m.id }

// Measuring reports whether what begins now is counted.
func (m *Machine) Measuring() bool { return m.Meter().Measuring() }

// Work charges processing units that take time, and returns when the processor will have done them.
func (m *Machine) Work(units float64, counted bool) time.Duration {
	m.Charge(units, counted)
	return m.Spend(units, counted)
}

// Charge counts processing units, and takes no time.
func (m *Machine) Charge(units float64, counted bool) {
	if counted {
		m.Usage.Units += units
	}
}

// maxBacklog keeps a hopelessly saturated host's times within the clock's range.
const maxBacklog = 365 * 24 * time.Hour

// Spend takes the time of so many units, and returns when the processor will have done them.
func (m *Machine) Spend(units float64, counted bool) time.Duration {
	now := m.Now()
	if m.perUnit == 0 {
		return now
	}
	takes := float64(units * float64(m.perUnit))
	m.spent += takes
	if counted {
		m.Usage.Busy += takes
	}
	backlog := float64(max(m.busyUntil, now)-now) + takes
	if backlog > float64(maxBacklog) {
		m.Fail(errors.New("a host's processor is more than a year behind: " +
			"lower architecture.server_cpu, architecture.player_cpu or the cost factors"))
		return now
	}
	m.busyUntil = now + time.Duration(backlog+0.5)
	return m.busyUntil
}

// Unload has all further work take no time.
func (m *Machine) Unload() { m.perUnit = 0 }

// Spent is the nanoseconds of all the work that the processor has been given.
func (m *Machine) Spent() float64 { return m.spent }

// Done is when the processor will have done all that it has been given.
func (m *Machine) Done() time.Duration { return max(m.Now(), m.busyUntil) }

// Transmit sends a packet when the processor is done, and returns when it leaves.
func (m *Machine) Transmit(p node.Packet, why node.Cause, carried []*Update) time.Duration {
	if p.Counted {
		m.Usage.Upload += int64(p.Bytes)
		if m.sharesSite(p.To) {
			m.Usage.SiteUpload += int64(p.Bytes)
		}
	}
	return m.Send(p, m.busyUntil, why, carried)
}

func (m *Machine) sharesSite(other ID) bool {
	return min(m.id, other) >= m.Run.Players() && m.Run.Routers[other] == m.Run.Routers[m.id]
}

// SendUpdate sends one group's copy of an update to a host or, if that is None, by multicast.
func (m *Machine) SendUpdate(to ID, u *Update, g Group, why node.Cause) {
	f := m.Run.FormOf(u)
	p := node.UDP(f.Message, f.Class, f.Bytes, to, g)
	p.Body, p.Counted = u, u.Counted
	m.Work(f.Send, u.Counted)
	m.one[0] = u
	m.Transmit(p, why, m.one[:])
}

// Arrive takes a packet from the network.
func (m *Machine) Arrive(d Delivery) {
	p := d.Packet()
	if p.Counted && p.Source != m.id { // its own multicast never leaves the machine
		m.Usage.Download += int64(p.Bytes)
		if m.sharesSite(p.Source) {
			m.Usage.SiteDownload += int64(p.Bytes)
		}
	}
	if _, isSession := p.Body.(*session.Message); isSession {
		m.receiveSession(p, d.Cause())
	} else {
		m.Role.Receive(d)
	}
}

// Close ends the measurements. What has no acknowledgement is repeated for Run.Linger more.
func (m *Machine) Close() {
	m.Role.Close()
	m.sessions.Close()
}

// Closed reports whether Close has been called.
func (m *Machine) Closed() bool { return m.sessions.Closed() }

// GivenUp reports whether Run.Linger has passed since then.
func (m *Machine) GivenUp() bool { return m.sessions.GivenUp() }
