package ipnet

import "graftsim/engine"

// crowdedBatch is how many arrivals at about one time show that a run has outgrown the processor's cache.
const crowdedBatch = 8

// preview reads what the coming arrivals need: first all their packets, and then what those point to.
func (n *Network) preview(arrivals []engine.Event) (read uint64) {
	for i := range arrivals {
		read += uint64(n.packets.all[arrivals[i].A].Tree)
	}
	if len(arrivals) < crowdedBatch {
		return read
	}
	for i := range arrivals {
		p, o := n.packets.all[arrivals[i].A], &n.ports[arrivals[i].C]
		switch {
		case !p.isGame() || p.To != None:
		case o.medium == onLink:
			read += n.Forwarder.Preview(p, o.peer)
		default:
			if members := n.groups[p.Group].on(o.lan); len(members) > 0 {
				read += uint64(members[0].Host)
			}
		}
	}
	return read
}
