package scenarios

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"

	"graftsim/scenarios/internal/slurm"
	"graftsim/scenarios/internal/spec"
	"graftsim/scenarios/internal/store"
)

// Slurm says how to submit a study.
type Slurm struct {
	// Program is the graftsim command, at a path that the nodes see too. It must
	// be the calling program, or else the folder's runs count as another build's.
	Program string
	// Tasks is the most tasks that the job array has; 0 is 1,000. It never has
	// more than the cluster allows, or than there are runs.
	Tasks int
	// Options go to sbatch for both jobs, each as in "--time=2:00:00".
	Options []string
}

// Submit prepares the result folder and queues a Slurm job array that does the
// runs, and a job that then writes the report. It returns the ids of both.
// Jobs is for each task, where 0 is one for each of its CPUs.
func (s *Scenario) Submit(ctx context.Context, o Options, cluster Slurm) (array, report string, err error) {
	if err := s.checkOptions(o); err != nil {
		return "", "", err
	}
	switch {
	case o.Out == "" || o.Shards != 0:
		return "", "", badInput("--slurm needs --out, and chooses the shards itself")
	case cluster.Tasks < 0:
		return "", "", badInput("--slurm-tasks: %d is negative", cluster.Tasks)
	}
	p, err := s.plan()
	if err != nil {
		return "", "", err
	}
	if len(p.Scenario) > spec.MaxBytes {
		return "", "", badInput("%s: with every swept value spelt out, the scenario is too large for the tasks to read", s.path)
	}
	out, err := filepath.Abs(o.Out)
	if err != nil {
		return "", "", err
	}
	folder := store.Folder(out)
	name, err := s.begin(folder, p, logger{o.Log})
	if err != nil {
		return "", "", err
	}
	study := slurm.Study{
		Name: filepath.Base(s.DefaultOut()), Program: cluster.Program, Scenario: folder.Path(name), Out: out,
		Logs: folder.Path(store.Dir + "/slurm"), Jobs: o.Jobs, Tasks: min(p.runs(), cmp.Or(cluster.Tasks, 1000)), Options: cluster.Options,
	}
	if study.Flags, err = o.flags(); err != nil {
		return "", "", err
	}
	if err := os.MkdirAll(study.Logs, 0o777); err != nil {
		return "", "", err
	}
	queued, err := slurm.Submit(ctx, study)
	if err == nil {
		logger{o.Log}.printf("%s in %s; logs go to %s", count(p.runs(), "run"), count(queued.Tasks, "task"), study.Logs)
	}
	return queued.Array, queued.Report, err
}

// flags spells the options that each task needs as the command line does.
func (o Options) flags() (flags []string, err error) {
	if o.Verify {
		flags = append(flags, "--verify")
	}
	if len(o.Traces) == 0 {
		return flags, nil
	}
	for _, path := range o.Traces {
		if path, err = filepath.Abs(path); err != nil {
			return nil, err
		}
		flags = append(flags, "--trace="+path)
	}
	add := func(flag string, values []string) {
		for _, value := range values {
			flags = append(flags, flag+"="+value)
		}
	}
	add("--trace-kind", o.Filter.Kinds)
	add("--trace-node", o.Filter.Nodes)
	add("--trace-group", o.Filter.Groups)
	return append(flags, fmt.Sprint("--trace-from=", o.Filter.From), fmt.Sprint("--trace-to=", o.Filter.To)), nil
}
