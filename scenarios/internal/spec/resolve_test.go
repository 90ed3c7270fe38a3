package spec

import (
	"fmt"
	"strings"
	"testing"
)

func TestAnEngineersUnits(t *testing.T) {
	const area = "game.area = '8km'\n"
	for _, c := range []struct{ text, flags, want string }{
		{area + "game.vision = '400m'", "", "10 in 1s, sees 0.05, moves 0.02"},
		{area + "game.vision = '400m'", "--set game.area=2km", "10 in 1s, sees 0.2, moves 0.02"},
		{area + "game.vision = '400m'", "--sweep game.area=1km,4km", "10 in 1s, sees 0.4, moves 0.02; 10 in 1s, sees 0.1, moves 0.02"},
		{area + "game.vision = {distribution = 'uniform', min = 0.1, max = '2.4 km'}", "", "10 in 1s, sees 0.2, moves 0.02"},
		{area + "game.speed = '6m/s'\ngame.step = '2s'", "", "10 in 2s, sees 0.1, moves 0.0015"},
		{area + "game.speed = '36km/h'", "", "10 in 1s, sees 0.1, moves 0.00125"},
		{area + "game.speed = '6m/s'", "--set game.move=80m", "10 in 1s, sees 0.1, moves 0.01"},
		{area + "game.move = '80m'", "--set game.speed=0", "10 in 1s, sees 0.1, moves 0"},
		{"game.rate = 30", "", "30 in 1s, sees 0.1, moves 0.02"},
		{"game.rate = 30\ngame.step = '100ms'", "", "3 in 100ms, sees 0.1, moves 0.02"},
		{"game.rate = 0.5", "", "1 in 2s, sees 0.1, moves 0.04"},
		{"game.rate = 12.5\ngame.speed = 0.01", "", "13 in 1.04s, sees 0.1, moves 0.0104"},
		{"game.messages_per_step = 4", "--sweep game.rate=20,60", "20 in 1s, sees 0.1, moves 0.02; 60 in 1s, sees 0.1, moves 0.02"},
		{"game.rate = 30", "--set game.messages_per_step=4", "4 in 1s, sees 0.1, moves 0.02"},
	} {
		s := parse(t, c.text, strings.FieldsFunc(c.flags, func(r rune) bool { return r == '|' })...)
		var got []string
		for i := range s.Combinations() {
			g := resolve(t, s, i).Game
			got = append(got, fmt.Sprintf("%d in %v, sees %.6g, moves %.6g", g.MessagesPerStep, g.Step, g.Vision.Expected(), g.Movement.Move.Expected()))
		}
		if strings.Join(got, "; ") != c.want {
			t.Errorf("%q %s gives %q, want %s", c.text, c.flags, got, c.want)
		}
	}
}

func TestEntityClassesTakeUnits(t *testing.T) {
	const text = "game.area = '2km'\nentity = [{name = 'loot', count = 3, speed = 0, range = '40m'}, {name = 'wolf', count = 1, speed = '4m/s'}]"
	got := resolve(t, parse(t, text), 0).Game.Entities
	if len(got) != 2 || got[0].Range != 0.02 || got[0].Speed != 0 || got[1].Speed != 0.002 || got[1].Range != 0 || got[1].Priority != 1 {
		t.Errorf("got %+v", got)
	}
}

func TestWhatCannotBeResolvedNamesItsLine(t *testing.T) {
	for text, want := range map[string]string{
		"\ngame.vision = '400m'":                                                              `game.vision (line 2): "400m" has a unit, which needs the side of the area`,
		"game = {area = '100m', vision = '400m'}":                                             `"400m" is outside the range 0m to 200m, where game.area is 100m`,
		"game = {area = '100m', speed = '400m/s'}":                                            "would cross the area 4 times",
		"architecture.sites = ['r1', 'Oslo']":                                                 "architecture.sites (line 1): entry 2: no such router",
		"[[entity]]\nname='a'\ncount=1\nrange='1m'":                                           "entity (line 4): entry 1: range:",
		"game = {area = '1km', vision = {distribution = 'uniform', min = '900m', max = 0.5}}": "min 0.9 is above max 0.5",
	} {
		settings, _ := parse(t, text).Combination(0)
		if _, err := settings.Resolve(findRouter); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %s", text, err, want)
		}
	}
}

func TestNoKeyDoesNothingInSilence(t *testing.T) {
	for _, c := range []struct{ text, flags, want string }{
		{"movement.online = '1min'", "", "movement.online has no effect, since movement.offline is 0s"},
		{"movement = {online = '1min', offline = '1s'}", "", ""},
		{"", "--set grouping.crowd=5", "grouping.crowd has no effect, since grouping.strategy is cell"},
		{"grouping.crowd = 5", "--sweep grouping.strategy=cell,hybrid", ""},
		{"grouping.crowd = 5", "--sweep grouping.strategy=cell,entity", "grouping.crowd has no effect, since grouping.strategy is cell or entity"},
		{"grouping = {strategy = 'hybrid', crowd = 5}", "--set grouping.strategy=cell", ""},
		{"grouping.crowd = 20", "", ""},
		{"", "--sweep movement.party_size=2,3", "movement.party_size has no effect, since movement.model is walk"},
		{"grouping.crowd = 5\nvariant = [{name = 'a'}, {name = 'b', grouping.strategy = 'hybrid'}]", "", ""},
		{"variant = [{name = 'a', grouping.crowd = 5}, {name = 'b', grouping.strategy = 'hybrid'}]", "",
			`variant "a": grouping.crowd has no effect, since grouping.strategy is cell`},
		{"architecture.kind = 'client-server'\nmulticast.protocol = 'ideal'", "", "multicast.protocol has no effect, since this architecture multicasts nothing"},
		{"faults.repair = '1s'", "", "faults.repair has no effect, since faults.link_uptime is 0s and faults.router_uptime is 0s"},
		{"faults = {repair = '1s', router_uptime = '1h'}", "", ""},
		{"faults.repair = '1s'", "--sweep faults.link_uptime=0s,1h", ""},
		{"multicast.detection_delay = '2s'", "", "multicast.detection_delay has no effect, since fault is not given and " +
			"faults.link_uptime is 0s and faults.router_uptime is 0s"},
		{"multicast.detection_delay = '2s'\nfault = [{at = '1s', router = 0}]", "", ""},
		{"multicast.protocol = 'ideal'\nigmp.robustness = 3", "", "igmp.robustness has no effect, since " +
			"multicast.protocol is ideal and multicast.deployment is 1"},
		{"multicast = {protocol = 'ideal', deployment = 0.5}\nigmp.robustness = 3", "", ""},
		{"game.changes_per_s = 5", "", "game.changes_per_s has no effect, since netcode.delta_bytes is 0 and " +
			"netcode.dead_reckoning is 0"},
		{"hosts.matchmaking = 'regional'", "", "hosts.matchmaking has no effect, since hosts.regions is not given"},
	} {
		s := parse(t, c.text, strings.FieldsFunc(c.flags, func(r rune) bool { return r == '|' })...)
		if got := strings.Join(s.Warnings, "; "); got != c.want {
			t.Errorf("%q %s warns %q, want %q", c.text, c.flags, got, c.want)
		}
	}
}

func TestWhyAKeyIsIdleInOneRun(t *testing.T) {
	settings, _ := parse(t, "").Combination(0)
	for name, want := range map[string]string{
		"grouping.grid": "", "no.such": "", "grouping.crowd": "grouping.strategy is cell",
		"movement.max_gap": "there is no movement.file", "topology.file": "the topology comes from topology.generator",
	} {
		wantText(t, name, settings.Idle(name), want)
	}
}

func TestAnIdleKeyIsWarnedOfOnceAndOnlyIfItIsTheUsersDoing(t *testing.T) {
	const served = "architecture.kind = 'client-server'\nmulticast.protocol = 'ideal'\n"
	const crowd = "grouping.crowd = 5\n"
	for _, c := range []struct {
		text, flags string
		warnings    int
	}{
		{served, "--sweep architecture.kind=client-server,peer-to-peer", 0},
		{served, "--sweep architecture.transport=unicast,multicast", 0},
		{"multicast.protocol = 'ideal'", "--set architecture.kind=client-server", 0},
		{crowd, "--set architecture.kind=client-server", 1},
		{served, "--set seed=2", 1},
		{crowd, "--set grouping.crowd=6", 1},
		{crowd, "--sweep grouping.crowd=6,7", 1},
		{"", "--set grouping.crowd=20", 0},
		{"sweep.grouping.crowd = [6, 7]", "", 1},
		{Signature + "1\n" + crowd, "", 0},
		{Signature + "1\n", "--sweep grouping.crowd=6,7", 1},
		{crowd + "variant = [{name = 'a'}, {name = 'b', grouping.strategy = 'hybrid'}]", "--set variant=a", 0},
		{"variant = [{name = 'a', grouping.crowd = 20}]", "", 0},
		{crowd + "script.file = 's'", "", 1},
		{"movement.x_column = ''", "", 0},
	} {
		s := parse(t, c.text, strings.FieldsFunc(c.flags, func(r rune) bool { return r == '|' })...)
		if len(s.Warnings) != c.warnings {
			t.Errorf("%q %s warns %q, want %d warnings", c.text, c.flags, s.Warnings, c.warnings)
		}
	}
}

func TestAStepMayCrossTheAreaOnce(t *testing.T) {
	for text, fits := range map[string]bool{
		"game.speed = 1": true, "game.speed = 1.1": false, "game = {move = 0.6, rate = 0.5}": false,
	} {
		settings, _ := parse(t, text).Combination(0)
		if _, err := settings.Resolve(findRouter); (err == nil) != fits {
			t.Errorf("%s gives %v", text, err)
		}
	}
}

func TestAnEntryIsNamedWithItsLineIfAFileGivesIt(t *testing.T) {
	const fault = "[[fault]]\nat = '1s'\nrouter = 'a'\n"
	wantText(t, "in a file", parse(t, fault+fault+fault).Base.Entry("fault", 2), "fault: entry 2 (line 4)")
	wantText(t, "on the command line", parse(t, fault, "--set access=dsl").Base.Entry("access", 1), "access: entry 1")
}
