package igmp

import (
	"slices"
	"testing"
	"time"

	"graftsim/protocols/event"
	"graftsim/protocols/internal/node"
	"graftsim/protocols/internal/nodetest"
	"graftsim/protocols/setup"
	"graftsim/protocols/setup/setuptest"
)

// The times are the defaults of §8 in RFC 2236 and RFC 3376, and the sizes follow from their formats.

const (
	second    = time.Second
	lan       = nodetest.FirstLAN
	anySource = node.AnySource
)

var (
	why      node.Cause
	everyone = node.Listener{Port: lan, Source: anySource}
)

func protocol(version int, changes ...func(*setup.Config)) *Protocol {
	c := setuptest.Plain()
	c.IGMP.Version = version
	for _, change := range changes {
		change(&c)
	}
	return New(&c)
}

func packet(m event.Message, from node.HostID, g node.Group) *node.Packet {
	return &node.Packet{Message: m, Class: event.Membership, Source: from, Group: g}
}

func numbers(hosts []node.HostID) (nodes []int32) {
	for _, h := range hosts {
		nodes = append(nodes, nodetest.Numbering.Node(h))
	}
	return nodes
}

func query(g node.Group, within time.Duration, sources ...node.HostID) *node.Packet {
	p := packet(event.IGMPQuery, node.None, g)
	p.Duration, p.Wire = within, &event.Wire{Sources: numbers(sources)}
	return p
}

func report(from node.HostID, t event.RecordType, sources ...node.HostID) *node.Packet {
	p := packet(event.IGMPReport, from, 7)
	p.Wire = &event.Wire{Records: []event.Record{{Type: t, Group: 7, Sources: numbers(sources)}}}
	return p
}

func startHosts(t *testing.T, p *Protocol) (*nodetest.Router, node.HostAgent) {
	net := nodetest.NewRouter(t)
	return net, p.StartHosts(nodetest.LAN{Router: net})
}

// startQuerier returns a router that has just sent its first queries.
func startQuerier(t *testing.T, p *Protocol) (*nodetest.Router, node.Agent) {
	net := nodetest.NewRouter(t)
	agent := p.StartRouter(net)
	net.Advance(0)
	net.Take()
	return net, agent
}

func TestV2HostReportsTwiceAndLeavesOnce(t *testing.T) {
	net, hosts := startHosts(t, protocol(2))
	hosts.Change(1, 7, anySource, true, why)
	net.Advance(time.Hour)
	sent := net.Expect("host1 igmp.report 32B G7", "host1 igmp.report 32B G7")
	nodetest.At(t, sent[:1], 0)
	nodetest.Between(t, "the repeat", sent[1].At, 1, 10*second)
	hosts.Change(1, 7, anySource, false, why)
	hosts.Hear(query(node.None, 10*second), why)
	net.Advance(time.Hour)
	if net.Expect("host1 igmp.leave 32B G7"); hosts.Leftovers() != 0 {
		t.Error("the group is left over")
	}
}

func TestV2HostThatWasSuppressedSendsNoLeave(t *testing.T) {
	net, hosts := startHosts(t, protocol(2))
	hosts.Change(1, 7, anySource, true, why)
	net.Advance(time.Minute)
	net.Take()
	hosts.Hear(query(node.None, 10*second), why)
	hosts.Hear(packet(event.IGMPReport, 11, 7), why)
	net.Advance(time.Hour)
	hosts.Change(1, 7, anySource, false, why)
	net.Expect()
}

func TestV2HostAnswersWithinTheShortestTimeAsked(t *testing.T) {
	net, hosts := startHosts(t, protocol(2))
	hosts.Change(1, 7, anySource, true, why)
	net.Advance(time.Minute)
	net.Take()
	for range 20 {
		asked := net.Now()
		hosts.Hear(query(8, time.Millisecond), why) // another group
		hosts.Hear(query(node.None, 25*second), why)
		hosts.Hear(query(7, second), why)
		hosts.Hear(query(node.None, 25*second), why)
		net.Advance(time.Minute)
		nodetest.Between(t, "the answer", net.Expect("host1 igmp.report 32B G7")[0].At-asked, 1, second)
	}
}

func TestQuerierStartsUpAndThenQueriesEvery125Seconds(t *testing.T) {
	for version, text := range map[int]string{2: " igmp.query 32B", 3: " igmp.query 36B"} {
		net := nodetest.NewRouter(t)
		protocol(version).StartRouter(net)
		net.Advance(31250 * time.Millisecond)
		sent := net.Expect(slices.Repeat([]string{"port3" + text, "port4" + text}, 2)...)
		nodetest.At(t, sent, 0, 0, 31.25, 31.25)
		if sent[3].Duration != 10*second || sent[3].Motive != node.Periodic {
			t.Errorf("version %d: the last query is %+v", version, sent[3])
		}
		expectOutOfStep(t, net)
	}
}

func TestTheQueriersOfAGameWithAPastHaveLongStartedUp(t *testing.T) {
	c, net := setuptest.Default(), nodetest.NewRouter(t)
	c.Age = time.Hour
	New(&c).StartRouter(net)
	net.Expect()
	expectOutOfStep(t, net)
}

// expectOutOfStep holds each of the two queriers to a period of 125 s, and to a phase of its own.
func expectOutOfStep(t *testing.T, net *nodetest.Router) {
	t.Helper()
	net.Advance(250 * second)
	sent := net.Take()
	if len(sent) != 4 || sent[0].At == sent[1].At || sent[2].At-sent[0].At != 125*second || sent[3].At-sent[1].At != 125*second {
		t.Errorf("the queries are %+v", sent)
	}
}

func TestSilentMembershipEndsAfter260Seconds(t *testing.T) {
	for _, version := range []int{2, 3} {
		net, router := startQuerier(t, protocol(version))
		router.Receive(report(1, event.IsExclude), lan, why)
		net.Advance(100 * second)
		router.Receive(report(1, event.IsExclude), lan, why)
		net.Advance(260*second - 1)
		net.ExpectListeners(7, everyone)
		net.Advance(1)
		if net.ExpectListeners(7); router.Leftovers() != 0 {
			t.Error("the group is left over")
		}
	}
}

func TestV2RouterChecksALeaveTwice(t *testing.T) {
	net, router := startQuerier(t, protocol(2))
	leave := packet(event.IGMPLeave, 1, 7)
	router.Receive(leave, lan, why) // of a group that it does not know
	router.Receive(packet(event.IGMPReport, 1, 7), lan, why)
	router.Receive(leave, lan, why)
	net.Advance(second / 2)
	router.Receive(leave, lan, why) // while it is checking
	net.Advance(3*second/2 - 1)
	net.ExpectListeners(7, everyone)
	net.Advance(1)
	net.ExpectListeners(7)
	nodetest.At(t, net.Expect("port3 igmp.query 32B G7", "port3 igmp.query 32B G7"), 0, 1)
}

func TestAnAnswerEndsTheCheck(t *testing.T) {
	for version, want := range map[int][]string{
		2: {"port3 igmp.query 32B G7"},
		3: {"port3 igmp.query 36B G7", "port3 igmp.query 36B G7 suppress"}, // RFC 3376 §6.6.3.1
	} {
		net, router := startQuerier(t, protocol(version))
		router.Receive(report(1, event.ToExclude), lan, why)
		router.Receive(map[int]*node.Packet{2: packet(event.IGMPLeave, 1, 7), 3: report(1, event.ToInclude)}[version], lan, why)
		net.Advance(second / 2)
		router.Receive(report(11, event.IsExclude), lan, why)
		net.Advance(20 * second)
		net.Expect(want...)
		net.ExpectListeners(7, everyone)
	}
}

func TestV3RouterChecksOnlyTheBlockedSource(t *testing.T) {
	net, router := startQuerier(t, protocol(3))
	router.Receive(report(1, event.Allow, 5, 6), lan, why)
	router.Receive(report(1, event.Block, 5), lan, why)
	net.Advance(2*second - 1)
	net.ExpectListeners(7, node.Listener{Port: lan, Source: 5}, node.Listener{Port: lan, Source: 6})
	net.Advance(1)
	net.ExpectListeners(7, node.Listener{Port: lan, Source: 6})
	nodetest.At(t, net.Expect("port3 igmp.query 40B G7 S5", "port3 igmp.query 40B G7 S5"), 0, 1)
}

func TestFastLeaveWaitsOnlyForTheLastHost(t *testing.T) {
	net, router := startQuerier(t, protocol(3, func(c *setup.Config) { c.IGMP.FastLeave = true }))
	router.Receive(report(1, event.ToExclude), lan, why)
	router.Receive(report(11, event.ToExclude), lan, why)
	router.Receive(report(1, event.ToInclude), lan, why)
	net.Advance(10 * second)
	net.ExpectListeners(7, everyone)
	router.Receive(report(11, event.ToInclude), lan, why)
	net.ExpectListeners(7)
	net.Expect()
}

func TestARestartedRouterHasForgottenItsMembersAndAsksAtOnce(t *testing.T) {
	net, router := startQuerier(t, protocol(2))
	router.Receive(packet(event.IGMPReport, 1, 7), lan, why)
	router.PowerChanged(false, why)
	net.ExpectListeners(7)
	net.Advance(time.Hour)
	router.PowerChanged(true, why)
	nodetest.At(t, net.Expect("port3 igmp.query 32B", "port4 igmp.query 32B"), 3600, 3600)
}

func TestV3HostSendsEachChangeTwice(t *testing.T) {
	net, hosts := startHosts(t, protocol(3))
	for _, step := range []struct { // the table of RFC 3376 §5.1
		source node.HostID
		on     bool
		want   string
	}{
		{5, true, "44B ALLOW G7 S5"},
		{anySource, true, "40B TO_EX G7"},
		{6, true, ""}, // any source includes it
		{anySource, false, "48B TO_IN G7 S5 S6"},
		{5, false, "44B BLOCK G7 S5"},
		{6, false, "44B BLOCK G7 S6"},
	} {
		began := net.Now()
		hosts.Change(1, 7, step.source, step.on, why)
		if net.Advance(time.Minute); step.want == "" {
			net.Expect()
			continue
		}
		sent := net.Expect("host1 igmp.report "+step.want, "host1 igmp.report "+step.want)
		nodetest.At(t, sent[:1], began.Seconds())
		nodetest.Between(t, "the repeat", sent[1].At-began, 1, second)
	}
	if hosts.Leftovers() != 0 {
		t.Error("the group is left over")
	}
}

func TestV3HostMergesAChangeWithTheOneBeingRepeated(t *testing.T) {
	net, hosts := startHosts(t, protocol(3))
	hosts.Change(1, 7, 5, true, why)
	hosts.Change(1, 7, 6, true, why)
	net.Advance(time.Hour)
	net.Expect("host1 igmp.report 44B ALLOW G7 S5", "host1 igmp.report 48B ALLOW G7 S5 S6", "host1 igmp.report 44B ALLOW G7 S6")
}

func TestV3HostAnswersWithWhatWasAskedAndIsNeverSuppressed(t *testing.T) {
	net, hosts := startHosts(t, protocol(3))
	hosts.Change(1, 7, 5, true, why)
	hosts.Change(1, 7, 6, true, why)
	net.Advance(time.Minute)
	net.Take()
	ask := func(q *node.Packet, want ...string) {
		t.Helper()
		hosts.Hear(q, why)
		hosts.Hear(report(11, event.IsInclude, 5, 6), why)
		net.Advance(q.Duration)
		net.Expect(want...)
	}
	ask(query(node.None, 10*second), "host1 igmp.report 48B IS_IN G7 S5 S6")
	ask(query(7, second), "host1 igmp.report 48B IS_IN G7 S5 S6")
	ask(query(7, second, 6, 9), "host1 igmp.report 44B IS_IN G7 S6")
	ask(query(7, second, 9))
	ask(query(8, second))
}

func TestV3ReportsAreSplitAtTheMTU(t *testing.T) {
	net, hosts := startHosts(t, protocol(3, func(c *setup.Config) { c.MTU = 576 }))
	for g := range node.Group(100) {
		hosts.Change(1, g, anySource, true, why)
	}
	net.Advance(time.Minute)
	net.Take()
	hosts.Hear(query(node.None, second), why)
	net.Advance(second)
	// 576 bytes hold 32 of headers and 68 records of 8.
	if sent := net.Take(); len(sent) != 2 || sent[0].Bytes != 576 || sent[1].Bytes != 32+8*32 {
		t.Errorf("sent %v", sent)
	}
}

func TestV3HostReportsTheChangesOfOneMomentTogether(t *testing.T) {
	net, hosts := startHosts(t, protocol(3, func(c *setup.Config) { c.IGMP.ReportDelay = 10 * time.Millisecond }))
	hosts.Change(1, 7, anySource, true, why)
	hosts.Change(1, 8, anySource, true, why)
	net.Advance(time.Minute)
	const both = "host1 igmp.report 48B TO_EX G7 TO_EX G8"
	nodetest.At(t, net.Expect(both, both)[:1], 0.01)
}
