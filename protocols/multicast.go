package protocols

import (
	"fmt"
	"slices"
	"sync"
	"time"

	"graftsim/protocols/event"
	"graftsim/protocols/internal/forwarding"
	"graftsim/protocols/internal/multicast"
	"graftsim/protocols/internal/node"
	"graftsim/protocols/key"
	"graftsim/protocols/router"
	"graftsim/protocols/setup"
)

// Messages lists the kinds of message that a run can send.
func Messages() []event.Message { return event.DeclaredMessages() }

func partsOf(added []router.Protocol) (parts []node.Part) {
	for _, p := range added {
		parts = append(parts, forwarding.Part(p))
	}
	return parts
}

// protocolKey is a key that has an effect under some protocols.
type protocolKey struct {
	key.Any
	users []string
}

func (k *protocolKey) Row() key.Row[key.Values] {
	row := k.Any.Row()
	key.In(key.Multicast)(&row.Rules)
	key.When("multicast.protocol", k.users...)(&row.Rules)
	return row
}

// protocolKeys returns each key once, though several protocols may list it.
func protocolKeys(parts []node.Part) (keys []key.Any) {
	byName := map[string]*protocolKey{}
	for _, part := range parts {
		for _, k := range part.Keys {
			name := k.Row().Name
			if byName[name] == nil {
				byName[name] = &protocolKey{Any: k}
				keys = append(keys, byName[name])
			}
			byName[name].users = append(byName[name].users, string(part.Name))
		}
	}
	return keys
}

// KeysOf returns the keys of another module's protocols.
func KeysOf(added []router.Protocol) []key.Any { return protocolKeys(partsOf(added)) }

// protocolOf returns a run's multicast protocol, which is zero if it has none.
// Without a simulation it cannot be started.
func protocolOf(c *setup.Config, s *simulation) node.Protocol {
	if !c.UsesMulticast() {
		return node.Protocol{}
	}
	run := node.Run{
		Config: c, SourceSpecific: s.sourceSpecific, Edges: s.edges, Fail: s.fail, Describe: s.describeFlow,
		Hosts: func() int { return len(s.hosts) }, Groups: func() int { return s.workload.Groups() },
	}
	for _, part := range append(multicast.Protocols(), partsOf(c.AddedProtocols)...) {
		if part.Name == c.Multicast.Protocol {
			p := part.New(run)
			p.Instant = part.Instant
			return p
		}
	}
	return node.Protocol{Check: func() error {
		return fmt.Errorf("multicast.protocol: there is no %q",
			c.Multicast.Protocol)
	}}
}

// InForce returns a copy of the settings with what the multicast protocol makes of them.
func InForce(c *setup.Config) *setup.Config {
	p, inForce := protocolOf(c, nil), *c
	inForce.Multicast.Instant, inForce.Multicast.SourceSpecific = p.Instant, p.SourceSpecific
	if p.SourceSpecific {
		inForce.IGMP.Version = 3 // version 2 cannot name a source
	}
	if p.Instant || p.UsesMap {
		inForce.Multicast.Routing = setup.Converged
	}
	return &inForce
}

func learnsRoutes(c *setup.Config) bool {
	return c.Multicast.Routing == setup.DistanceVector && InForce(c).Multicast.Routing == setup.DistanceVector
}

func usesAMT(c *setup.Config) bool { return c.UsesMulticast() && c.Multicast.Deployment < 1 }

func (s *simulation) sourceSpecific(g node.Group) bool {
	return s.protocol.SourceSpecific && s.workload.SingleSource(g)
}

func (s *simulation) edges(standby bool) (routers []node.RouterID) {
	if standby {
		routers = slices.Clone(s.net.Standby())
	}
	for h := range node.HostID(s.net.Hosts()) {
		routers = append(routers, s.net.Host(h).Attachment().Router)
	}
	slices.Sort(routers)
	return slices.Compact(routers)
}

func (s *simulation) describeFlow(source node.HostID, g node.Group) string {
	return fmt.Sprintf("the packets of %q for the group %q", s.hosts[source].Name, s.world().Groups[g].Name)
}

// mistake is the first that an added protocol has made. Any thread may note one.
type mistake struct {
	lock   sync.Mutex
	err    error
	at     time.Duration
	router node.RouterID
}

// fail ends the run for a protocol's mistake.
func (s *simulation) fail(r node.RouterID, at time.Duration, err error) {
	m := &s.mistake
	m.lock.Lock()
	defer m.lock.Unlock()
	if m.err == nil || at < m.at || at == m.at && r < m.router {
		m.err, m.at, m.router = err, at, r
	}
	s.net.Abort()
}

// mistaken returns the error for that mistake, or nil.
func (s *simulation) mistaken() error {
	m := &s.mistake
	if m.err == nil {
		return nil
	}
	when := fmt.Sprint("at ", m.at-s.net.Observer.Zero)
	if m.at < s.net.Observer.Zero {
		when = fmt.Sprint(m.at, " into the game's past")
	}
	name := s.config.Network.Routers[m.router].Name
	return fmt.Errorf("the protocol %s, in router %q (number %d) %s: %w", s.config.Multicast.Protocol, name, m.router,
		when, m.err)
}
