package bier

import (
	"testing"
	"time"

	"graftsim/protocols/event"
	"graftsim/protocols/internal/node"
	"graftsim/protocols/internal/nodetest"
)

func hearAnnouncement(net *nodetest.Router, from int32, t event.RecordType, g int32) {
	wire := &event.Wire{From: from, Records: []event.Record{{Type: t, Group: g}}}
	net.Forwarder.Receive(&node.Packet{Message: announcementMessage, Wire: wire}, node.None, why)
}

func TestMembersAreToldOnlyToTheRoutersThatSend(t *testing.T) {
	net := newRouterTelling(t, Sources)
	net.Listen(lan, 7, node.AnySource, true, why)
	net.Advance(time.Second)
	hearAnnouncement(net, 6, event.IsExclude, 9)
	net.Expect()
	hearAnnouncement(net, 5, event.IsExclude, 7)
	net.Expect("port0[5] bier.report 60B IS_EX G7")
	hearAnnouncement(net, 8, event.IsExclude, 7)
	net.Take()
	hearAnnouncement(net, 5, event.Block, 7)
	net.Listen(lan, 7, node.AnySource, false, why)
	net.Listen(lan, 9, node.AnySource, true, why)
	net.Expect("port1[8] bier.report 60B TO_IN G7", "port0[6] bier.report 60B TO_EX G9")
}

func TestASourceThatIsNotAnnouncedAgainIsForgotten(t *testing.T) {
	net := newRouterTelling(t, Sources)
	hearAnnouncement(net, 5, event.IsExclude, 7)
	net.Advance(259 * time.Second)
	if net.Entries != 1 {
		t.Errorf("%d entries within the lifetime", net.Entries)
	}
	net.Advance(126 * time.Second)
	net.Listen(lan, 7, node.AnySource, true, why)
	net.Expect()
}

func TestARouterAnnouncesAGroupWhileItSendsAndThenWithdrawsIt(t *testing.T) {
	net := newRouterTelling(t, Sources)
	announced := toAllEdges("bier.announcement 60B IS_EX G7")
	hear(net, 6, event.ToExclude) // unasked
	net.ExpectData(1, 7, lan, "")
	net.Expect(announced...)
	net.Advance(time.Second)
	net.Expect(announced...)
	hear(net, 5, event.IsExclude)
	for range 125 {
		net.ExpectData(1, 7, lan, "0[5]")
		net.Advance(time.Second)
	}
	net.Expect(announced...)
	net.Advance(250 * time.Second)
	net.Expect(append(announced, toAllEdges("bier.announcement 60B BLOCK G7")...)...)
	if net.Entries != 0 || net.Forwarder.Leftovers() != 0 {
		t.Errorf("%d entries and %d records are left", net.Entries, net.Forwarder.Leftovers())
	}
}

func TestAWithdrawnSourceLeavesNoEntryAndGetsNoAnswer(t *testing.T) {
	net := newRouterTelling(t, Sources)
	hearAnnouncement(net, 5, event.IsExclude, 7)
	if hearAnnouncement(net, 5, event.Block, 7); net.Entries != 0 || net.Forwarder.Leftovers() != 0 {
		t.Errorf("%d entries and %d records are left", net.Entries, net.Forwarder.Leftovers())
	}
	net.Listen(lan, 7, node.AnySource, true, why)
	hearAnnouncement(net, 5, event.Block, 7)
	net.Advance(time.Hour)
	net.Expect()
}

func TestGroupsWithTheSameSourcesShareAReport(t *testing.T) {
	net := newRouterTelling(t, Sources)
	for i, from := range []int32{5, 5, 8} {
		hearAnnouncement(net, from, event.IsExclude, int32(7+i))
		net.Listen(lan, node.Group(7+i), node.AnySource, true, why)
	}
	net.Expect("port0[5] bier.report 68B TO_EX G7 TO_EX G8", "port1[8] bier.report 60B TO_EX G9")
}

func TestASourceThatResumesHasForgottenItsMembers(t *testing.T) {
	net := newRouterTelling(t, Sources)
	net.Listen(lan, 7, node.AnySource, true, why) // which keeps the group
	net.ExpectData(1, 7, lan, "")
	hear(net, 5, event.IsExclude)
	net.ExpectData(1, 7, lan, "0[5]")
	net.Advance(250 * time.Second)
	net.ExpectData(1, 7, lan, "")
}
