package results

import "slices"

// IdleKeys are the keys that a search changed around its answer, given by its parameters, with no effect on any metric.
func (a *Analysis) IdleKeys(answer Parameters) []string {
	for _, s := range a.report.Surveys() {
		if s.Answer != nil && slices.Equal(s.Answer.Swept(), answer) {
			return s.IdleKeys()
		}
	}
	return nil
}
