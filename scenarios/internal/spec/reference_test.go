package spec

import (
	"flag"
	"fmt"
	"strings"
	"testing"

	"graftsim/internal/testenv"
	"graftsim/protocols/key"
)

var update = flag.Bool("update", false, "rewrite the tables of docs/keys.md")

func TestReferenceListsEveryKey(t *testing.T) {
	roles := map[key.Role]string{key.Condition: "condition", key.Choice: "choice"}
	tables, heading := "", "?"
	for _, k := range builtIn.keys {
		if k.heading() != heading {
			heading = k.heading()
			title := "[" + heading + "]"
			if heading == "" {
				title = "Top level"
			}
			tables += "\n### " + title + "\n\n" + testenv.Head("Key", "Default", "Values", "Role", "Meaning")
		}
		initial := "`" + k.Default.TOML + "`"
		if k.Default.Empty() || k.Name == "name" {
			initial = ""
		}
		tables += testenv.Row("`"+k.Name+"`", initial, describeValues(k.Shape), roles[k.Role], k.Meaning+describeNeeds(k.Needs))
	}
	testenv.Reference(t, "keys.md", *update, []testenv.Block{{Name: "keys", Text: tables + "\n"}})
}

func describeValues(shape key.Shape) string {
	if shape.Of == nil || len(shape.Of.Fields) == 0 {
		return shape.Accepts
	}
	var fields []string
	for _, f := range shape.Of.Fields {
		fields = append(fields, "`"+f.Name+"`")
	}
	return shape.Accepts + ": " + strings.Join(fields, ", ")
}

func describeNeeds(needs []key.Match) (text string) {
	for _, need := range needs {
		if len(need.Or) == 0 {
			text += fmt.Sprintf(" %s where `%s` is %s.", map[bool]string{false: "Only", true: "Not"}[need.Not], need.Key, listValues(need))
			continue
		}
		var parts []string
		for _, m := range need.Alternatives() {
			parts = append(parts, fmt.Sprintf("`%s` is %s%s", m.Key, map[bool]string{true: "not "}[m.Not], listValues(m)))
		}
		text += " Only where " + strings.Join(parts, " or ") + "."
	}
	return text
}

func listValues(m key.Match) string {
	return strings.NewReplacer("[]", "empty", "{}", "empty").Replace(strings.Join(m.Values, ", "))
}
