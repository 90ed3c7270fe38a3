package dvmrp

import (
	"time"

	"graftsim/protocols/key"
)

const week = 7 * 24 * time.Hour

var timer = key.Duration(100*time.Millisecond, week)

// The keys, with the draft's defaults. Those of the route exchange serve every protocol, and are in package routing.
var (
	PruneLifetime = key.New("dvmrp.prune_lifetime", key.Choice, 2*time.Hour, key.Duration(2*time.Second, week),
		"A prune lasts from half of this to all of it.")
	PruneRetry = key.New("dvmrp.prune_retry", key.Choice, 3*time.Second, timer,
		"The first back-off before a prune is sent again.")
	GraftRetry = key.New("dvmrp.graft_retry", key.Choice, 5*time.Second, timer,
		"The first wait for a graft's acknowledgement.")
	CacheLifetime = key.New("dvmrp.cache_lifetime", key.Choice, 300*time.Second, timer,
		"How long an idle entry without prunes is kept.")
)

// settings are one run's values of the keys.
type settings struct{ PruneLifetime, PruneRetry, GraftRetry, CacheLifetime time.Duration }

func settingsOf(v key.Values) *settings {
	return &settings{PruneLifetime.Get(v), PruneRetry.Get(v), GraftRetry.Get(v), CacheLifetime.Get(v)}
}
