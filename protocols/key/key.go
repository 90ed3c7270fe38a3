// Package key declares scenario keys. A key's name, role, default, range and meaning stand in its
// declaration and nowhere else: scenarios are checked, swept, stored and documented from it.
//
//	var Lifetime = key.New("mospf.lifetime", key.Choice, time.Minute, key.Duration(time.Second, time.Hour),
//		"How long a tree is cached.", key.In(key.Multicast), key.When("multicast.protocol", "mospf"))
//
// Lifetime.Get(config.Values) is then its value in one run.
package key

import "maps"

// Role says who decides a key's value. It is 0 for a key of the whole study.
type Role uint8

// The roles.
const (
	// Condition describes the world: the players, their movement, the game and the network.
	// Nobody wins by having fewer players, so each value gets an answer of its own.
	Condition Role = iota + 1
	// Choice is up to the designer, so its values compete.
	Choice
)

// Scope is the kind of run that a key concerns.
type Scope uint8

// The scopes.
const (
	Game      Scope = iota // a game, as opposed to a script
	Simulated              // a game whose movement is not recorded
	Multicast              // a script, or a game that multicasts
	EveryRun
)

// Match holds where a key has one of some values, written as on the command line.
type Match struct {
	Key    string
	Values []string
	Not    bool // it holds where the key has none of them
	// Or has others that may hold in its place.
	Or []Match
}

// Alternatives are the match itself and those that may hold in its place, each without its Or.
func (m Match) Alternatives() []Match {
	return append([]Match{{Key: m.Key, Values: m.Values, Not: m.Not}}, m.Or...)
}

// Rules are what a declaration says beyond the key's values. Options set them.
type Rules struct {
	Scope Scope
	// Needs must all hold for the key to have an effect.
	Needs []Match
	// Former, if set, is what a stored scenario means by lacking the key.
	Former string
	// Instead, if set, is the default where Where holds.
	Instead string
	Where   Match
}

// Leaders names the keys that decide whether it has an effect.
func (r Rules) Leaders() (names []string) {
	for _, need := range r.Needs {
		for _, m := range need.Alternatives() {
			names = append(names, m.Key)
		}
	}
	return names
}

// Option adds to a declaration.
type Option func(*Rules)

// In gives a key another scope than Game.
func In(scope Scope) Option { return func(r *Rules) { r.Scope = scope } }

// When says that a key has an effect only where another has one of these values. Setting it in vain is warned of.
func When(other string, values ...string) Option {
	return func(r *Rules) { r.Needs = append(r.Needs, Match{Key: other, Values: values}) }
}

// Unless says that a key has no effect where another has one of these values.
func Unless(other string, values ...string) Option {
	return func(r *Rules) { r.Needs = append(r.Needs, Match{Key: other, Values: values, Not: true}) }
}

// Either makes one condition of several, of which one must hold. Each is a When, an Unless or an Either.
func Either(one, other Option, more ...Option) Option {
	var given Rules
	for _, option := range append([]Option{one, other}, more...) {
		option(&given)
	}
	var all []Match
	for _, need := range given.Needs {
		all = append(all, need.Alternatives()...)
	}
	either := all[0]
	either.Or = all[1:]
	return func(r *Rules) { r.Needs = append(r.Needs, either) }
}

// Formerly gives the value that leaves results as they were before the key existed. Stored scenarios
// that lack it get that.
func Formerly(value string) Option { return func(r *Rules) { r.Former = value } }

// DefaultWhen gives a key another default where another key has a value.
func DefaultWhen(other, is, value string) Option {
	return func(r *Rules) { r.Instead, r.Where = value, Match{Key: other, Values: []string{is}} }
}

// Row is a key as a table of keys holds it. Its value is kept in an R.
type Row[R any] struct {
	Field[R]
	Rules
	Role    Role
	Meaning string
	Default Value[R]
}

// Bind declares a key whose value is kept in a field of R.
func Bind[R, T any](
	name string, role Role, initial T, kind Kind[T], at func(*R) *T, meaning string, options ...Option,
) Row[R] {
	row := Row[R]{Field: At(name, kind, at), Role: role, Meaning: meaning}
	row.Default = Value[R]{TOML: kind.Format(initial), Apply: func(r *R) { *at(r) = initial }}
	for _, option := range options {
		option(&row.Rules)
	}
	return row
}

// Within returns the row for an S that holds the R.
func Within[S, R any](row Row[R], at func(*S) *R) Row[S] {
	field := Field[S]{Name: row.Name, Shape: row.Shape}
	field.Get = func(s *S) Value[S] { return within(row.Get(at(s)), at) }
	field.Parse = func(r Raw, dir string) (Value[S], error) {
		v, err := row.Parse(r, dir)
		return within(v, at), err
	}
	return Row[S]{Field: field, Rules: row.Rules, Role: row.Role, Meaning: row.Meaning, Default: within(row.Default, at)}
}

func within[S, R any](v Value[R], at func(*S) *R) Value[S] {
	outer := Value[S]{TOML: v.TOML, Label: v.Label, Path: v.Path, Apply: func(s *S) { v.Apply(at(s)) }}
	if v.Resolve != nil {
		outer.Resolve = func(s *S, w World) error { return v.Resolve(at(s), w) }
	}
	return outer
}

// Values are one run's values of the keys that New declares. The zero value has every default.
type Values struct {
	byName map[string]any // copied on each change, since runs share it
}

// Key is a key whose values are of type T, and are kept in Values.
type Key[T any] struct {
	name, meaning string
	role          Role
	initial       T
	kind          Kind[T]
	options       []Option
}

// Any is a Key of any type.
type Any interface{ Row() Row[Values] }

// New declares a key, named as in "quadtree.depth".
func New[T any](name string, role Role, initial T, kind Kind[T], meaning string, options ...Option) Key[T] {
	return Key[T]{name: name, meaning: meaning, role: role, initial: initial, kind: kind, options: options}
}

// Name is the key's name in a scenario.
func (k Key[T]) Name() string { return k.name }

// Default is its value where a scenario gives none.
func (k Key[T]) Default() T { return k.initial }

// Get returns its value in one run. It looks the name up, so a part reads its keys once, as it starts.
func (k Key[T]) Get(values Values) T {
	if x, given := values.byName[k.name].(T); given {
		return x
	}
	return k.initial
}

// Set changes its value, with no check of range. Copies of values stay as they are.
func (k Key[T]) Set(values *Values, x T) {
	changed := map[string]any{}
	maps.Copy(changed, values.byName)
	changed[k.name] = x
	values.byName = changed
}

// Row returns the key for a table of keys.
func (k Key[T]) Row() Row[Values] {
	get := func(values *Values) T { return k.Get(*values) }
	row := Row[Values]{Field: newField(k.name, k.kind, get, k.Set), Role: k.role, Meaning: k.meaning}
	row.Default = row.Get(&Values{})
	for _, option := range k.options {
		option(&row.Rules)
	}
	return row
}
