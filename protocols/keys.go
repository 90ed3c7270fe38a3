package protocols

import (
	"slices"

	"graftsim/protocols/internal/architecture"
	"graftsim/protocols/internal/multicast"
	"graftsim/protocols/internal/node"
	"graftsim/protocols/internal/routing"
	"graftsim/protocols/setup"
)

// Keys returns every key of a run: those of the Config's fields, and those that the built-in parts declare.
// The keys that choose a part take the added names too.
func Keys(added setup.Names) []setup.Row {
	names, parts := added, multicast.Protocols()
	names.Protocols = nil
	for _, part := range parts {
		names.Protocols = append(names.Protocols, part.Name)
		if part.Instant {
			names.Instant = append(names.Instant, part.Name)
		}
	}
	names.Protocols = append(names.Protocols, added.Protocols...)
	names.Architectures = architecture.Kinds()
	names.Transports = architecture.Transports()
	rows := setup.Keys(names)
	for _, k := range slices.Concat(routing.Keys(), protocolKeys(parts), architecture.Keys()) {
		rows = append(rows, setup.RowOf(k))
	}
	return rows
}

// IsInstant reports whether the built-in protocol of this name changes its trees at once and for free.
// That is a bound, which nobody can deploy.
func IsInstant(name setup.Protocol) bool {
	return slices.ContainsFunc(multicast.Protocols(), func(p node.Part) bool { return p.Name == name && p.Instant })
}

// KindOf returns the architecture of this name. Of one that there is not, only the name is set.
func KindOf(name string) setup.Kind {
	for _, k := range architecture.Kinds() {
		if k.Name == name {
			return k
		}
	}
	return setup.Kind{Name: name}
}
