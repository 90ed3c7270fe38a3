package hosts_test

import (
	"slices"
	"strings"
	"testing"

	"graftsim/protocols/internal/hosts"
	"graftsim/protocols/internal/hosts/hoststest"
	"graftsim/protocols/setup"
	"graftsim/protocols/setup/setuptest"
)

func TestOnlyDeadReckoningAmongRandomGroupsIsRefused(t *testing.T) {
	c := hoststest.Config(setuptest.PeerToPeer, 2)
	c.Grouping.Strategy = setup.Random
	without := hosts.Check(c)
	c.Netcode.DeadReckoning = 0.1
	random := hosts.Check(c)
	c.Grouping.Strategy = setup.Cell
	if cells := hosts.Check(c); without != nil || random == nil || cells != nil {
		t.Errorf("without it: %v; with it: %v; in cells: %v", without, random, cells)
	}
}

func TestSettingsThatDoLessThanTheySeemToAreNamed(t *testing.T) {
	for _, test := range []struct {
		regions, placed, farEvery int
		locality, reckoning       float64
		jumps                     bool
		want                      []string
	}{
		{placed: 1, locality: 1, farEvery: 2, jumps: true},
		{regions: 1, reckoning: 0.1, farEvery: 1},
		{regions: 1, placed: 1, locality: 1, want: []string{"one by one"}},
		{regions: 1, locality: 0.5, want: []string{"hosts.locality"}},
		{reckoning: 0.1, farEvery: 2, jumps: true, want: []string{"players jump", "grouping.far_every"}},
	} {
		c := hoststest.Config(setuptest.PeerToPeer, 2)
		c.Hosts.Regions, c.Hosts.Placed = make([]setup.RegionShare, test.regions), make([]setup.Host, test.placed)
		c.Hosts.Locality, c.Netcode.DeadReckoning = test.locality, test.reckoning
		c.Grouping.FarEvery, c.Game.Continuous = test.farEvery, !test.jumps
		if got := hosts.Warnings(c); !slices.EqualFunc(got, test.want, strings.Contains) {
			t.Errorf("%+v: %q", test, got)
		}
	}
}
