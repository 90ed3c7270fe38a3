package peer

import (
	"testing"
	"time"

	"graftsim/protocols/internal/hosts"
	"graftsim/protocols/internal/hosts/hoststest"
	"graftsim/protocols/setup"
	"graftsim/protocols/setup/setuptest"
)

// Ten updates a second reach four members each. Making them takes 50 units.
func TestTheForecastCountsThePeersCopies(t *testing.T) {
	c := hoststest.Config(setuptest.PeerToPeer, 6)
	c.Cost.UpdateMessage, c.Cost.InputMessage, c.Cost.InputProcessing = 3, 7, 5
	c.Architecture.PlayerCPU, c.Game.InputBytes = 2*time.Second, 12
	size := hosts.Size{Sends: 10, Audience: 4}
	f := Forecast(c, size)
	if s := f.Senders; f.Updates != 10 || f.Receptions != 40 || f.Unicasts != 40 || f.ToldOfEachJoin != 4 ||
		!s.Players || s.Hosts != 6 || s.Packets != 40 || s.Bytes != 40*128 || s.Busy != 2*(80*3+50) {
		t.Errorf("states by unicast: %+v", f)
	}
	c.Architecture.Transport, c.Architecture.Input = setup.IPMulticast, setup.Distributed
	f = Forecast(c, size)
	if s := f.Senders; f.Unicasts != 0 || f.ToldOfEachJoin != 0 || s.Bytes != 10*40 || s.Busy != 2*(50*7+50) {
		t.Errorf("inputs by multicast: %+v", f)
	}
}
