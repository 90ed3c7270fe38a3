package bidir

import (
	"math"
	"time"

	"graftsim/engine"
	"graftsim/protocols/event"
	"graftsim/protocols/internal/node"
)

// The constants of §3.6.
const (
	offerPeriod   = 100 * time.Millisecond
	backoffPeriod = time.Second
	robustness    = 3
	offerHigh     = robustness * offerPeriod
)

// electionTime bounds an election that loses no message, less the messages' own travel: a wait for the
// neighbour, a round of offers on each side, and a backoff.
const electionTime = offerHigh + 2*(robustness+1)*offerPeriod + backoffPeriod

// infinite is the metric with no route, and on the link that the route takes (§3.5.2).
const infinite = math.MaxInt64

// state is one of §3.5.3.1.
type state uint8

const (
	lose state = iota
	offer
	win
	backoff
)

// link elects its designated forwarder, the DF: of its two routers, the one nearer to the rendezvous point.
type link struct {
	*router
	port          node.Port
	state         state
	neighbourIsDF bool
	metric, rival int64 // this router's, and the neighbour's as last heard
	sent          int   // the message count
	timer         node.Timer
}

func repair() node.Cause { return node.Cause{Motive: node.Repair} }

func (l *link) isDF() bool { return l.state >= win }

func (l *link) usable() bool { return !l.down && !l.net.KnownDown(l.port) }

func (l *link) send(p node.Packet, why node.Cause) {
	if l.usable() {
		l.neighbours.Send(l.port, p, why)
	}
}

func (l *link) currentMetric() int64 {
	if cost, routed := l.net.Distance(l.rendezvous); routed && l.port != l.upstream {
		return cost
	}
	return infinite
}

// beaten reports whether the neighbour's metric is the better. Ties go to the higher address.
func (l *link) beaten() bool {
	neighbour, _ := l.net.Neighbour(l.port)
	return l.rival < l.metric || l.rival == l.metric && neighbour > l.net.ID()
}

// settle starts the link as an election would leave it, just as routes start converged.
// The winner announces itself once.
func (l *link) settle(rival int64) {
	l.rival = rival
	switch {
	case l.beaten():
		l.neighbourIsDF = rival != infinite
	case l.metric != infinite:
		l.state, l.sent = win, robustness-1
		l.timer.Set(l.net, 0, node.Cause{Motive: node.Periodic})
	}
}

func (l *link) announce(s step, why node.Cause) {
	p := node.Control(electionMessage, event.Routing, electionBytes[s])
	p.Wire = &event.Wire{Detail: bid{s, l.metric, l.rival}}
	l.send(p, why)
}

// enter stops the timer. A router that stops being DF forgets the link's joins (§3.4.1).
func (l *link) enter(s state, why node.Cause) {
	was := l.isDF()
	l.state, l.sent = s, 0
	l.timer.Stop()
	if was == l.isDF() {
		return
	}
	l.net.SetBranch(node.AnySource, node.None, l.port, l.isDF(), why) // any group's packets may come up it (§3.3)
	if was {
		l.dropJoins(why)
	} else {
		l.openJoins(why)
	}
}

func (l *link) setNeighbourDF(is bool, why node.Cause) {
	changed := l.neighbourIsDF != is
	l.neighbourIsDF = is
	if changed && l.port == l.upstream {
		l.updateAll(false, why)
	}
}

func (l *link) offerLow() time.Duration {
	return offerPeriod/2 + engine.Uniform(l.net.Random(), offerPeriod/2)
}

// stand starts to send offers, or starts their count again.
func (l *link) stand(why node.Cause) {
	if !l.usable() {
		return
	}
	if l.state != offer {
		l.enter(offer, why)
	}
	l.sent = 0
	l.timer.Lower(l.net, l.offerLow(), why)
}

// wait lets the neighbour go first.
func (l *link) wait(d time.Duration, why node.Cause) {
	l.enter(offer, why)
	l.timer.Set(l.net, d, why)
}

// hearElection implements figure 3 of §3.5.3.5. With two routers, every Backoff and Pass is for this
// one, and a neighbour that offers or passes is no longer DF.
func (l *link) hearElection(heard bid, why node.Cause) {
	l.followMetric(why)
	l.rival = heard.metric
	switch {
	case heard.step == offerStep:
		l.hearOffer(why)
	case heard.step == passStep && l.state == offer && l.metric != infinite:
		l.enter(win, why)
	case heard.step == backoffStep && l.state == offer:
		l.wait(backoffPeriod+l.offerLow(), why)
	case heard.step == winnerStep && l.beaten():
		l.enter(lose, why)
	default:
		l.stand(why)
	}
	l.setNeighbourDF(heard.step == winnerStep || heard.step == backoffStep, why)
}

func (l *link) hearOffer(why node.Cause) {
	switch {
	case l.metric == infinite && l.rival == infinite: // neither can win, and by the figure each would answer the other for ever
	case l.beaten() && l.isDF():
		l.enter(backoff, why)
		l.announce(backoffStep, why)
		l.timer.Set(l.net, backoffPeriod, why)
	case l.beaten():
		l.wait(offerHigh, why)
	case l.state == backoff:
		l.enter(win, why)
		l.announce(winnerStep, why)
	case l.state == win:
		l.announce(winnerStep, why)
	default:
		l.stand(why)
	}
}

func (l *link) timeOut(why node.Cause) {
	switch {
	case l.state == backoff:
		l.enter(lose, why)
		l.announce(passStep, why)
		l.setNeighbourDF(true, why)
	case l.sent < robustness:
		repeated := offerStep
		if l.state == win {
			repeated = winnerStep
		}
		l.sent++
		l.announce(repeated, why)
		l.timer.Set(l.net, l.offerLow(), why)
	case l.state == win:
	case l.metric == infinite:
		l.enter(lose, why)
		l.setNeighbourDF(false, why)
	default:
		l.enter(win, why)
		l.setNeighbourDF(false, why)
		l.announce(winnerStep, why)
	}
}

// followMetric acts on a change to the route.
func (l *link) followMetric(why node.Cause) {
	was := l.metric
	l.metric = l.currentMetric()
	switch {
	case l.metric == was:
	case l.isDF() && l.metric == infinite,
		l.state == lose && l.metric != infinite && (!l.neighbourIsDF || !l.beaten()),
		l.state == offer && l.metric > was:
		l.stand(why)
	case l.state == win && l.metric > was:
		l.sent = 0
		l.timer.Set(l.net, l.offerLow(), why)
	case l.state == backoff && !l.beaten():
		l.enter(win, why)
	}
}

// The RFC can leave a link without a DF for good, once three messages in a row are lost. The next two go beyond it.

// doubt calls an election where the neighbour treats this router as DF and it is not.
func (l *link) doubt() {
	if l.state == lose && l.metric != infinite {
		l.stand(repair())
	}
}

// review runs at each Hello that is heard. It calls an election if the link has no DF.
func (l *link) review() {
	l.followMetric(repair())
	if l.state == lose && !l.neighbourIsDF && l.rooted() {
		l.stand(repair())
	}
}

// NeighbourAppeared tells a new neighbour the outcome (§3.5.1). If that was the DF, it is so no longer.
func (r *router) NeighbourAppeared(port node.Port, _ bool, why node.Cause) {
	l := &r.links[port]
	l.setNeighbourDF(false, why)
	if l.isDF() {
		l.announce(winnerStep, why)
	} else {
		l.stand(why)
	}
}

// NeighbourLost is the failure of a DF, or of a rival (§3.5.2.6).
func (r *router) NeighbourLost(port node.Port, why node.Cause) {
	l := &r.links[port]
	l.setNeighbourDF(false, why)
	if !l.isDF() {
		l.stand(why)
	}
}

// reset ends the election on a link that has gone down, and begins it anew on one that is up.
func (l *link) reset(why node.Cause) {
	l.enter(lose, why)
	l.dropJoins(why)
	l.setNeighbourDF(false, why)
	l.metric = l.currentMetric()
	l.stand(why)
}
