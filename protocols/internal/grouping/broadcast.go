package grouping

import "graftsim/protocols/internal/ipnet"

// broadcast puts everybody in one group.
type broadcast struct{ *Table }

func newBroadcast(t *Table) Strategy { return broadcast{t} }

func (broadcast) Groups() int { return 1 }

func (broadcast) Label(Group) Label { return Label{Cell: ipnet.None, Owner: ipnet.None} }

func (b broadcast) Move(p Player) { b.Members.Want(p, 0) }

func (broadcast) Destinations(_ Player, _ bool, into []Group) []Group { return append(into, 0) }
