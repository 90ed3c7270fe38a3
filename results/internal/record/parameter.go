package record

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"

	"graftsim/results/internal/format"
)

// Value is a swept key's value: a number, a string or a boolean. Values compare with ==.
type Value struct {
	text   string
	quoted bool
}

// Number is a numeric value. JSON has no infinity or NaN, so those become text.
func Number(x float64) Value {
	if !format.Finite(x) {
		return Text(fmt.Sprint(x))
	}
	return Value{text: format.Exact(x)}
}

// Integer is a whole number, kept exactly.
func Integer(n int64) Value { return Value{text: strconv.FormatInt(n, 10)} }

// Text is a string value. Durations and rates are given as the user wrote them.
func Text(s string) Value { return Value{text: s, quoted: true} }

// Bool is a boolean value.
func Bool(b bool) Value { return Value{text: strconv.FormatBool(b)} }

// IsText reports whether a value is a string, and not a number or a boolean.
func IsText(v Value) bool { return v.quoted }

// String is the value as a person reads it, without quotes.
func (v Value) String() string { return v.text }

// MarshalJSON writes the value with its own type.
func (v Value) MarshalJSON() ([]byte, error) {
	if v.quoted || v.text == "" {
		return json.Marshal(v.text)
	}
	return []byte(v.text), nil
}

// UnmarshalJSON reads a number, a string or a boolean.
func (v *Value) UnmarshalJSON(data []byte) error {
	switch data[0] {
	case '"':
		v.quoted = true
		return json.Unmarshal(data, &v.text)
	case '{', '[', 'n':
		return fmt.Errorf("a parameter must be a number, a string or a boolean, not %s", data)
	}
	*v = Value{text: string(data)}
	return nil
}

// Parameter is a swept key and its value in one run. A named variant has the key "variant".
type Parameter struct {
	Key   string
	Value Value
}

// Parameters are a run's swept keys. In JSON they are an object that keeps their order.
type Parameters []Parameter

// Get returns the value of key, and whether there is one.
func (ps Parameters) Get(key string) (Value, bool) {
	for _, p := range ps {
		if p.Key == key {
			return p.Value, true
		}
	}
	return Value{}, false
}

// MarshalJSON writes an object, in order.
func (ps Parameters) MarshalJSON() ([]byte, error) {
	out := []byte{'{'}
	for i, p := range ps {
		key, keyErr := json.Marshal(p.Key)
		value, valueErr := p.Value.MarshalJSON()
		if err := errors.Join(keyErr, valueErr); err != nil {
			return nil, err
		}
		if i > 0 {
			out = append(out, ',')
		}
		out = append(append(append(out, key...), ':'), value...)
	}
	return append(out, '}'), nil
}

// UnmarshalJSON reads an object, in order.
func (ps *Parameters) UnmarshalJSON(data []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	if open, err := decoder.Token(); err != nil || open != json.Delim('{') {
		return errors.New("parameters must be an object")
	}
	*ps = nil
	for decoder.More() {
		key, err := decoder.Token()
		if err != nil {
			return err
		}
		p := Parameter{Key: fmt.Sprint(key)}
		if err := decoder.Decode(&p.Value); err != nil {
			return err
		}
		*ps = append(*ps, p)
	}
	return nil
}
