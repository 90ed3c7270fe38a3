package metric

import (
	"testing"
	"time"

	"graftsim/protocols/event"
	"graftsim/protocols/measure"
	"graftsim/protocols/setup"
	"graftsim/protocols/setup/setuptest"
	"graftsim/results/internal/outcometest"
)

func TestEachFateOfAByteIsBookedOnce(t *testing.T) {
	wantMetrics(t, measured(outcometest.MadeUp(outcometest.Network(t, 5))), named{
		"network.useful_data_bytes": 80_000, "network.useful_discovery_bytes": 6000, "network.lost_bytes": 600,
		"network.unheard_bytes": 1900, "network.standing_bytes": 700, "network.repair_bytes": 10,
		"network.control_bytes": 1200 + 4000 + 300 + 200 - 700,
		"backbone.bytes":        104_200 - 6*100, "lan.tree.bytes": 100, "lan.tree.packets": 1,
		"backbone.tree.packets": 7,
	})
	c := setuptest.Plain()
	o := &measure.Outcome{Causes: measure.Causes{Data: measure.Fates{Detour: 30}, Discovery: measure.Fates{Detour: 4}}}
	wantMetrics(t, measured(&c, o), named{"network.detour_bytes": 34})
}

func TestAPriceWithNothingToDivideByHoldsNoBytes(t *testing.T) {
	const unpriced = 5200
	for name, c := range map[string]struct {
		change func(*measure.Outcome)
		want   float64
	}{
		"no starts":        {func(o *measure.Outcome) { o.Starts = 0 }, unpriced + 1000 + 2500 + 500},
		"no discoveries":   {func(o *measure.Outcome) { o.Delivery.Discoveries = 0 }, unpriced + 6000},
		"no changes":       {func(o *measure.Outcome) { o.Joins, o.Leaves = 0, 0 }, unpriced + 4000 + 5000},
		"only leaves":      {func(o *measure.Outcome) { o.Joins = 0 }, unpriced},
		"no receptions":    {func(o *measure.Outcome) { o.Delivery.Received = 0 }, 104_200},
		"a unit of no use": {func(o *measure.Outcome) { o.Data.Useful = 0 }, 104_200},
	} {
		t.Run(name, func(t *testing.T) {
			config, o := outcometest.MadeUp(outcometest.Network(t, 5))
			c.change(o)
			wantMetrics(t, measured(config, o), named{"network.unpriced_bytes": c.want})
		})
	}
}

func TestOnlyCausesThatDropPacketsHaveACountOfDrops(t *testing.T) {
	c, o := setuptest.Plain(), new(measure.Outcome)
	o.Drops[event.QueueFull], o.Drops[event.LinkLoss], o.Drops[event.TableFull] = 1, 20, 300
	o.Sent[event.SessionState] = 7
	wantMetrics(t, measured(&c, o), named{
		"drops.queue_full": 1, "drops.link_loss": 20, "drops.outage": 0, "drops.table_full": 300, "drops.total": 321,
		"session.state_transfers": 7,
	})
	if BuiltIn.Get("drops.left") != nil {
		t.Error("a leave drops packets")
	}
	if got := Named("dvmrp.grafts").Protocol; got != "dvmrp" {
		t.Errorf("grafts are messages of %q, want dvmrp", got)
	}
}

func TestTheLoadOfPlayersAndOfAProvider(t *testing.T) {
	c, o := outcometest.MadeUp(outcometest.Network(t, 5))
	o.Player.Overloaded, o.Player.PeakCPU, o.Player.PeakUpload, o.Player.PeakDownload = 125, 0.1, 0.2, 0.3
	o.Provider = measure.Load{Hosts: 2, Processing: 6e5, PeakCPU: 0.4, PeakUpload: 0.5, PeakDownload: 0.6}
	wantMetrics(t, measured(c, o), named{
		"player.overloaded_ratio": 0.25, "player.cpu_share": 0.1, "player.upload_share": 0.2,
		"player.download_share": 0.3, "processing.provider": 2000, "processing.total": 12_000, "provider.hosts": null,
	})
	c.Architecture.Kind = setuptest.Federated
	wantMetrics(t, measured(c, o), named{
		"provider.hosts": 2, "provider.cpu_share": 0.4, "provider.upload_share": 0.5, "provider.download_share": 0.6,
		"server.held_back_ratio": null, // reflectors have no clients
	})
	o.ClientTime = time.Second
	wantMetrics(t, measured(c, o), named{"server.held_back_ratio": 0})
	c.Script = new(setup.Script)
	wantMetrics(t, measured(c, o), named{"provider.hosts": null, "groups.count": null, "run.age_s": null})
}

func TestThePapersModelsNeedPlayersAndGroups(t *testing.T) {
	c, o := outcometest.MadeUp(outcometest.Network(t, 5))
	o.Census.Players, o.Groups.Count = 0, 0
	wantMetrics(t, measured(c, o), named{"model.r_cell": null, "groups.count": null, "groups.memberships": null})
}

func TestTheLastTenthLeavesOutTheSliceThatEndsWhereItBegins(t *testing.T) {
	c := setuptest.Plain()
	c.Warmup, c.Duration = 5*time.Second, 20*time.Second
	o := &measure.Outcome{Series: []measure.Sample{
		{Start: 22 * time.Second, Length: time.Second, Missed: 100},
		{Start: 23 * time.Second, Length: time.Second, Missed: 1, Relevant: 4},
		{Start: 24 * time.Second, Length: time.Second, Missed: 2, Relevant: 3},
	}}
	wantMetrics(t, measured(&c, o), named{"delivery.final_missed_ratio": 0.3})
}

func TestStateGrowthIsOverTheLastQuarter(t *testing.T) {
	c, o := setuptest.Plain(), new(measure.Outcome)
	for i := range int64(12) {
		o.Series = append(o.Series, measure.Sample{Entries: 20 + 10*i})
	}
	wantMetrics(t, measured(&c, o), named{"state.growth_ratio": 0.3}) // from 100 to 130 in three slices
}

func TestOfEquallyFullLinksTheFirstIsTheFullest(t *testing.T) {
	n := outcometest.Network(t, 5)
	c, o := outcometest.MadeUp(n)
	o.LinkBytes = [][2]int64{{1, 2}, {375_000, 375_000}, {0, 375_000}} // a tenth of 1 Mbit/s for 30 s
	if from, to, share := (Inputs{c, o}).FullestLink(); from != n.Links[1].A || to != n.Links[1].B || share != 0.1 {
		t.Errorf("from %d to %d at %v, want %d to %d at 0.1", from, to, share, n.Links[1].A, n.Links[1].B)
	}
	o.LinkBytes = nil
	wantMetrics(t, measured(c, o), named{"busiest_link.utilisation": null})
	c.Network = nil
	wantMetrics(t, measured(c, o), named{"busiest_link.utilisation": null, "network.routers": null})
}

func TestPositionErrorsAreInSidesOfTheArea(t *testing.T) {
	c, o := setuptest.Plain(), new(measure.Outcome)
	o.Error.Add(measure.Side/100, 60)
	o.Error.Add(measure.Side/10, 40)
	wantMetrics(t, measured(&c, o), named{"error.p50": 0.01, "error.p99": 0.1})
}
