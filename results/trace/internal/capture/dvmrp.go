package capture

import (
	"encoding/binary"
	"time"

	"github.com/gopacket/gopacket/layers"

	"graftsim/protocols/event"
)

var dvmrpCodes = [event.Messages]uint8{
	event.DVMRPProbe: 1, event.DVMRPReport: 2, event.DVMRPPrune: 7, event.DVMRPGraft: 8, event.DVMRPGraftAck: 9,
}

// dvmrp follows draft-ietf-idmr-dvmrp-v3-11 §3. On a point-to-point link every message is multicast (§3.7).
func (c *encoder) dvmrp(e *event.Event) error {
	const igmpType, minorVersion, majorVersion, capabilities = 0x13, 0xff, 3, 0x0e
	w := e.Wire
	b := []byte{igmpType, dvmrpCodes[e.Message], 0, 0, 0, 0, minorVersion, majorVersion}
	switch e.Message {
	case event.DVMRPProbe:
		b[5] = capabilities
		b = binary.BigEndian.AppendUint32(b, w.Generation)
		if w.Heard {
			b = c.nodes[e.Peer].appendTo(b)
		}
	case event.DVMRPReport:
		b = c.appendRoutes(b, w.Routes)
	default:
		b = c.group(e.Group).appendTo(c.nodes[e.Source].appendTo(b))
		if e.Message == event.DVMRPPrune {
			b = binary.BigEndian.AppendUint32(b, uint32(w.Duration/time.Second))
		}
	}
	return c.prepend(checksummed(b), localHeader(e, layers.IPProtocolIGMP, c.nodes[w.From], allDVMRP))
}

// appendRoutes adds one block of /24 networks (§3.4.10).
func (c *encoder) appendRoutes(b []byte, routes []event.Route) []byte {
	const lastInBlock = 0x80
	b = append(b, 0xff, 0xff, 0) // the mask, less its first byte
	for _, r := range routes {
		b = (c.network(r) | address(r.Metric)).appendTo(b)
	}
	if len(routes) > 0 {
		b[len(b)-1] |= lastInBlock
	}
	return b
}
