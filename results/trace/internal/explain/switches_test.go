package explain

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"graftsim/protocols/event"
)

// bobBehindB shows the player's LAN and its router.
const bobBehindB = "1 0 hop bob class=membership on=b/lan1\n2 1 branch b reason=up group=red on=b/lan1\n"

// switchAt is a packet of ann's that comes to b from c at that millisecond, and the Join/Prune that b then sends to a.
// The millisecond is the first id, too.
func switchAt(ms int, group, requests string) string {
	return fmt.Sprintf(`%[1]d %[1]d hop c on=b--c peer=b source=ann group=%[4]s
		%[2]d %[1]d send b cause=%[1]d message=test.lists class=tree %[5]s
		%[3]d %[1]d hop b cause=%[2]d message=test.lists class=tree on=a--b peer=a %[5]s
`, ms, ms+1, ms+2, group, requests)
}

func TestTheSwitchThatIsToldIsTheNearest(t *testing.T) {
	const outcome = "9000 3000 deliver bob source=ann reason=relevant"
	// Within a group, it is the nearest to the time asked about.
	events := bobBehindB + switchAt(100, "red", "joins=early") + switchAt(900, "red", "joins=near") +
		switchAt(2000, "red", "joins=late")
	expect(t, answer(t, events+outcome), "b sent a PIM join of near to a", "!early", "!of late", "never finished")
	// Between groups, it is the nearest to the update.
	expect(t, answer(t, events+switchAt(2500, "blue", "joins=other")+outcome), "PIM join of other", "!of near")
	expect(t, answer(t, events+"9000 3000 deliver bob source=cy reason=relevant"), "!This is the switch")
}

func TestOnlyAJoinSetOffByAPacketAtThePlayersRouterIsASwitch(t *testing.T) {
	const outcome = "9000 3000 deliver bob source=ann reason=relevant"
	const join = "11 100 send b cause=10 message=test.lists class=tree\n"
	const hop = " message=test.lists class=tree on=a--b peer=a\n"
	const packet = "10 100 hop c on=b--c peer=b source=ann\n"
	expect(t, answer(t, bobBehindB+packet+join+"12 100 hop b cause=11"+hop+outcome), "This is the switch of b")
	for _, events := range []string{
		switchAt(100, "red", "prunes=tree"),
		packet + join + "12 100 hop b cause=9" + hop,
		"10 100 hop b on=b--c peer=c source=ann\n" + join + "12 100 hop b cause=11" + hop,
		"10 100 hop b on=b--c peer=c source=ann\n" + join + "12 100 hop c cause=11" + hop,
		"10 100 drop c on=b--c peer=b source=ann\n" + join + "12 100 hop b cause=11" + hop,
	} {
		expect(t, answer(t, bobBehindB+events+outcome), "!This is the switch")
	}
}

func TestASwitchEndsWithTheFirstPacketOverTheJoinsLink(t *testing.T) {
	expect(t, answer(t, bobBehindB+switchAt(900, "red", "joins=tree")+`910 910 hop c on=b--c peer=b source=ann group=red
		920 920 hop b on=a--b peer=a source=ann group=red
		930 930 hop a on=a--b peer=b source=ann group=red took=4
		940 940 hop a on=a--b peer=b source=ann group=red
		950 950 deliver bob source=ann reason=relevant`),
		"The switch took 34 ms. From then on b took these updates from a, and no longer from c.")
}

func TestASwitchOvertakesOnlyLaterUpdatesOfAnEarlierJoinWithinASecond(t *testing.T) {
	sw := &treeSwitch{trigger: step{id: 10, group: 1}, update: 8, steps: []step{{}, {at: time.Second}}}
	for i, c := range []struct {
		reason     event.Reason
		join, made step
		want       bool
	}{
		{event.Joining, step{id: 9, group: 1}, step{id: 11, at: 2*time.Second - 1}, true},
		{event.Joining, step{id: 9, group: 1}, step{id: 11, at: 2 * time.Second}, false},
		{event.Joining, step{id: 9, group: 1}, step{id: 8}, false},
		{event.Joining, step{id: 9}, step{id: 11}, false},
		{event.Joining, step{id: 12, group: 1}, step{id: 11}, false},
		{event.Undiscovered, step{id: 9, group: 1}, step{id: 11}, false},
	} {
		if sw.overtook(&finding{outcome: step{reason: c.reason}, join: &story{join: c.join}, made: c.made}) != c.want {
			t.Errorf("miss %d: overtaken is %v", i, !c.want)
		}
	}
}

func TestBothTreesMayReachTheRouterByOneLink(t *testing.T) {
	expect(t, answer(t, bobBehindB+`10 900 hop a on=a--b peer=b source=ann group=red
		11 900 send b cause=10 message=test.lists class=tree joins=tree
		12 900 hop b cause=11 message=test.lists class=tree on=a--b peer=a joins=tree
		13 930 hop a on=a--b peer=b source=ann group=red
		14 950 deliver bob source=ann reason=relevant`), "Both trees reach b by the same link", "!The switch took")
}

func TestASwitchTakesFromOneArrivalToTheOther(t *testing.T) {
	events := strings.Replace(switchAt(900, "red", "joins=tree"), "group=red", "group=red took=6", 1)
	expect(t, answer(t, bobBehindB+events+`930 930 hop a on=a--b peer=b source=ann group=red took=4
		950 950 deliver bob source=ann reason=relevant`), "The switch took 28 ms.")
}
