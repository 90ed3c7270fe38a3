package recording

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestWhoARowIsAbout(t *testing.T) {
	// Each row gives the two columns and the time. Its x is its place in the list.
	for _, c := range []struct{ name, header, rows, column, want, warning string }{
		{"an id that counts rows", "id,player_name", "1,a,0 2,b,0 3,a,1 4,b,1", "", "a b", `from "player_name"`},
		{"an id for each event", "ID,username", "x7,a,0 k2,b,0 p1,a,1 m9,b,1", "", "a b", `from "username"`},
		{"an id that is chosen", "id,name", "1,a,0 2,b,0 3,a,1 4,b,1", "id", "1 2 3 4", ""},
		{"a real id", "id,name", "1,a,0 2,b,0 1,a,1 2,b,1", "", "1 2", ""},
		{"namesakes at one time", "id,name", "1,a,0 2,a,0 3,a,0 4,a,0", "", "1 2 3 4", ""},
		{"namesakes", "id,name", "1,a,0 2,a,0 1,a,1 2,a,1", "", "1 2", ""},
		{"bots", "steamid,name", "7,c,0 0,a,0 0,b,0 7,c,1 0,a,1 0,b,1", "", "7 a b", `"0", are told apart by "name"`},
		{"bots at one time", "steamid,name", "7,c,0 0,a,0 0,b,0", "", "7 a b", "told apart"},
		{"bots out of step", "steamid,name", "0,a,0 0,b,.5 0,a,1 0,b,1.5 0,a,2 0,b,2.5", "", "a b", "told apart"},
		{"bots without an id", "steamid,name", "7,c,0 ,a,0 7,c,1 ,a,1", "", "7 a", "told apart"},
		{"a bot named as an id", "steamid,name", "7,c,0 0,7,0 0,b,0 7,c,1 0,7,1 0,b,1", "", "7 7 (0) b", "told apart"},
		{"a new name, and back", "steamid,name", "7,a,0 7,a,1 7,b,2 7,b,3 7,a,4", "", "7", ""},
		{"names of actions", "player,name", "p,go,0 p,hit,1 p,go,2 p,hit,3 p,go,4 q,go,0 q,hit,1", "", "p q", ""},
	} {
		text := c.header + ",t,x,y\n"
		for i, row := range strings.Fields(c.rows) {
			text += fmt.Sprintf("%s,%d,0\n", row, i)
		}
		r, warnings, err := parse("m", strings.NewReader(text), Options{Player: c.column, TeleportSpeed: 100})
		if err != nil {
			t.Errorf("%s: %v", c.name, err)
			continue
		}
		players, warned := strings.Join(r.Players(), " "), strings.Join(warnings, "\n")
		if players != c.want || !strings.Contains(warned, c.warning) || c.warning == "" && warned != "" {
			t.Errorf("%s: the players are %s, want %s; warnings: %s", c.name, players, c.want, warned)
		}
	}
}

func TestMoreRowNumbersThanThereMayBePlayers(t *testing.T) {
	var rows strings.Builder
	for i := range maxPlayers + 2 {
		fmt.Fprintf(&rows, "%d,p%d,%d,0,0\n", i, i%2, i/2)
	}
	r, _, err := parse("m", strings.NewReader("id,name,t,x,y\n"+rows.String()), Options{})
	if err != nil || len(r.Players()) != 2 {
		t.Errorf("got %v", err)
	}
	_, _, err = parse("m", strings.NewReader("player,other,t,x,y\n"+rows.String()), Options{})
	if err == nil || !strings.Contains(err.Error(), "m:100002: more than the limit of 100000 players") {
		t.Errorf("got %v", err)
	}
}

func TestAnyIdentitiesAreReadOrRefused(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	pick := func() string { return []string{"", "0", "1", "2", "a", "b"}[rng.IntN(6)] }
	read := 0
	for range 1000 {
		text, rows := "id,name,user,t,x,y\n", 1+rng.IntN(12)
		for i := range rows {
			text += fmt.Sprintf("%s,%s,%s,%d,%d,0\n", pick(), pick(), pick(), rng.IntN(1+rows/2), i)
		}
		r, _, err := parse("m", strings.NewReader(text), Options{})
		if err != nil {
			continue
		}
		read++
		if players := r.Players(); len(players) > rows || slices.Contains(players, "") {
			t.Fatalf("%q has the players %q", text, players)
		}
	}
	if read < 200 {
		t.Errorf("only %d were read", read)
	}
}

func TestOnlyAnIDOfDistinctNumbersCountsRows(t *testing.T) {
	for column, want := range map[string]bool{
		"id 1 2 3": true, "player 1 2 3": false, "id 1 2": false, "id 1 2 3 3": false, "id 1 2 x": false,
	} {
		cells := strings.Fields(column)
		c := identity{heading: cells[0], index: map[string]int32{}}
		for _, cell := range cells[1:] {
			c.add(cell)
		}
		if c.numbersTheRows() != want {
			t.Errorf("%s: want %v", column, want)
		}
	}
}

func TestAColumnIsPerRowIfOverHalfOfItsValuesAreNew(t *testing.T) {
	for cells, want := range map[string]bool{"aabb": false, "aab": false, "aabc": true, "ab": true, "a": false} {
		c := identity{index: map[string]int32{}}
		for _, cell := range cells {
			c.add(string(cell))
		}
		if c.isPerRow() != want {
			t.Errorf("%s is per row: %v, want %v", cells, !want, want)
		}
	}
}

func TestNamesShareAnIDOnlyIfTheyTakeManyTurns(t *testing.T) {
	for names, want := range map[string]string{"abab": "7", "ababa": "a b", "aabbaabb": "7", "a-a-a-a": "7"} {
		text := "steamid,name,t,x,y\n"
		for i, name := range names {
			text += fmt.Sprintf("7,%s,%d,0,0\n", strings.Trim(string(name), "-"), i)
		}
		r, _, err := parse("m", strings.NewReader(text), Options{})
		if err != nil || strings.Join(r.Players(), " ") != want {
			t.Errorf("%s gives %v, %v; want %s", names, r.Players(), err, want)
		}
	}
}

func TestSharedIDsAreWarnedOfOnce(t *testing.T) {
	const text = "steamid,name,t,x,y\n0,a,0,0,0\n0,b,0,1,1\n1,c,0,0,0\n1,d,0,1,1\n2,e,0,0,0\n2,f,0,0,0\n"
	r, warnings, err := parse("m", strings.NewReader(text), Options{})
	if err != nil || fmt.Sprint(r.Players()) != "[2 a b c d]" || len(warnings) != 1 { // e and f are in one place
		t.Errorf("got %v, %q, %v", r.Players(), warnings, err)
	}
}
