package scenarios

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"graftsim/results"
	"graftsim/scenarios/internal/search"
	"graftsim/scenarios/internal/spec"
	"graftsim/scenarios/internal/store"
)

// Optimum is what a search found. In JSON it is what `graftsim optimise --json` prints.
type Optimum struct {
	// Result compares the finalists, on their fresh replications only.
	Result *Result `json:"-"`

	Format   int      `json:"format"`
	Best     Answer   `json:"best"`    // the first of Answers
	Answers  []Answer `json:"answers"` // one for each combination of conditions
	RunsDone int      `json:"runs_done"`
	Budget   int      `json:"budget"`
	Notes    []string `json:"notes"`
}

// Answer is the finalist that did best on the fresh replications. If none kept the limits, it is the closest.
type Answer struct {
	Parameters   results.Parameters  `json:"parameters"`
	Replications int                 `json:"replications"`
	Mean         map[string]*float64 `json:"mean"`       // by metric; nil where it has no value
	HalfWidth    map[string]*float64 `json:"half_width"` // of the 95% interval
	Breaks       []string            `json:"breaks"`     // the limits that its means break, the worst first
	Doubts       []string            `json:"doubts"`     // the limits that its means keep, and its intervals do not
	// NoEffect are the keys that changed no metric when the search changed them alone. Any of their values serves.
	NoEffect []string `json:"no_effect"`
}

const bestName = "best.toml"

// conclude writes the report on the finalists, and the scenario of the winners.
func (r *optimiser) conclude() (*Optimum, error) {
	told := r.plan.Warnings
	r.plan.Warnings = r.Scenario.Warnings() // the search has loaded more combinations since
	records := r.fillPlan()
	study, err := r.plan.study(records, r.network)
	if err != nil {
		return nil, err
	}
	optimum := &Optimum{Format: 1, RunsDone: r.done, Budget: r.budget}
	var winners []*entry
	unsteady := false // whether an answer breaks a limit that the race found kept
	for f := range r.fields {
		winner, standing, err := r.winner(study, f)
		if err != nil {
			return nil, err
		}
		if standing.Dead {
			r.leaveOut(winner.Parameters, errors.New("it delivers too little, or cannot keep up"))
		}
		if winner == nil || standing.Dead {
			continue
		}
		answer := Answer{Parameters: winner.Parameters, Breaks: texts(standing.Breaks), Doubts: texts(standing.Doubts)}
		if _, raced, _ := r.searches[f].Leader(); len(answer.Breaks) > 0 && raced.Keeps() {
			unsteady = true
		}
		winners, optimum.Answers = append(winners, winner), append(optimum.Answers, answer)
	}
	if len(winners) == 0 {
		return nil, badInput("%s: no combination that was drawn gave a result, such as %s", r.path, r.leftOut[0])
	}
	optimum.Notes = r.notes(winners, unsteady)
	study.Notes, r.plan.Search.Notes = optimum.Notes, optimum.Notes
	if r.folder != "" {
		// From the finished plan, the report can be made again.
		if err := store.Put(r.folder, planName, r.plan); err != nil {
			return nil, err
		}
	}
	if optimum.Result, err = conclude(r.folder, study, told, r.log); err != nil {
		return nil, err
	}
	if err := optimum.describeAnswers(); err != nil {
		return nil, err
	}
	if err := r.keepBest(winners, optimum.Answers); err != nil {
		return nil, err
	}
	optimum.Best = optimum.Answers[0]
	return optimum, nil
}

func texts(limits []results.Limit) []string {
	all := []string{}
	for _, limit := range limits {
		all = append(all, limit.String())
	}
	return all
}

// fillPlan lists the finished trials in the plan, and returns their records.
func (r *optimiser) fillPlan() (records []*record) {
	slices.SortStableFunc(r.finished, func(a, b *attempt) int { return cmp.Compare(a.field, b.field) })
	numbers := map[*entry]int{}
	for _, t := range r.finished {
		if t.fresh && !r.isFinalist(t.field, t.entry) {
			continue // one of its fresh replications failed
		}
		if _, listed := numbers[t.entry]; !listed {
			numbers[t.entry] = len(r.plan.Combinations)
			r.plan.Combinations = append(r.plan.Combinations, t.combination)
		}
		r.plan.Search.Trials = append(r.plan.Search.Trials, trial{numbers[t.entry], t.replication, t.fresh})
		records = append(records, t.record)
	}
	return records
}

func (r *optimiser) isFinalist(field int, e *entry) bool {
	return slices.ContainsFunc(r.searches[field].Finalists(), func(p search.Point) bool { return r.entry(field, p) == e })
}

// winner ranks a field's finalists as the report does. It is nil if there are none.
func (r *optimiser) winner(study results.Study, field int) (*entry, results.Standing, error) {
	var finalists []*entry
	for _, p := range r.searches[field].Finalists() {
		finalists = append(finalists, r.entry(field, p))
	}
	find := func(parameters results.Parameters) int {
		return slices.IndexFunc(finalists, func(e *entry) bool { return slices.Equal(e.Parameters, parameters) })
	}
	study.Searched = nil
	study.Runs = slices.DeleteFunc(slices.Clone(study.Runs), func(run results.Run) bool { return find(run.Parameters) < 0 })
	if len(study.Runs) == 0 {
		return nil, results.Standing{}, nil
	}
	standings, err := study.Rank()
	if err != nil {
		return nil, results.Standing{}, err
	}
	return finalists[find(standings[0][0].Parameters)], standings[0][0], nil
}

func (r *optimiser) notes(winners []*entry, unsteady bool) []string {
	var notes []string
	notes = append(notes, fmt.Sprintf("The search tried %d of %.15g combinations, in %s. "+
		"Only its finalists are shown, measured on replications that had no part in finding them. "+
		"They are named by the keys that matter most, and %s has every key.",
		len(r.plan.Combinations), r.spec.Size(), count(r.done, "run"), bestName))
	if unsteady {
		notes = append(notes, "Some combinations kept the limits in the search, but no finalist did afresh. "+
			"Chance decides so close to a limit: add replications and budget.")
	}
	if n := len(r.leftOut); n > 0 {
		notes = append(notes, fmt.Sprintf("It left out %s, such as %s.", count(n, "combination"), strings.TrimSuffix(r.leftOut[0], ".")))
	}
	if n := len(r.fields) - len(winners); n > 0 {
		notes = append(notes, fmt.Sprintf("Under %d of the %d combinations of conditions, nothing gave a result.", n, len(r.fields)))
	}
	if size := slices.Index(r.spec.Keys(), r.sizeKey()); size >= 0 && r.spec.Base.Maximise != "" {
		ascending := r.spec.Ascending(size)
		if slices.ContainsFunc(winners, func(e *entry) bool { return e.point[size] == ascending[len(ascending)-1] }) {
			notes = append(notes, fmt.Sprintf("An answer has the greatest %s in the sweep, so the capacity may be greater.", r.sizeKey()))
		}
	}
	return notes
}

func (r *optimiser) keepBest(winners []*entry, answers []Answer) error {
	if r.folder == "" {
		return nil
	}
	name, err := publish(r.folder, bestName, []byte(r.bestScenario(winners, answers)), r.log)
	if err == nil {
		r.log.printf("best: %s", r.folder.Path(name))
	}
	return err
}

// bestScenario is the winner by itself, or else a variant for each answer.
func (r *optimiser) bestScenario(winners []*entry, answers []Answer) string {
	var points [][]int
	var names []string
	remarks := ""
	for i, winner := range winners {
		points, names = append(points, winner.point), append(names, fmt.Sprint("answer ", i+1))
		remark := "The best"
		if len(answers[i].Breaks) > 0 {
			remark = "The closest, though it breaks " + strings.Join(answers[i].Breaks, " and ")
		} else if len(answers[i].Doubts) > 0 {
			remark += ", though its interval does not keep " + strings.Join(answers[i].Doubts, " and ")
		}
		if len(winners) > 1 {
			remark += " (" + names[i] + ")"
		}
		idle := answers[i].NoEffect
		chosen := slices.DeleteFunc(slices.Clone(winner.Parameters), func(p results.Parameter) bool {
			return slices.Contains(idle, p.Key)
		})
		if len(chosen) > 0 {
			remarks += fmt.Sprintf("# %s: %q\n", remark, spec.Label(chosen))
		}
		if len(idle) > 0 {
			remarks += "# No effect here, so any value serves: " + strings.Join(idle, ", ") + "\n"
		}
	}
	best := r.spec.Chosen(points, names)
	if len(winners) == 1 {
		best = r.spec.Pinned(points[0])
	}
	// Under the search's own name, running it would replace the search's report.
	best.Base.Name = fmt.Sprintf("%.45s-best", best.Base.Name)
	// On the fresh replications, it gives the report's figures.
	best.Base.FirstReplication += r.searches[0].FirstFresh()
	best.Base.Replications = answers[0].Replications
	return signed(remarks + best.Resolved(r.keptName))
}

// describeAnswers copies each answer's figures from the summary, so that the two cannot differ.
func (o *Optimum) describeAnswers() error {
	text, err := o.Result.Summary()
	var summary struct{ Means []Answer }
	if err == nil {
		err = json.Unmarshal(text, &summary)
	}
	for i, answer := range o.Answers {
		for _, means := range summary.Means {
			if slices.Equal(means.Parameters, answer.Parameters) {
				means.Breaks, means.Doubts = answer.Breaks, answer.Doubts
				means.NoEffect = append([]string{}, o.Result.IdleKeys(answer.Parameters)...)
				o.Answers[i] = means
			}
		}
	}
	return err
}
