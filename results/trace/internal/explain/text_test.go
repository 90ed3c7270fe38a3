package explain

import (
	"strings"
	"testing"
	"time"

	"graftsim/protocols/event"
)

// answer is what bob is told who asks about the time 1 s, after events written as in the transcripts.
func answer(t *testing.T, events string) string {
	t.Helper()
	names := triangle()
	x := New(names, Question{Player: 5, At: time.Second, Late: 100 * time.Millisecond})
	for line := range strings.Lines(strings.TrimSpace(events)) {
		x.Record(parse(t, names, line))
	}
	return x.Text()
}

// expect checks that a text has each phrase, or lacks it if it begins with "!".
func expect(t *testing.T, text string, phrases ...string) {
	t.Helper()
	for _, p := range phrases {
		if phrase, absent := strings.CutPrefix(p, "!"); strings.Contains(text, phrase) == absent {
			t.Errorf("want %q of\n%s", p, text)
		}
	}
}

func TestAHopTakesUntilItsArrivalAndADeliveryItsLatency(t *testing.T) {
	for kind, want := range map[event.Kind]time.Duration{event.Hop: 20, event.Deliver: 7} {
		if got := stepOf(&event.Event{Kind: kind, Time: 50, Arrival: 70, Latency: 7}).took; got != want {
			t.Errorf("a %v took %v, want %v", kind, got, want)
		}
	}
}

func TestAJoinCountsEachNewLinkOnce(t *testing.T) {
	expect(t, answer(t, `
		1 900 join bob group=red
		2 901 hop b cause=1 message=test.graft class=tree group=red on=b--c peer=c took=10
		3 911 branch c cause=2 reason=up group=red on=b--c peer=b
		4 921 branch a cause=3 reason=up group=red on=a--c peer=c
		5 921 branch a cause=3 reason=down group=red on=a--b peer=b
		6 931 branch c cause=2 reason=up group=red source=ann on=b--c peer=b
		7 950 deliver bob source=ann group=red reason=superfluous
		8 960 deliver bob source=cy group=red reason=superfluous`),
		"This is the join of bob nearest to 1 s.", "The first update from ann reached bob, 50 ms after the join.",
		"The join added 2 links to the tree that carries updates from ann, each with a graft.",
		"a stopped forwarding red to b.", "!No other player's", "!only those were followed")
}

func TestTheNearestJoinIsToldAndTheEarlierOfEquals(t *testing.T) {
	expect(t, answer(t, `
		1 100 join bob group=red
		2 900 join bob group=blue
		3 900 hop b cause=2 message=test.graft class=tree group=blue on=b--c peer=c took=10
		4 950 leave bob group=blue
		5 960 deliver bob source=ann group=blue reason=superfluous
		6 1100 join bob group=red`),
		"bob joined group blue.", "!joined group red",
		"No other player's update came through that group", "!The join added")
}

func TestAMissIsTiedToItsOwnJoinOrElseTheGroupsLatest(t *testing.T) {
	const joins = "1 100 join bob group=red\n2 200 join bob group=red\n3 900 update ann\n"
	const miss = "4 950 miss bob update=3 source=ann reason=joining "
	expect(t, answer(t, joins+miss+"cause=1 group=red"), "0.100000 s", "!0.200000 s", "!chain is missing")
	expect(t, answer(t, joins+miss+"group=red"), "!0.100000 s", "0.200000 s", "!chain is missing")
	expect(t, answer(t, joins+miss+"group=blue"), "!joined", "chain is missing")
}

func TestAMissIsTiedToTheLeaveOfItsGroupOrElseTheLatest(t *testing.T) {
	const miss = "3 950 miss bob source=ann group=red reason=left"
	expect(t, answer(t, "1 100 leave bob group=red\n2 200 leave bob group=blue\n"+miss), "left group red", "!blue")
	expect(t, answer(t, "2 200 leave bob group=blue\n"+miss), "left group blue")
}

func TestAnOutageIsBlamedOnTheLatestFailureAtTheDrop(t *testing.T) {
	const lost = `3 700 fault c reason=down
		4 990 update ann
		5 990 send ann cause=4 message=game.input source=ann
		6 991 drop a cause=5 message=game.input reason=outage `
	const miss = "\n7 991 miss bob cause=6 update=4 source=ann reason=outage"
	const faults = "1 500 fault a reason=down\n2 600 fault b reason=down\n"
	expect(t, answer(t, faults+lost+miss),
		"Router a went down.", "ann sent its input.", "dropped at a because", "!No single drop")
	expect(t, answer(t, faults+lost+"on=a--b peer=b"+miss), "Router b went down.", "!Router a")
	expect(t, answer(t, "1 500 fault a reason=down\n2 600 fault a reason=up\n"+lost+miss), "Router a went down.")
	expect(t, answer(t, lost+miss), "Router c went down.")
}

func TestTheNextUpdateIsTheFirstNewerOneFromTheSamePlayer(t *testing.T) {
	expect(t, answer(t, `
		2 900 update ann
		5 950 miss bob update=2 source=ann reason=link_loss
		6 960 deliver bob update=2 source=ann reason=superfluous
		7 970 deliver bob update=3 source=cy reason=superfluous
		8 980 deliver bob update=4 source=ann reason=superfluous
		9 990 deliver bob update=5 source=ann reason=superfluous`),
		"+80.000 ms  The next update from ann reached bob.", "!No later update")
}

func TestTimeOffTheLinksIsToldOnlyIfThereIsSomeAndTheStartIsKnown(t *testing.T) {
	const path = "2 900 hop ann cause=1 on=a/lan1 source=ann took=5\n" +
		"3 905 deliver bob cause=2 update=1 source=ann reason=relevant "
	expect(t, answer(t, "1 900 update ann\n"+path+"took=5"), "Its 1 hop took 5 ms", "!The other")
	expect(t, answer(t, path+"took=9"), "Its 1 hop took 5 ms", "!The other", "chain is missing")
	expect(t, answer(t, "1 900 deliver bob source=ann reason=relevant"), "!queues included")
}

func TestAnUpdateIsLateOnlyBeyondTheBound(t *testing.T) {
	const inTime = "1 900 deliver bob source=ann reason=relevant took=100\n"
	expect(t, answer(t, inTime), "bob missed no update, and none took over 100 ms", "1 received, 0 of them late")
	expect(t, answer(t, inTime+"2 5000 deliver bob source=cy reason=relevant took=101"),
		"At 5 s an update from cy reached bob after 101 ms.", "2 received, 1 of them late")
}

func TestAJoinIsToldOnlyUpToItsFirstUpdate(t *testing.T) {
	expect(t, answer(t, `
		1 900 join bob group=red
		2 910 branch b cause=1 reason=up group=red on=b/lan1
		3 920 deliver bob source=ann group=red reason=superfluous
		4 930 branch a cause=2 reason=up group=red on=a--c peer=c`),
		"b started forwarding red onto b/lan1.", "!a started")
}

func TestOnlyAGraftServesTheOtherHostsOfItsSourcesLAN(t *testing.T) {
	join := func(message, source string) string {
		return answer(t, "1 900 join bob group=red\n"+
			"2 901 hop b cause=1 class=tree group=red on=a--b peer=a message="+message+" source="+source+
			"\n3 950 deliver bob source=ann group=red reason=superfluous")
	}
	expect(t, join("test.graft", "amy"), "b sent a graft to a")
	expect(t, join("test.graft", "cy"), "!b sent")
	expect(t, join("test.lists", "amy"), "!b sent")
	expect(t, join("test.lists", "ann"), "b sent a Join/Prune to a")
}

func TestAJoinExplainsAnUndiscoveredMissOnlyIfItCameAfterTheUpdate(t *testing.T) {
	const miss = "5 900 update ann\n6 910 miss bob update=5 source=ann reason=undiscovered\n"
	const next = "9 990 deliver bob update=8 source=ann group=red reason=superfluous"
	expect(t, answer(t, miss+"7 920 join bob group=red\n"+next), "70 ms after the join")
	expect(t, answer(t, "1 100 join bob group=red\n"+miss+next), "!join.", "The next update")
	expect(t, answer(t, strings.Replace(miss, "undiscovered", "link_loss", 1)+"7 920 join bob group=red\n"+next),
		"!join")
}

func TestAJoinOfTooManyEventsSaysSo(t *testing.T) {
	var b strings.Builder
	New(triangle(), Question{}).concludeJoin(&b, &story{cut: true}, 3)
	expect(t, b.String(), "more than 65536 events")
}

func TestTheSentencesOfSteps(t *testing.T) {
	names := triangle()
	for line, want := range map[string]string{
		"send b message=test.lists peer=a joins=x prunes=y": "b sent a PIM join of x and prune of y to a.",
		"send b message=test.lists class=tree prunes=y":     "b sent a PIM prune of y.",
		"send b message=test.graft class=tree group=red":    "b sent a graft for group red.",
		"send ann message=game.update group=red":            "ann sent the update to group red.",
		"hop b on=b/lan1 peer=bob took=2":                   "b passed the packet onto b/lan1, which took 2 ms.",
		"fault a on=a--b reason=up":                         "Link a--b came back.",
		"drop a message=test.graft on=a--b reason=link_loss": "The packet with a graft was dropped on a--b " +
			"because of random loss.",
	} {
		e, requests := parse(t, names, "1 0 "+line)
		s := stepOf(e)
		if requests.Prunes != "" {
			s.requests = &requests
		}
		if got := New(names, Question{}).sentence(s); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
