package results

import "graftsim/results/internal/record"

// Parameters are a run's swept keys, in order. Get(key) returns a key's Value, and whether there is one.
type Parameters = record.Parameters

// Parameter is a swept Key and its Value in one run. A named variant has the key "variant".
type Parameter = record.Parameter

// Value is a number, a string or a boolean, which String() gives as a person reads it. Values compare with ==.
type Value = record.Value

// Number is a numeric value. JSON has no infinity or NaN, so those become text.
func Number(x float64) Value { return record.Number(x) }

// Integer is a whole number, kept exactly.
func Integer(n int64) Value { return record.Integer(n) }

// Text is a string value. Durations and rates are given as the user wrote them.
func Text(s string) Value { return record.Text(s) }

// Bool is a boolean value.
func Bool(b bool) Value { return record.Bool(b) }
