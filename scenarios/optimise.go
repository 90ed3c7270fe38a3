package scenarios

import (
	"context"
	"errors"
	"fmt"
	"math"

	"graftsim/internal/memory"
	"graftsim/protocols"
	"graftsim/results"
	"graftsim/scenarios/internal/pool"
	"graftsim/scenarios/internal/search"
	"graftsim/scenarios/internal/spec"
)

// Run searches, and then measures the winner and its nearest rivals on fresh
// replications. The answer does not depend on the options, nor on what the result
// folder already holds. Traces are of the fresh replications. A search has no shards.
func (s *Search) Run(ctx context.Context, o Options) (*Optimum, error) {
	p, err := s.emptyPlan(o)
	if err != nil {
		return nil, err
	}
	r := &optimiser{Search: s, runner: s.scenario.runner(o, p, s.budget), capacity: memory.Capacity()}
	r.told, r.entries = make([]*entry, len(s.fields)), map[string]*entry{}
	end, err := r.begin()
	if err != nil {
		return nil, err
	}
	defer end()
	r.log.printf("searching %.15g combinations in at most %d runs", s.scenario.spec.Size(), s.budget)
	for _, f := range s.fields {
		r.searches = append(r.searches, search.New(r.problem(f)))
	}
	err = r.searchAll(ctx)
	if ctx.Err() != nil {
		return nil, r.interruption(ctx)
	} else if err != nil {
		return nil, err
	}
	r.tellReuse(r.done)
	return r.conclude()
}

func (s *Search) emptyPlan(o Options) (*plan, error) {
	if o.Shards > 1 {
		return nil, badInput("--shard: a search chooses its runs from those before them, so it has no shards; --jobs gives it more cores")
	}
	if err := s.scenario.checkOptions(o); err != nil {
		return nil, err
	}
	p, err := s.scenario.emptyPlan()
	if err == nil {
		p.Search = &searchPlan{Budget: s.budget}
	}
	return p, err
}

// optimiser is one call of Search.Run.
type optimiser struct {
	*Search
	*runner
	capacity int64

	searches []*search.Search  // by field
	told     []*entry          // by field, the leader that the user last heard of
	entries  map[string]*entry // by point
	finished []*attempt

	invalid error    // the first mistake in an input that a combination brought to light
	leftOut []string // why each combination that was drawn has no result
}

// entry is a combination that the search has been allowed to try.
type entry struct {
	combination
	point    []int
	settings *spec.Settings
	need     protocols.Need
}

// attempt is a run that one field's search asked for.
type attempt struct {
	task
	entry *entry
	field int
	fresh bool
}

func (r *optimiser) problem(f field) search.Problem {
	return search.Problem{
		Axes: r.axes(f), Replications: r.replications(), Budget: r.budget / len(r.fields), Seed: r.spec.Base.Seed,
		Allowed: func(p search.Point) bool { return r.enter(f.at(p)) },
	}
}

func (r *optimiser) entry(field int, p search.Point) *entry {
	return r.entries[fmt.Sprint(r.fields[field].at(p))]
}

// enter makes an entry for a combination, if that can be run and deployed.
func (r *optimiser) enter(point []int) bool {
	if r.invalid != nil {
		return false
	}
	config, err := r.config(point)
	if r.invalid = err; err != nil {
		return false
	}
	settings, parameters := r.spec.At(point)
	var need protocols.Need
	if _, err = protocols.Check(config); err == nil {
		need = protocols.Estimate(config)
		err = fits(need, r.capacity)
	}
	if r.someReal && isReference(config) {
		err = fmt.Errorf("%s multicast is a bound, which nobody can deploy", config.Multicast.Protocol)
	}
	if err != nil {
		r.leaveOut(parameters, err)
		return false
	}
	r.entries[fmt.Sprint(point)] = &entry{r.combination(settings, parameters, r.plan.Build), point, settings, need}
	return true
}

func (r *optimiser) leaveOut(parameters results.Parameters, why error) {
	r.leftOut = append(r.leftOut, fmt.Sprintf("%s: %v", spec.Label(parameters), why))
}

// searchAll takes the searches of all fields forward together, a batch of each at a time.
func (r *optimiser) searchAll(ctx context.Context) error {
	const reports = 8
	for told := 0; ctx.Err() == nil; {
		var batch []*attempt
		for f, s := range r.searches {
			for _, t := range s.Next() {
				batch = append(batch, r.attempt(f, t))
			}
		}
		if r.invalid != nil || len(batch) == 0 {
			return r.invalid
		}
		if err := r.runBatch(ctx, batch); err != nil {
			return err
		}
		outcomes := make([][]search.Outcome, len(r.searches))
		for _, t := range batch {
			outcomes[t.field] = append(outcomes[t.field], r.judge(t))
			if t.record != nil {
				r.finished = append(r.finished, t)
			}
		}
		for f, s := range r.searches {
			s.Record(outcomes[f])
		}
		if due := r.done * reports / r.budget; due > told && !r.searches[batch[0].field].InFinal() {
			told = due
			r.tellLeaders()
		}
	}
	return nil
}

func (r *optimiser) attempt(field int, t search.Trial) *attempt {
	e := r.entry(field, t.Point)
	a := &attempt{entry: e, field: field, fresh: t.Replication >= r.searches[field].FirstFresh()}
	a.task = task{combination: e.combination, need: e.need, settings: func() *spec.Settings { return e.settings }}
	a.replication = r.spec.Base.FirstReplication + t.Replication
	if a.fresh {
		a.traces = r.tracesOf(&a.task)
	}
	return a
}

// runBatch gives each attempt its record, but for one that outgrows the memory.
func (r *optimiser) runBatch(ctx context.Context, batch []*attempt) error {
	tasks := make([]*task, len(batch))
	for i, a := range batch {
		tasks[i] = &a.task
	}
	pending, err := r.recall(tasks)
	if err != nil {
		return err
	}
	r.do(ctx, pending)
	for _, t := range pending {
		if errors.Is(t.err, pool.ErrMemory) {
			r.leaveOut(t.Parameters, t.err)
			r.done++
		} else if t.err != nil {
			return fmt.Errorf("%s: %w", t, t.err)
		}
	}
	return nil
}

func (r *optimiser) judge(t *attempt) search.Outcome {
	if t.record == nil {
		return nil
	}
	outcome := r.outcome(t.record.Run.Metrics)
	if metric, _ := r.goal(); outcome == nil {
		r.leaveOut(t.Parameters, fmt.Errorf("replication %d has no value of %s", t.replication, metric))
	}
	return outcome
}

// outcome is a run as the search sees it, or nil if the goal's metric is unknown.
func (s *Search) outcome(metrics results.Metrics) search.Outcome {
	const (
		unknownExcess = 1e6  // an unknown value breaks a limit, by more than a known one does
		leastExcess   = 1e-9 // of a value that is on a bound which it must stay short of
	)
	metric, sign := s.goal()
	value, known := metrics.Score(metric)
	if !known {
		return nil
	}
	outcome := search.Outcome{sign * value}
	for _, limit := range s.scenario.spec.Base.Limits {
		excess := unknownExcess
		value, known := metrics.Score(limit.Metric())
		if known && limit.Allows(value) {
			excess = limit.Excess(value)
		} else if known {
			excess = math.Max(limit.Excess(value), leastExcess)
		}
		outcome = append(outcome, excess)
	}
	// Being alive is one more limit, so that the search learns where designs die. Its mean is broken where over
	// a tenth of the runs are dead, so the search leads to no design that the report would rule out.
	base := &s.scenario.spec.Base
	if metrics.Dead(&results.Goal{Minimise: base.Minimise, Maximise: base.Maximise, Limits: base.Limits}) {
		return append(outcome, 9)
	}
	return append(outcome, -1)
}

func (r *optimiser) tellLeaders() {
	const most = 4
	metric, sign := r.goal()
	var lines []string
	for f, s := range r.searches {
		if point, mean, replications := s.Leader(); point != nil {
			rank := "best"
			if !mean.Keeps() {
				rank = "closest"
			}
			leader, label := r.entry(f, point), "as before"
			if r.told[f] != leader || len(r.fields) > 1 {
				r.told[f], label = leader, spec.Label(leader.Parameters)
			}
			lines = append(lines, fmt.Sprintf("%s so far, %s %.4g in %s: %s", rank, metric, sign*mean[0], count(replications, "replication"), label))
		}
	}
	r.log.list(fmt.Sprintf("%d of %d runs; ", r.done, r.budget), lines, most)
}
