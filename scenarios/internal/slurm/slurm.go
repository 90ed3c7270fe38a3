// Package slurm submits a study as a job array, and a job that reports on it.
package slurm

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

// Study is what to submit. Paths are absolute, and the same on every node.
type Study struct {
	Name     string
	Program  string
	Scenario string
	Out      string
	Logs     string   // a folder
	Flags    []string // for each task's `graftsim run`
	Jobs     int      // runs at once in a task; 0 is as many as it has CPUs
	Tasks    int      // at most this many
	Options  []string // for sbatch
}

// Submission is what Slurm accepted.
type Submission struct {
	Array, Report string // job ids
	Tasks         int
}

// Submit queues both jobs. It does not wait for them, unless an option says so.
func Submit(ctx context.Context, s Study) (Submission, error) {
	if _, err := exec.LookPath("sbatch"); err != nil {
		return Submission{}, errors.New("--slurm needs Slurm's sbatch, which is not on the PATH")
	}
	// Without scontrol, the default limit is the best guess.
	config, _ := exec.CommandContext(ctx, "scontrol", "show", "config").Output()
	sub := Submission{Tasks: min(s.Tasks, arrayLimit(string(config)))}
	if sub.Tasks < 1 {
		return sub, errors.New("this cluster allows no job arrays; run shards with --shard in jobs of your own")
	}
	var err error
	sub.Array, err = s.sbatch(ctx, s.taskScript(sub.Tasks), "%A_%a.log", fmt.Sprintf("--array=0-%d", sub.Tasks-1))
	if err != nil {
		return sub, err
	}
	// After any end, so that the report names what a failed task left out.
	sub.Report, err = s.sbatch(ctx, script(s.Program, "report", s.Out)+"\n", "%j_report.log", "--dependency=afterany:"+sub.Array)
	if err != nil {
		return sub, fmt.Errorf("job array %s is queued, but its report job is not; run `graftsim report` after it: %w", sub.Array, err)
	}
	return sub, nil
}

// arrayLimit reads the largest array from the output of `scontrol show config`.
func arrayLimit(config string) int {
	setting := func(name string, otherwise int) int {
		if match := regexp.MustCompile(`\b` + name + `\s*=\s*(\d+)`).FindStringSubmatch(config); match != nil {
			if n, err := strconv.Atoi(match[1]); err == nil {
				return n
			}
		}
		return otherwise
	}
	size := setting("MaxArraySize", 1001)
	return min(size, setting("max_array_tasks", size))
}

func (s Study) taskScript(tasks int) string {
	jobs := `"${SLURM_CPUS_PER_TASK:-1}"`
	if s.Jobs > 0 {
		jobs = strconv.Itoa(s.Jobs)
	}
	words := append([]string{s.Program, "run", s.Scenario, "--out", s.Out}, s.Flags...)
	return fmt.Sprintf("%s --jobs %s --shard \"$SLURM_ARRAY_TASK_ID/%d\"\n", script(words...), jobs, tasks)
}

// script starts a shell script that runs the words as they are.
func script(words ...string) string {
	text := "#!/bin/sh\nexec"
	for _, word := range words {
		text += " '" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	return text
}

// sbatch returns the job's id. Later options win: the user's follow those that
// are only a default, and precede the one that the study depends on.
func (s Study) sbatch(ctx context.Context, script, log, essential string) (string, error) {
	log = filepath.Join(strings.ReplaceAll(s.Logs, "%", "%%"), log)
	args := append([]string{"--parsable", "--job-name=graftsim-" + s.Name, "--output=" + log}, s.Options...)
	cmd := exec.CommandContext(ctx, "sbatch", append(args, essential)...)
	var complaint bytes.Buffer
	cmd.Stdin, cmd.Stderr = strings.NewReader(script), &complaint
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("sbatch: %w: %s", err, bytes.TrimSpace(complaint.Bytes()))
	}
	// A site's filters may print notes first, and a federation adds ";cluster".
	ids := regexp.MustCompile(`(?m)^(\d+)(;.*)?$`).FindAllSubmatch(out, -1)
	if ids == nil {
		return "", fmt.Errorf("sbatch gave no job id: %s%s", out, bytes.TrimSpace(complaint.Bytes()))
	}
	return string(ids[len(ids)-1][1]), nil
}
