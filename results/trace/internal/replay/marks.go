package replay

import (
	"slices"

	"graftsim/protocols/event"
)

// markType is what the page draws for an event.
type markType uint8

const (
	markMove markType = iota
	markAbsent
	markJoin
	markLeave
	markUp
	markDown
	markFault
	markRepair
	// The rest are packets and their fates, which leave no state behind.
	markDrop
	markMiss
	markData
	markRegister
	markReport
	markUnreport
	markQuery
	markPrune
	markGraft
	markAck
	markPIMJoin
	markPIMPrune
	markStop
	markSession
)

// markNames are the script's names for the types.
var markNames = []string{
	"move", "absent", "join", "leave", "up", "down", "fault", "repair", "drop", "miss", "data", "register",
	"report", "unreport", "query", "prune", "graft", "ack", "pimJoin", "pimPrune", "stop", "session",
}

func (t markType) isState() bool { return t <= markRepair }

func (t markType) isPosition() bool { return t <= markAbsent }

// mark is an event as the page holds it.
type mark struct {
	at int64 // microseconds
	// A hop has its microseconds on the way and its packet; a move has X and Y
	// in ten-thousandths; a drop or miss has its reason.
	a, b                               int64
	node, peer, segment, group, source int32
	kind                               markType
}

// appendMarks adds what the page shows of e: nothing, one mark, or one for each
// group and source that a packet names.
func appendMarks(marks []mark, e *event.Event) []mark {
	m := mark{at: e.Time.Microseconds(), node: e.Node, peer: e.Peer, segment: e.Segment, group: e.Group, source: event.None}
	switch e.Kind {
	case event.Move:
		m.kind, m.a, m.b = pick(e.Reason == event.Absent, markAbsent, markMove), int64(e.X*1e4), int64(e.Y*1e4)
	case event.Join, event.Leave:
		m.kind = pick(e.Kind == event.Join, markJoin, markLeave)
	case event.Branch:
		m.kind, m.source = pick(e.Reason == event.Up, markUp, markDown), e.Source
	case event.Fault:
		m.kind = pick(e.Reason == event.Up, markRepair, markFault)
	case event.Drop, event.Miss:
		if e.Class == event.Routing {
			return marks
		}
		m.kind, m.a = pick(e.Kind == event.Drop, markDrop, markMiss), int64(e.Reason)
		if e.Class != event.Membership && e.Class != event.Session {
			m.source = e.Source
		}
	case event.Hop:
		m.a, m.b = max(1, (e.Arrival-e.Time).Microseconds()), int64(e.Packet)
		if e.Peer == event.None {
			m.peer = e.Wire.To // on a LAN, the one host that a unicast packet is for
		}
		return appendHop(marks, m, e)
	default:
		return marks
	}
	return append(marks, m)
}

// treeMarks are the messages that concern one source.
var treeMarks = [event.Messages]markType{
	event.GameUpdate: markData, event.GameInput: markData, event.GameSnapshot: markData, event.GameDiscovery: markData,
	event.DVMRPPrune: markPrune, event.DVMRPGraft: markGraft, event.DVMRPGraftAck: markAck,
	event.PIMRegister: markRegister, event.PIMRegisterStop: markStop,
}

func appendHop(marks []mark, m mark, e *event.Event) []mark {
	switch {
	case treeMarks[e.Message] != 0:
		m.kind, m.source = treeMarks[e.Message], e.Source
	case e.Class == event.Session:
		m.kind = markSession
	case e.Message == event.PIMJoinPrune:
		return appendJoinPrunes(marks, m, e.Wire.Groups)
	case len(e.Wire.Records) > 0:
		for _, r := range e.Wire.Records {
			leaves := r.Type == event.Block || r.Type == event.ToInclude && len(r.Sources) == 0
			m.kind, m.group = pick(leaves, markUnreport, markReport), r.Group
			marks = append(marks, m)
		}
		return marks
	case e.Message == event.IGMPReport || e.Message == event.IGMPLeave:
		m.kind = pick(e.Message == event.IGMPLeave, markUnreport, markReport)
	case e.Message == event.IGMPQuery && e.Group != event.None:
		m.kind = markQuery
	default:
		return marks
	}
	return append(marks, m)
}

func appendJoinPrunes(marks []mark, m mark, groups []event.JoinPrune) []mark {
	for _, g := range groups {
		for i, s := range slices.Concat(g.Joins, g.Prunes) {
			m.kind, m.group, m.source = pick(i < len(g.Joins), markPIMJoin, markPIMPrune), g.Group, s.Host
			marks = append(marks, m)
		}
	}
	return marks
}

func pick(condition bool, yes, no markType) markType {
	if condition {
		return yes
	}
	return no
}
