package setup

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"graftsim/protocols/key"
)

// namesOf lists the architectures of which something is true.
func namesOf(kinds []Kind, is func(Kind) bool) (names []string) {
	for _, k := range kinds {
		if is(k) {
			names = append(names, k.Name)
		}
	}
	return names
}

func onlyWithProvider(kinds []Kind) key.Option {
	return key.Unless("architecture.kind", namesOf(kinds, func(k Kind) bool { return !k.Provided })...)
}

func oneOfKinds(kinds []Kind) key.Kind[Kind] {
	names := namesOf(kinds, func(Kind) bool { return true })
	words := key.OneOf(names...)
	return key.Kind[Kind]{
		Shape: words.Shape,
		Parse: func(r key.Raw, w key.World) (Kind, error) {
			name, err := words.Parse(r, w)
			if err != nil {
				return Kind{}, err
			}
			return kinds[slices.Index(names, name)], nil
		},
		Format: func(k Kind) string { return words.Format(k.Name) },
		Label:  func(k Kind) key.Raw { return k.Name },
	}
}

func architectureKeys(kinds []Kind, transports []Transport) []Row {
	withProvider := onlyWithProvider(kinds)
	multicasting := strings.Join(namesOf(kinds, func(k Kind) bool { return k.Transport == IPMulticast }), " and ")
	return []Row{
		choice("architecture.kind", first(kinds), oneOfKinds(kinds),
			func(c *Config) *Kind { return &c.Architecture.Kind },
			"Who carries a group's updates."),
		choice("architecture.input", Local, key.OneOf(Local, Central, Distributed),
			func(c *Config) *Input { return &c.Architecture.Input },
			"Where input becomes state: at the player, at a game server or at every peer."),
		choice("architecture.transport", "", key.OneOf(append([]Transport{""}, transports...)...),
			func(c *Config) *Transport { return &c.Architecture.Transport },
			"The default is multicast for "+multicasting+", and unicast otherwise."),
		choice("architecture.server", Centre, routerOrCentre(), func(c *Config) *int { return &c.Architecture.Server },
			"Where the game server or the control server is. By default, placement decides for the first, "+
				"and the second is at the centre.", withProvider),
		choice("architecture.placement", NearPlayers, key.OneOf(Spread, Centred, NearPlayers),
			func(c *Config) *Placement { return &c.Architecture.Placement },
			"Where the servers or reflectors go.", withProvider),
		choice("architecture.sites", nil, key.Routers(), func(c *Config) *[]int { return &c.Architecture.Sites },
			"The routers among which placement may choose. The default is all.", withProvider),
		choice("architecture.sharding", "", key.OneOf("", ByRegion, ByZone),
			func(c *Config) *Sharding { return &c.Architecture.Sharding },
			"A player uses the nearest server or reflector, or the server of its part of the area. By default servers"+
				" go by region, and reflectors by group.", withProvider),
		condition("architecture.server_bandwidth", 10e9, key.Rate(),
			func(c *Config) *float64 { return &c.Architecture.ServerBandwidth },
			"Of each server and reflector.", withProvider),
		condition("architecture.server_delay", time.Millisecond, key.Duration(0, time.Hour),
			func(c *Config) *time.Duration { return &c.Architecture.ServerDelay },
			"One way, of the line that each server and reflector has to itself.", withProvider),
		condition("architecture.server_loss", 0, key.Number(0, 1),
			func(c *Config) *float64 { return &c.Architecture.ServerLoss },
			"The chance that a packet is lost on that line, each way.", withProvider),
		condition("architecture.server_cpu", 0, key.Duration(0, time.Second),
			func(c *Config) *time.Duration { return &c.Architecture.ServerCPU },
			"A server's or reflector's time for one processing unit.", withProvider),
		condition("architecture.player_cpu", 0, key.Duration(0, time.Second),
			func(c *Config) *time.Duration { return &c.Architecture.PlayerCPU },
			"The same on a player's machine."),
		choice("architecture.session_retry", time.Second, key.Duration(10*time.Millisecond, time.Hour),
			func(c *Config) *time.Duration { return &c.Architecture.SessionRetry },
			"The wait for an acknowledgement until the round trip has been measured."),
	}
}

func costKeys(kinds []Kind) []Row {
	price, withProvider := key.Number(0, 1e6), onlyWithProvider(kinds)
	return []Row{
		condition("cost.alpha", 1, price, func(c *Config) *float64 { return &c.Cost.Alpha },
			"The fixed price of a discovery message in Zou et al. Only `model.*` uses it."),
		condition("cost.beta", 1, price, func(c *Config) *float64 { return &c.Cost.Beta },
			"The same for a join or a leave."),
		condition("cost.input_processing", 1, price, func(c *Config) *float64 { return &c.Cost.InputProcessing },
			"Processing units to turn an input into state: f_i internal of Bauer et al."),
		condition("cost.correlation", 1, price, func(c *Config) *float64 { return &c.Cost.Correlation },
			"Units to correlate an update: f_c."),
		condition("cost.input_message", 1, price, func(c *Config) *float64 { return &c.Cost.InputMessage },
			"Units to send or receive an input: f_i network."),
		condition("cost.update_message", 1, price, func(c *Config) *float64 { return &c.Cost.UpdateMessage },
			"Units to send or receive an update: f_u network."),
		condition("cost.egress_per_gb", 0, price, func(c *Config) *float64 { return &c.Cost.EgressPerGB },
			"The price of 10⁹ bytes that servers or reflectors send, in any currency.", withProvider),
		condition("cost.server_per_hour", 0, price, func(c *Config) *float64 { return &c.Cost.ServerPerHour },
			"The price of a server or reflector for an hour.", withProvider),
	}
}

func netcodeKeys(kinds []Kind) []Row {
	servers := key.When("architecture.kind", namesOf(kinds, func(k Kind) bool { return k.Served })...)
	return []Row{
		choice("netcode.budget", 0, key.OrZero(key.Rate()), func(c *Config) *float64 { return &c.Netcode.Budget },
			"The most that states and events to one client may take, IP headers included; 0 is no limit.", servers),
		choice("netcode.delta_bytes", 0, key.Integer(0, 8972), func(c *Config) *int { return &c.Netcode.DeltaBytes },
			"A state against a baseline that has been acknowledged. One that has not changed is then not sent. "+
				"0 sends every state whole.", servers),
		choice("netcode.dead_reckoning", 0, key.Length(0, 2),
			func(c *Config) *float64 { return &c.Netcode.DeadReckoning },
			"Send a state only when the receivers' estimate would be this far off; 0 sends all."),
		choice("netcode.heartbeat", time.Second, key.Duration(time.Millisecond, time.Hour),
			func(c *Config) *time.Duration { return &c.Netcode.Heartbeat },
			"Under dead reckoning, send a state this often in any case.", key.Unless("netcode.dead_reckoning", "0")),
		condition("game.npcs", 0, key.Integer(0, MaxHosts), func(c *Config) *int { return &c.Game.NPCs },
			"Entities that the servers run. They move and send as players do."),
		condition("entity", nil, entityClasses(), func(c *Config) *[]EntityClass { return &c.Game.Entities },
			"Classes of entities that the servers run."),
	}
}

func entityClasses() key.Kind[[]EntityClass] {
	type class = EntityClass
	complete := func(c class) error {
		if c.Name == "" || c.Count < 0 {
			return errors.New(`needs a name and a count, as in name = "loot" and count = 3000`)
		}
		return nil
	}
	one := key.Record(class{Count: -1, Speed: LikePlayers, Priority: 1}, complete,
		key.At("name", key.Name(), func(c *class) *string { return &c.Name }),
		key.At("count", key.Integer(0, MaxHosts), func(c *class) *int { return &c.Count }),
		key.At("rate", key.OrWord(key.Number(0.001, 10_000), "", 0), func(c *class) *float64 { return &c.Rate }),
		key.At("bytes", key.OrWord(payload(), "", 0), func(c *class) *int { return &c.Bytes }),
		key.At("changes_per_s", key.Number(0, 1000), func(c *class) *float64 { return &c.ChangesPerSecond }),
		key.At("speed", key.OrWord(key.Speed(0, 1000), "", LikePlayers), func(c *class) *float64 { return &c.Speed }),
		key.At("range", key.OrWord(key.Length(1e-6, 2), "", 0), func(c *class) *float64 { return &c.Range }),
		key.At("priority", key.Number(1e-6, 1e6), func(c *class) *float64 { return &c.Priority }),
	)
	return key.Checked(key.List("tables", one), func(classes []class) error {
		if len(classes) > maxClasses {
			return fmt.Errorf("more than the limit of %d classes", maxClasses)
		}
		for i, c := range classes {
			if slices.ContainsFunc(classes[:i], func(other class) bool { return other.Name == c.Name }) {
				return key.InEntry(i+1, fmt.Errorf("two classes are called %q", c.Name))
			}
		}
		return nil
	})
}

const maxClasses = 100
