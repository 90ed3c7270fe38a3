package results

import (
	"testing"
	"time"

	"graftsim/protocols/measure"
	"graftsim/protocols/setup/setuptest"
	"graftsim/results/internal/outcometest"
)

func TestMoneyAndFeelByServerAndRegion(t *testing.T) {
	n := outcometest.Network(t, 5)
	n.Routers[1].Name, n.Routers[3].Name, n.Routers[3].Region = "=Lone", "Perth", "Oceania"
	c, o := outcometest.MadeUp(n)
	c.Architecture.Kind, c.Duration, o.Periods = setuptest.ClientServer, 30*time.Minute, 100
	c.Cost.EgressPerGB, c.Cost.ServerPerHour = 0.125, 1.5
	o.Provider = measure.Load{Hosts: 2, Upload: 28e9, SiteUpload: 1e9, Download: 19e8, SiteDownload: 1e9}
	o.Servers = []measure.Server{
		{Name: "server0", Router: 3, Inputs: 250, Load: measure.Load{Hosts: 1, Upload: 18e9, Download: 9e8, PeakCPU: 0.5}},
		{Name: "server1", Router: 1, Load: measure.Load{Hosts: 1, Upload: 9e9}},
	}
	o.Error.Add(measure.Side/500, 1)
	o.Response.Add(40*time.Millisecond, 4)
	o.EventLatency.Add(70*time.Millisecond, 3)
	o.Regions = []measure.Cohort{{Name: "Oceania", Players: 1, Feel: o.Feel}}
	r := stored(t, Measure(c, o))
	files := filesOf(t, Study{Runs: []Run{r}})
	wantIn(t, files["servers.csv"], "replication,server,router,region,players,provider.egress_bps,",
		"\n0,server0,Perth,Oceania,2.5,80000000,4000000,0.5,0,0,6\n0,server1,'=Lone,'=Lone,0,40000000,0,0,0,0,3.75\n")
	wantIn(t, files["regions.csv"], ",response.p50_ms,response.p99_ms,error.p99,event_latency.p99_ms\n", ",40,40,0.002,70\n")
}
