package slurm

import (
	"os/exec"
	"strings"
	"testing"

	"graftsim/internal/testenv"
)

func TestArrayLimit(t *testing.T) {
	for config, want := range map[string]int{
		"":                              1001,
		"MaxArraySize            = 4\n": 4,
		"MaxArraySize = 100000\nSchedulerParameters = bf_continue,max_array_tasks=500\n": 500,
	} {
		if got := arrayLimit(config); got != want {
			t.Errorf("%q gives %d, want %d", config, got, want)
		}
	}
}

func TestWordsReachTheProgramAsTheyAre(t *testing.T) {
	words := []string{"$(echo x)", "`echo x`", "it's", `a "b" \c`, "two\nlines", "*", "$HOME", ""}
	cmd := exec.Command(testenv.Tool(t, "sh"))
	cmd.Stdin = strings.NewReader(script(append([]string{"printf", "%s|"}, words...)...))
	if got, err := cmd.Output(); err != nil || string(got) != strings.Join(words, "|")+"|" {
		t.Errorf("got %q, %v", got, err)
	}
}
