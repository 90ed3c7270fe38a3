package papers

import (
	"math"

	"graftsim/protocols/measure"
	"graftsim/protocols/setup"
)

// Form is an architecture with its way of processing input.
type Form struct {
	Kind  string
	Input setup.Input
}

// The five forms of section IV.
var (
	ServerCentral    = Form{"client-server", setup.Central}
	ServerLocal      = Form{"client-server", setup.Local}
	PeersLocal       = Form{"peer-to-peer", setup.Local}
	PeersDistributed = Form{"peer-to-peer", setup.Distributed}
	Federated        = Form{"federated", setup.Local}
)

// Bauer is the model of sections III and IV.
type Bauer struct {
	measure.Groups
	setup.Cost
	Multicast bool // m(x) is 1, not x
}

// Size is g, the mean size of a group.
func (b Bauer) Size() float64 { return b.Memberships * b.Players / b.Count }

func (b Bauer) m(x float64) float64 {
	if b.Multicast {
		return 1
	}
	return x
}

// The operations of section III, under the paper's names.
func (b Bauer) pi(x float64) float64 { return b.InputProcessing * x }
func (b Bauer) pc(x float64) float64 { return b.Correlation * x * (x - 1) / 2 }
func (b Bauer) ti(x float64) float64 { return b.InputMessage * b.m(x) }
func (b Bauer) ri(x float64) float64 { return b.InputMessage * x }
func (b Bauer) tu(x float64) float64 { return b.UpdateMessage * b.m(x) }
func (b Bauer) ru(x float64) float64 { return b.UpdateMessage * x }

// Costs are processing units for each period.
type Costs struct {
	Player   float64 // one player's
	Provider float64 // the server's, or all reflectors'
	Total    float64
}

// Costs follows the tables of section IV term by term as printed, maintenance included.
func (b Bauer) Costs(form Form) Costs {
	n, groups, h, d, g := b.Players, b.Count, b.Memberships, b.SwitchRate, b.Size()
	peerUpkeep := d * (b.tu(g) + groups*b.ti(1) + b.ru(g)*h + b.pc(g)*h)
	player, provider := math.NaN(), math.NaN()
	switch {
	case g < 1: // the tables count g − 1 other members
	case form == ServerCentral:
		player = b.ti(1) + b.ru(1)
		provider = b.ri(n) + b.tu(n) + b.pi(n) + groups*b.pc(g)
	case form == ServerLocal:
		player = b.tu(1) + b.ru(1) + b.pi(1)
		provider = b.tu(n) + b.ru(n) + groups*b.pc(g)
	case form == PeersLocal:
		player, provider = (b.tu(g-1)+b.ru(g-1))*h+b.pi(1)+b.pc(g)*h+peerUpkeep, 0
	case form == PeersDistributed:
		player, provider = (b.ti(g-1)+b.ru(g-1))*h+(b.pi(g)+b.pc(g))*h+peerUpkeep, 0
	case form == Federated:
		player = (b.tu(1)+b.ru(g))*h + b.pi(1) + b.pc(g)*h + d*(b.ri(1)+b.tu(g)+b.pc(g))*h
		provider = groups*(b.ru(g)+g*b.tu(g)) + d*groups*(b.ti(1)+b.ru(g))
	}
	return Costs{player, provider, n*player + provider}
}

// BestCount is the N, from h to n, at which one of a form's costs is least, with d
// growing as √N from its present value (section V.D). It is 0 if there is none.
func (b Bauer) BestCount(form Form, of func(Costs) float64) int {
	best, least := 0, math.Inf(1)
	for count := max(1, int(math.Ceil(b.Memberships))); float64(count) <= b.Players; count++ {
		trial := b
		trial.Count = float64(count)
		trial.SwitchRate *= math.Sqrt(trial.Count / b.Count)
		if cost := of(trial.Costs(form)); cost < least {
			best, least = count, cost
		}
	}
	return best
}

// ProviderCrossing is the f_c above which reflectors cost less than the server of a
// form. Section V.B keeps only the leading terms, which give 2·f_u.
func (b Bauer) ProviderCrossing(server Form) float64 {
	free, unit := b, b
	free.Correlation, unit.Correlation = 0, 1
	base := free.Costs(server).Provider
	return (b.Costs(Federated).Provider - base) / (unit.Costs(server).Provider - base)
}

// PrintedPeerInputDifference is local less distributed input for a peer, as section V.E prints it.
func (b Bauer) PrintedPeerInputDifference() float64 {
	return b.Memberships * ((b.Size()-1)*(b.UpdateMessage-b.InputMessage) - b.InputProcessing)
}
