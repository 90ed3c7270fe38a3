package connection

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"graftsim/protocols/internal/node"
	"graftsim/protocols/internal/nodetest"
)

const (
	ms     = time.Millisecond
	period = 50 * ms
	lost   = time.Duration(-1)
)

type numbered int

func (numbered) IsMessage() {}

// end writes once a period: a state of its own size, then its messages.
type end struct {
	*nodetest.Clock
	conn     Conn[int]
	settings Settings
	other    *end
	path     func(serial int32) time.Duration // a packet's delay, or lost
	states   []int                            // the sizes of those that it would send in each period

	sizes       []int
	acked, lost []int32
	got         []numbered
	gotAt       []time.Duration
}

func (e *end) Acked(p *Packet[int]) { e.acked = append(e.acked, p.Serial) }
func (e *end) Lost(p *Packet[int])  { e.lost = append(e.lost, p.Serial) }
func (e *end) Deliver(m Message) {
	e.got, e.gotAt = append(e.got, m.(numbered)), append(e.gotAt, e.Now())
}

func (e *end) Transmit(p *Packet[int]) time.Duration {
	e.sizes = append(e.sizes, p.Bytes)
	if delay := e.path(p.Serial); delay != lost {
		node.After(e, delay, node.Cause{}, func(node.Cause) { e.other.conn.Receive(&p.Header) })
	}
	return e.Now()
}

func (e *end) write(node.Cause) {
	e.conn.Begin(true)
	next := e.conn.NextMessage()
	if next == 0 && len(e.states) > 0 {
		next = e.states[0]
	}
	if e.conn.Open(0, next) == nil {
		return
	}
	e.conn.AddMessages()
	for _, bytes := range e.states {
		if e.conn.Add(bytes) == nil {
			break
		}
	}
	e.conn.End()
}

// connect returns two ends with headers of 40 bytes and packets of up to 540.
// a writes at 50 ms, 100 ms and so on, and b 25 ms later.
func connect(oneWay time.Duration) (a, b *end) {
	clock := new(nodetest.Clock)
	a, b = &end{Clock: clock}, &end{Clock: clock}
	a.other, b.other = b, a
	for i, e := range []*end{a, b} {
		e.settings = Settings{HeaderBytes: 40, MTU: 540, PieceBytes: 500, PeerPeriod: period, FirstWait: time.Second}
		e.path = func(int32) time.Duration { return oneWay }
		e.conn.Start(&e.settings, e)
		node.Every(clock, period+time.Duration(i)*period/2, period, e.write)
	}
	return a, b
}

func losing(oneWay time.Duration, serials ...int32) func(int32) time.Duration {
	return func(serial int32) time.Duration {
		if slices.Contains(serials, serial) {
			return lost
		}
		return oneWay
	}
}

func sum(sizes []int) (total int) {
	for _, size := range sizes {
		total += size
	}
	return total
}

func TestMessagesAndAcksTakeNoPacketsOfTheirOwn(t *testing.T) {
	a, b := connect(5 * ms)
	a.states = []int{100}
	confirmed := 0
	for n := range numbered(3) {
		a.conn.Post(n, 12, func() { confirmed++ })
	}
	a.Advance(79 * ms)
	if confirmed != 0 || !a.conn.Busy() {
		t.Errorf("%d messages are confirmed before the answer has come", confirmed)
	}
	a.Advance(71 * ms)
	if !slices.Equal(a.sizes, []int{176, 140, 140}) || !slices.Equal(b.sizes, []int{40, 40}) {
		t.Errorf("a sent %v and b %v", a.sizes, b.sizes)
	}
	if !slices.Equal(b.got, []numbered{0, 1, 2}) || confirmed != 3 || a.conn.Busy() || b.conn.Busy() {
		t.Errorf("%v came, and %d are confirmed", b.got, confirmed)
	}
}

func TestALostMessageGoesInTheNextPacketOnAShortPath(t *testing.T) {
	a, b := connect(5 * ms)
	a.path = losing(5*ms, 21)
	a.Advance(time.Second)
	a.conn.Post(numbered(1), 12, nil)
	a.Advance(time.Second)
	// The packet of 1,050 ms is lost, and b's of 1,075 ms has not had it.
	if !slices.Equal(b.gotAt, []time.Duration{1105 * ms}) || !slices.Equal(a.lost, []int32{21}) {
		t.Errorf("it came at %v, and %v are taken for lost", b.gotAt, a.lost)
	}
}

func TestRepeatLastMendsOneLossOnALongPath(t *testing.T) {
	a, b := connect(300 * ms)
	a.path = losing(300*ms, 1)
	a.conn.Post(numbered(1), 12, nil)
	for range 20 {
		a.Advance(period)
		a.conn.RepeatLast()
	}
	if !slices.Equal(b.gotAt, []time.Duration{400 * ms}) || sum(a.sizes) != 20*40+2*12 {
		t.Errorf("it came at %v, in %v", b.gotAt, a.sizes)
	}
}

func TestNoRoundTripIsTooLong(t *testing.T) {
	for _, oneWay := range []time.Duration{0, 72 * ms, 400 * ms, 3 * time.Second} {
		a, _ := connect(oneWay)
		a.settings.FirstWait = 100 * ms
		a.Advance(20 * time.Second)
		a.lost, a.acked = nil, nil
		a.Advance(10 * time.Second)
		if len(a.lost) > 0 || len(a.acked) != 200 || a.conn.roundTrip.smoothed != 2*oneWay {
			t.Errorf("%v each way: %d lost, %d acknowledged, and a round trip of %v",
				oneWay, len(a.lost), len(a.acked), a.conn.roundTrip.smoothed)
		}
	}
}

func TestLostAcksLoseNothing(t *testing.T) {
	a, b := connect(5 * ms)
	b.path = losing(5*ms, 10, 12, 14)
	a.Advance(time.Second)
	if len(a.lost) > 0 || len(a.acked) != 19 {
		t.Errorf("%v are taken for lost, and %d acknowledged", a.lost, len(a.acked))
	}
}

func TestAQueueIsNotTakenForLoss(t *testing.T) {
	// Three packets a period take 15 ms each on a slow line, so b answers while the last two still wait.
	a, _ := connect(0)
	a.states = []int{500, 500, 500}
	a.path = func(serial int32) time.Duration { return time.Duration((serial-1)%3) * 15 * ms }
	a.Advance(5 * time.Second)
	if len(a.lost) > 0 {
		t.Errorf("%v are taken for lost", a.lost)
	}
}

func TestASilentPeerIsTriedEverLessOften(t *testing.T) {
	a, b := connect(5 * ms)
	a.Advance(time.Second)
	a.path, b.path, a.sizes = func(int32) time.Duration { return lost }, func(int32) time.Duration { return lost }, nil
	a.conn.Post(numbered(1), 12, nil)
	a.Advance(time.Minute)
	// The wait is 10 + 30 + 2 x 50 ms. The packet before the message doubles it, and so does each round after.
	var waits []int
	for last, i := 0, 1; i < len(a.sizes); i++ {
		if a.sizes[i] > 40 {
			waits, last = append(waits, i-last), i
		}
	}
	if !slices.Equal(waits[:5], []int{6, 12, 23, 23, 23}) {
		t.Errorf("it is tried after %v periods", waits[:5])
	}
}

func TestAnAnswerAfterALongSilenceDoesNotLengthenTheWait(t *testing.T) {
	a, b := connect(5 * ms)
	a.Advance(time.Second)
	a.path = func(int32) time.Duration { return lost }
	a.Advance(time.Minute)
	b.path = a.path
	a.Advance(period)
	a.lost = nil
	a.Advance(200 * ms)
	if len(a.lost) == 0 {
		t.Error("nothing has timed out")
	}
}

func TestEachMessageComesOnceUnderLossAndReordering(t *testing.T) {
	for seed := range uint64(30) {
		r := rand.New(rand.NewPCG(seed, 0))
		loss, base, jitter := r.Float64()/2, r.Int64N(int64(600*ms)), 1+r.Int64N(int64(200*ms))
		a, b := connect(0)
		a.path = func(int32) time.Duration {
			if r.Float64() < loss {
				return lost
			}
			return time.Duration(base + r.Int64N(jitter))
		}
		b.path, a.settings.Allowance = a.path, float64(300*r.IntN(2))
		confirmed := 0
		for n := range numbered(100) {
			a.conn.Post(n, r.IntN(1200), func() {
				confirmed++
				if !slices.Contains(b.got, n) {
					t.Errorf("seed %d: message %d is confirmed before it has come", seed, n)
				}
			})
			a.Advance(period)
		}
		a.Advance(3 * time.Minute)
		distinct := slices.Compact(slices.Sorted(slices.Values(b.got)))
		if len(b.got) != 100 || len(distinct) != 100 || confirmed != 100 || a.conn.Busy() || slices.Max(a.sizes) > 540 {
			t.Errorf("seed %d: %d came, %d of them distinct, and %d are confirmed", seed, len(b.got), len(distinct),
				confirmed)
		}
	}
}

func TestABudgetIsSpentToTheLastState(t *testing.T) {
	for allowance := 50.0; allowance < 900; allowance += 37 {
		a, _ := connect(5 * ms)
		a.settings.Allowance, a.states = allowance, slices.Repeat([]int{100}, 20)
		a.Advance(200 * period)
		if spent := float64(sum(a.sizes)); spent > 200*allowance || spent <= 200*allowance-140 {
			t.Errorf("%g bytes a period: %g are sent in 200", allowance, spent)
		}
	}
}

func TestALullDoesNotEndInABurst(t *testing.T) {
	a, _ := connect(5 * ms)
	a.settings.Allowance = 200
	a.Advance(time.Second)
	a.sizes, a.states = nil, slices.Repeat([]int{10}, 500)
	a.Advance(2 * period)
	if !slices.Equal(a.sizes, []int{400, 200}) {
		t.Errorf("sent %v", a.sizes)
	}
}

func TestAcknowledgedPacketsAreUsedAgain(t *testing.T) {
	a, _ := connect(5 * ms)
	a.Advance(time.Minute)
	if made := len(a.conn.spare) + len(a.conn.inFlight); made != 1 {
		t.Errorf("%d packets have been made", made)
	}
}

func TestAWindowAgreesWithASet(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 0))
	var w Window
	seen, newest := map[int32]bool{}, int32(0)
	for range 20_000 {
		serial := max(newest+r.Int32N(320)-300+600*(r.Int32N(500)/499), 1)
		inReach := serial > newest-WindowSize
		if has := w.Has(serial); has != (inReach && seen[serial]) {
			t.Fatalf("Has(%d) is %v after %d", serial, has, newest)
		}
		if added := w.Add(serial); added != (inReach && !seen[serial]) {
			t.Fatalf("Add(%d) is %v after %d", serial, added, newest)
		}
		seen[serial], newest = true, max(newest, serial)
	}
}

func TestTheRoundTripIsSmoothedAsInRFC6298(t *testing.T) {
	var r RoundTrip
	guessed := r.Timeout(time.Second)
	r.Sample(80 * ms)
	first := r.Timeout(time.Second)
	r.Sample(160 * ms) // the mean becomes 90 and the variation 50
	if got := r.Timeout(time.Second); guessed != time.Second || first != 240*ms || got != 290*ms {
		t.Errorf("the timeouts are %v, %v and %v", guessed, first, got)
	}
}

func TestASparePacketKeepsNoMessageAlive(t *testing.T) {
	a, _ := connect(5 * ms)
	a.conn.Post(numbered(1), 20, nil)
	a.Advance(2*period - 1)
	if len(a.conn.spare) != 1 || len(a.conn.spare[0].pieces) != 1 || a.conn.spare[0].pieces[0] != nil {
		t.Errorf("the spare packets are %+v", a.conn.spare)
	}
}

func TestAnAnswerEndsTheDoublingAndTellsOfTheBacklog(t *testing.T) {
	a, b := connect(5 * ms)
	a.path = func(int32) time.Duration { return lost }
	b.path = a.path
	a.conn.Post(numbered(1), 12, nil)
	a.Advance(10 * time.Second)
	if a.conn.timeouts == 0 {
		t.Fatal("10 s of silence bring no timeout")
	}
	answer := Header{Serial: 1, echo: a.Now() - 10*ms, backlog: 7 * ms}
	answer.acks.Add(a.conn.serial)
	if a.conn.Receive(&answer); a.conn.timeouts != 0 || a.conn.peerBacklog != 7*ms {
		t.Errorf("%d timeouts still count, and the backlog is %v", a.conn.timeouts, a.conn.peerBacklog)
	}
}

func TestAMessageMustBeWrittenAndThenAcknowledged(t *testing.T) {
	a, b := connect(5 * ms)
	idle := a.conn.MustWrite()
	if a.conn.Post(numbered(1), 12, nil); idle || !a.conn.MustWrite() {
		t.Errorf("it must write: %v before a message, and %v with one", idle, a.conn.MustWrite())
	}
	if a.Advance(60 * ms); a.conn.MustWrite() || !b.conn.MustWrite() || b.conn.Unacknowledged() != 1 {
		t.Errorf("a must write: %v, and b: %v, for %d", a.conn.MustWrite(), b.conn.MustWrite(), b.conn.Unacknowledged())
	}
	if a.Advance(20 * ms); b.conn.MustWrite() || b.conn.Unacknowledged() != 0 {
		t.Error("b still owes an answer after it has written")
	}
}

func TestABudgetMustPayForASecondHeaderIfTwoThingsDoNotFitOnePacket(t *testing.T) {
	for _, c := range []struct {
		second    int
		allowance float64
		opens     bool
	}{{200, 540, true}, {201, 580, false}, {201, 581, true}} {
		a, _ := connect(5 * ms)
		a.settings.Allowance = c.allowance
		if a.conn.Begin(true); (a.conn.Open(300, c.second) != nil) != c.opens {
			t.Errorf("%+v: it opens: %v", c, !c.opens)
		}
	}
}

func TestAMessageThatIsAcknowledgedWhileItsRepeatWaitsIsNotSentAgain(t *testing.T) {
	a, b := connect(5 * ms)
	a.conn.RepeatLast() // there is none yet
	confirmed := 0
	a.conn.Post(numbered(1), 12, func() { confirmed++ })
	a.Advance(period)
	if a.conn.RepeatLast(); a.conn.NextMessage() != 12 || a.conn.inFlight[0].Pieces() != 1 {
		t.Errorf("a message of %d bytes waits, want the 12 that are in flight", a.conn.NextMessage())
	}
	a.Advance(2 * period)
	if !slices.Equal(a.sizes, []int{52, 40, 40}) || confirmed != 1 || len(b.got) != 1 {
		t.Errorf("packets of %v bytes bring %v, confirmed %d times; want it once", a.sizes, b.got, confirmed)
	}
}
