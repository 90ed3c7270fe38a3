package observe

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"graftsim/protocols/event"
	"graftsim/protocols/internal/node"
	"graftsim/protocols/measure"
	"graftsim/protocols/setup"
)

func TestOnlyPlayersAreInCohorts(t *testing.T) {
	o := newGame(t).Observer
	o.placeHosts([]Host{{Node: event.Node{Role: event.Server}}})
	if got := o.hosts[0].cohort; got != node.None {
		t.Errorf("a server is in cohort %d", got)
	}
}

// Player p has sent 2^p bytes and got ten times that. Of one update, a and b get theirs, and c and d miss it.
func TestResultsAreSplitByRegionAccessAndPlayer(t *testing.T) {
	player := func(name, region, access string) Host {
		return Host{Node: event.Node{Name: name, Role: event.Player, Router: 2}, Region: region, Access: access}
	}
	for _, perPlayer := range []bool{false, true} {
		g := newGame(t, func(c *setup.Config) { c.PerPlayer = perPlayer })
		_, second := g.twoLanes(player("a", "west", "dsl"), player("b", "east", "dsl"), player("c", "west", ""),
			player("d", "west", "dsl"), Host{Node: event.Node{Role: event.Server}, Region: "north"})
		for p := range node.HostID(4) {
			g.SetUsage(p, Usage{Upload: 1 << p, Download: 10 << p, Time: time.Second << p})
		}
		second.Feel(0).Response.Add(5*ms, 1)
		g.r.Feel(3).EventLatency.Add(7*ms, 1)
		u := g.open(4, 0, 1, 2, 3)
		g.deliver(u, 0, 1)
		g.close(u)
		out := g.Outcome()
		cohorts := slices.Concat(out.Regions, out.AccessClasses)
		want := []string{"east 1 2 20 2s 1 0 1 0 0", "west 3 13 130 13s 1 2 1 1 1", "dsl 3 11 110 11s 2 1 2 1 1"}
		if perPlayer {
			want = append(want,
				"a 1 1 10 1s 1 0 1 1 0", "b 1 2 20 2s 1 0 1 0 0", "c 1 4 40 4s 0 1 0 0 0", "d 1 8 80 8s 0 1 0 0 1")
			if b := out.Players[1]; b.Router != 2 || b.Region != "east" || b.Access != "dsl" {
				t.Errorf("b is at router %d in %q on %q, want 2, east and dsl", b.Router, b.Region, b.Access)
			}
		}
		for _, p := range out.Players {
			cohorts = append(cohorts, p.Cohort)
		}
		if got := describe(cohorts); !slices.Equal(got, want) || out.Hosts != 4 {
			t.Errorf("%d hosts in %q, want 4 in %q", out.Hosts, got, want)
		}
		g.wantTimes("the responses", out.Response, 5*ms)
		g.wantTimes("the events", out.EventLatency, 7*ms)
	}
}

func describe(cohorts []measure.Cohort) (rows []string) {
	for _, c := range cohorts {
		rows = append(rows, fmt.Sprint(c.Name+" ", c.Players, c.Upload, c.Download, c.PlayerTime, c.Relevant, c.Missed,
			c.Latency.Count(), c.Response.Count(), c.EventLatency.Count()))
	}
	return rows
}
