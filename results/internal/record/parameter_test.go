package record

import (
	"encoding/json"
	"math"
	"slices"
	"testing"
)

func TestParametersKeepTheirOrderAndTypesInJSON(t *testing.T) {
	const text = `{"z":0.5,"seed":9007199254740993,"on":true,"name":"5","a\"":"+Inf"}`
	want := Parameters{
		{"z", Number(0.5)}, {"seed", Integer(1<<53 + 1)}, {"on", Bool(true)}, {"name", Text("5")},
		{`a"`, Number(math.Inf(1))},
	}
	if got, err := json.Marshal(want); err != nil || string(got) != text {
		t.Errorf("wrote %s, %v; want %s", got, err, text)
	}
	got := Parameters{{"old", Integer(1)}}
	if err := json.Unmarshal([]byte(text), &got); err != nil || !slices.Equal(got, want) {
		t.Errorf("read %v, %v; want %v", got, err, want)
	}
}

func TestParametersAreAnObjectOfPlainValues(t *testing.T) {
	for _, text := range []string{`[]`, `3`, `{"a":null}`, `{"a":[1]}`, `{"a":{}}`} {
		var got Parameters
		if err := json.Unmarshal([]byte(text), &got); err == nil {
			t.Errorf("%s is read as %v", text, got)
		}
	}
}

func TestAKeyThatWasNotSweptHasAnEmptyValue(t *testing.T) {
	ps := Parameters{{"a", Integer(1)}, {"b", Text("2")}}
	if v, has := ps.Get("b"); !has || !IsText(v) || v.String() != "2" {
		t.Errorf("b is %#v, want the text 2", v)
	}
	v, has := ps.Get("c")
	if text, err := json.Marshal(v); has || err != nil || string(text) != `""` {
		t.Errorf("c is %s, %v; want an empty text", text, err)
	}
}
