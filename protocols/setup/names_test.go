package setup

import (
	"fmt"
	"testing"

	"graftsim/protocols/key"
)

var (
	peers   = Kind{Name: "peers", Transport: IPMulticast}
	mirrors = Kind{Name: "mirrors", Transport: Unicast, Provided: true}
	servers = Kind{Name: "servers", Transport: Unicast, Provided: true, Served: true}
)

func rowsByName() map[string]Row {
	rows := map[string]Row{}
	for _, row := range Keys(Names{
		Protocols: []Protocol{"slow", "quick"}, Instant: []Protocol{"quick"},
		Architectures: []Kind{peers, mirrors, servers},
	}) {
		rows[row.Name] = row
	}
	return rows
}

func TestTheFirstPartOfAListIsTheDefaultAndAnotherIsChosenByName(t *testing.T) {
	rows := rowsByName()
	kind := rows["architecture.kind"]
	var c Config
	kind.Default.Apply(&c)
	rows["multicast.protocol"].Default.Apply(&c)
	if c.Architecture.Kind != peers || c.Multicast.Protocol != "slow" {
		t.Errorf("the defaults are %v and %s, want peers and slow", c.Architecture.Kind, c.Multicast.Protocol)
	}
	v, err := kind.Parse("servers", ".")
	if err != nil {
		t.Fatal(err)
	}
	if v.Apply(&c); c.Architecture.Kind != servers || v.TOML != `"servers"` {
		t.Errorf("got %#v, written %s, want servers", c.Architecture.Kind, v.TOML)
	}
	if _, err := kind.Parse("mesh", "."); err == nil {
		t.Error("an unknown architecture is accepted")
	}
}

func TestKeysHaveAnEffectOnlyUnderThePartsThatNeedThem(t *testing.T) {
	rows := rowsByName()
	for name, want := range map[string]key.Match{
		"architecture.placement": {Key: "architecture.kind", Values: []string{"peers"}, Not: true},
		"netcode.budget":         {Key: "architecture.kind", Values: []string{"servers"}},
		"igmp.version":           {Key: "multicast.protocol", Values: []string{"quick"}, Not: true},
	} {
		if got := rows[name].Needs; fmt.Sprint(got) != fmt.Sprint([]key.Match{want}) {
			t.Errorf("%s needs %+v, want %+v", name, got, want)
		}
	}
}

func TestMeaningsNameThePartsThatTheyAreAbout(t *testing.T) {
	rows := rowsByName()
	for name, want := range map[string]string{
		"multicast.protocol":     "How routers build trees. `quick` trees change at once and for free.",
		"architecture.transport": "The default is multicast for peers, and unicast otherwise.",
	} {
		if got := rows[name].Meaning; got != want {
			t.Errorf("%s means %q, want %q", name, got, want)
		}
	}
}
