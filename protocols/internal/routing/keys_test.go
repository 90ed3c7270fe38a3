package routing

import (
	"testing"
	"time"

	"graftsim/protocols/key"
)

func TestATimeoutMustOutlastTheIntervalThatRestartsIt(t *testing.T) {
	for timers, valid := range map[Timers]bool{
		{ProbeInterval: 10, NeighbourTimeout: 11, ReportInterval: 60, RouteExpiry: 61}: true,
		{ProbeInterval: 10, NeighbourTimeout: 10, ReportInterval: 60, RouteExpiry: 61}: false,
		{ProbeInterval: 10, NeighbourTimeout: 11, ReportInterval: 60, RouteExpiry: 60}: false,
	} {
		if err := timers.Check(); (err == nil) != valid {
			t.Errorf("%+v gives %v", timers, err)
		}
	}
}

func TestATimerIsFromATenthOfASecondToAWeek(t *testing.T) {
	for text, valid := range map[string]bool{"99ms": false, "100ms": true, "168h": true, "169h": false} {
		if _, err := HoldDown.Row().Parse(text, "."); (err == nil) != valid {
			t.Errorf("%s gives %v", text, err)
		}
	}
}

// 35 s and 140 s to notice; three hold-downs of 120 and reports of 60; and 5 for each of 30 hops, there and back.
func TestRoutesSettleOnceNewsHasCrossedTheLongestRouteBothWays(t *testing.T) {
	if got := TimersOf(key.Values{}).SettleTime(); got != 1015*time.Second || MaxRounds < 60 {
		t.Errorf("they settle in %v and %d rounds, want 1015 s and at least 60", got, MaxRounds)
	}
}
