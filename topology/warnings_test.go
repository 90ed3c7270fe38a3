package topology

import (
	"strings"
	"testing"
	"time"
)

func TestADetourMattersFromATenthInTheMeanOrTwiceAndTenMillisecondsOnce(t *testing.T) {
	const ms = time.Millisecond
	for d, want := range map[detours]bool{
		{excess: 0.1}: true, {excess: 0.099}: false,
		{taken: 40 * ms, quickest: 20 * ms}: true, {taken: 39 * ms, quickest: 20 * ms}: false,
		{taken: 11 * ms, quickest: ms}: true, {taken: 10 * ms, quickest: ms}: false,
	} {
		if d.matter() != want {
			t.Errorf("%+v matters: %v, want %v", d, !want, want)
		}
	}
}

func TestThePairThatLosesMostTimeIsNamed(t *testing.T) {
	// Two triangles lose 8 and 18 ms on their long sides, and the quickest routes in each take 4 ms together.
	d := networkOf("a-b:1ms b-c:1ms a-c:10ms x-y:1ms y-z:1ms x-z:20ms").hopDetours()
	if want := (detours{26.0 / 8, 3, 5, 20 * time.Millisecond, 2 * time.Millisecond}); d != want {
		t.Errorf("got %+v, want %+v", d, want)
	}
}

func TestOnlyLinksWithoutAWeightAreWarnedOf(t *testing.T) {
	n := networkOf("a-b b-c")
	n.Links[0].Weight = 0.5
	got := strings.Join(n.RoutingWarnings(Weight), "|")
	if !strings.HasSuffix(got, `1 of the 2 links, such as "b" to "c"`) {
		t.Errorf("it warns %q", got)
	}
	n.Links[1].Weight = 2
	if got := n.RoutingWarnings(Weight); got != nil {
		t.Errorf("with all weights it warns %q", got)
	}
}
