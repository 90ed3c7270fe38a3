package igmp

import (
	"slices"
	"testing"
	"time"

	"graftsim/protocols/event"
	"graftsim/protocols/internal/node"
	"graftsim/protocols/internal/nodetest"
	"graftsim/protocols/setup"
)

// joined returns a LAN whose host 1 has long since joined group 7 for some sources.
func joined(t *testing.T, p *Protocol, sources ...node.HostID) (*nodetest.Router, node.HostAgent) {
	net, hosts := startHosts(t, p)
	for _, source := range sources {
		hosts.Change(1, 7, source, true, why)
	}
	net.Advance(time.Minute)
	net.Take()
	return net, hosts
}

func TestV2HostIsAMemberUntilItLeavesItsLastSource(t *testing.T) {
	net, hosts := joined(t, protocol(2), 5)
	hosts.Change(1, 7, 6, true, why)
	hosts.Change(1, 7, 5, false, why)
	net.Expect()
	hosts.Change(1, 7, 6, false, why)
	net.Expect("host1 igmp.leave 32B G7")
}

func TestV2HostThatLeavesWithinTheReportDelaySaysNothing(t *testing.T) {
	net, hosts := startHosts(t, protocol(2, reportDelay))
	hosts.Change(1, 7, anySource, true, why)
	hosts.Change(11, 7, anySource, true, why)
	net.Advance(9 * time.Millisecond)
	hosts.Change(1, 7, anySource, false, why)
	net.Advance(time.Minute)
	nodetest.At(t, net.Expect("host11 igmp.report 32B G7", "host11 igmp.report 32B G7")[:1], 0.01)
}

func TestV2HostIsSuppressedOnlyByAnothersReportWhileItWaits(t *testing.T) {
	net, hosts := joined(t, protocol(2), anySource)
	hosts.Hear(query(node.None, 10*second), why)
	hosts.Hear(packet(event.IGMPReport, 1, 7), why)
	hosts.Hear(packet(event.IGMPLeave, 11, 7), why)
	net.Advance(10 * second)
	net.Expect("host1 igmp.report 32B G7")
	hosts.Hear(packet(event.IGMPReport, 11, 7), why)
	hosts.Change(1, 7, anySource, false, why)
	net.Expect("host1 igmp.leave 32B G7")
}

// RFC 3376 §5.2, rules 4 and 5.
func TestV3HostMergesTheQueriesThatComeBeforeItsAnswer(t *testing.T) {
	for _, c := range []struct {
		first, second []node.HostID
		want          string
	}{
		{[]node.HostID{6, 8}, []node.HostID{5, 6}, "52B IS_IN G7 S5 S6 S8"},
		{[]node.HostID{6}, nil, "56B IS_IN G7 S5 S6 S8 S9"},
		{nil, []node.HostID{6}, "56B IS_IN G7 S5 S6 S8 S9"},
	} {
		net, hosts := joined(t, protocol(3), 5, 6, 8, 9)
		hosts.Hear(query(7, second, c.first...), why)
		hosts.Hear(query(7, time.Hour, c.second...), why)
		net.Advance(second)
		net.Expect("host1 igmp.report " + c.want)
	}
}

// Rule 1.
func TestV3HostLetsAnEarlierGeneralAnswerServeForAGroup(t *testing.T) {
	const general, specific = "host1 igmp.report 40B IS_EX G7", "host1 igmp.report 44B IS_IN G7 S5"
	net, hosts := joined(t, protocol(3), anySource)
	hosts.Hear(query(node.None, time.Microsecond), why)
	hosts.Hear(query(7, time.Hour, 5), why)
	net.Advance(time.Hour)
	net.Expect(general)
	hosts.Hear(query(node.None, time.Hour), why)
	hosts.Hear(query(7, time.Microsecond, 5), why)
	net.Advance(time.Hour)
	if sent := net.Expect(specific, general); sent[0].Group != 7 || sent[1].Group != node.None {
		t.Errorf("the answers are about the groups %d and %d, want 7 and none", sent[0].Group, sent[1].Group)
	}
}

func TestV3HostThatHasLeftAnswersNoQuery(t *testing.T) {
	const left = "host1 igmp.report 40B TO_IN G7"
	net, hosts := joined(t, protocol(3), anySource)
	hosts.Hear(query(7, time.Hour), why)
	hosts.Change(1, 7, anySource, false, why)
	hosts.Hear(query(node.None, time.Microsecond), why)
	net.Advance(time.Hour)
	net.Expect(left, left)
	hosts.Change(1, 7, anySource, true, why)
	if net.Advance(time.Minute); hosts.Leftovers() != 1 {
		t.Errorf("%d groups are kept after a new join, want 1", hosts.Leftovers())
	}
}

func TestV3HostRepeatsOnlyTheLastChangeOfASourceOrOfItsMode(t *testing.T) {
	const allowed, blocked = "host1 igmp.report 44B ALLOW G7 S5", "host1 igmp.report 44B BLOCK G7 S5"
	const all = "host1 igmp.report 40B TO_EX G7"
	net, hosts := startHosts(t, protocol(3))
	hosts.Change(1, 7, 5, true, why)
	hosts.Change(1, 7, 5, false, why)
	net.Advance(time.Minute)
	net.Expect(allowed, blocked, blocked)
	hosts.Change(1, 7, 5, true, why)
	hosts.Change(1, 7, anySource, true, why)
	net.Advance(time.Minute)
	net.Expect(allowed, all, all)
}

func TestV3HostPacksEachGroupOnceAndNamesOneThatIsAlone(t *testing.T) {
	const both = "host1 igmp.report 60B ALLOW G7 S5 S6 ALLOW G8 S5"
	net, hosts := startHosts(t, protocol(3, reportDelay))
	hosts.Change(1, 7, 5, true, why)
	net.Advance(5 * time.Millisecond)
	hosts.Change(1, 7, 6, true, why)
	hosts.Change(1, 8, 5, true, why)
	net.Advance(time.Minute)
	sent := net.Expect(both, both)
	nodetest.At(t, sent[:1], 0.01)
	hosts.Change(1, 7, 5, false, why)
	hosts.Change(1, 7, 9, true, why)
	net.Advance(10 * time.Millisecond)
	one := net.Expect("host1 igmp.report 56B ALLOW G7 S9 BLOCK G7 S5")[0]
	if one.Group != 7 || sent[0].Group != node.None {
		t.Errorf("the reports are about the groups %d and %d, want none and 7", sent[0].Group, one.Group)
	}
}

func smallMTU(c *setup.Config) { c.MTU = 576 }

func manySources(count node.HostID) (sources []node.HostID) {
	for h := range count {
		sources = append(sources, h)
	}
	return sources
}

func sizes(sent []nodetest.Sent) (bytes []uint16) {
	for _, s := range sent {
		bytes = append(bytes, s.Bytes)
	}
	return bytes
}

// 576 bytes hold 40 of headers and 134 sources.
func TestV3HostSplitsAListOfSourcesAtTheMTU(t *testing.T) {
	net, hosts := joined(t, protocol(3, smallMTU), manySources(135)...)
	hosts.Hear(query(7, second), why)
	net.Advance(second)
	if got, want := sizes(net.Take()), []uint16{576, 44}; !slices.Equal(got, want) {
		t.Errorf("the reports have %v bytes, want %v", got, want)
	}
}
