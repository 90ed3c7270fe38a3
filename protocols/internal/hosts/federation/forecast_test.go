package federation

import (
	"testing"
	"time"

	"graftsim/protocols/internal/hosts"
	"graftsim/protocols/internal/hosts/hoststest"
	"graftsim/protocols/setup"
	"graftsim/protocols/setup/setuptest"
)

// Ten updates a second reach twelve members each, through four reflectors.
func TestTheForecastCountsTheReflectorsCopies(t *testing.T) {
	for _, test := range []struct {
		transport              setup.Transport
		sharding               setup.Sharding
		copies, unicasts, told float64
	}{
		{setup.Unicast, "", 120, 130, 0},
		{setup.IPMulticast, "", 10, 10, 0},
		{setup.Unicast, setup.ByRegion, 120 + 10*3, 160, 3.0 / 4},
	} {
		c := hoststest.Config(setuptest.Federated, 20)
		c.Architecture.Transport, c.Architecture.Sharding = test.transport, test.sharding
		c.Cost.UpdateMessage, c.Architecture.ServerCPU = 3, 2*time.Second
		f := forecast(c, hosts.Size{Sends: 10, Audience: 12})
		if s := f.Senders; f.Updates != 10 || f.Receptions != 120 || f.Unicasts != test.unicasts ||
			f.ToldOfEachJoin != test.told || s.Hosts != 4 || s.Packets != test.copies ||
			s.Bytes != 128*test.copies || s.Busy != 6*(10+test.copies) {
			t.Errorf("%+v: %+v", test, f)
		}
	}
}
