package demo

import (
	"fmt"
	"slices"
	"strings"

	"paretoboard/internal/model"
	"paretoboard/internal/plan"
)

// plan declares the team's sweeps. It comes last in the story, when the lineups are as they stand at its end, so that
// coverage has something of each kind to show: the smoke test and the job that timed out lack planned points, the
// appended points and the GPU that is no longer run are unplanned, and one recipe is yet to be measured.
func (s *story) plan() {
	const name = "synthetic-sweeps"
	s.addPlan(name, "2026-08-03", false, badgerLineup().without(mi300x), otterLineup(), otter2Lineup(), walrusLineup())
	s.addPlan(name, "2026-08-31", false, badgerLineup().without(mi300x), otter2Lineup(), walrusLineup())
	s.addPlan("synthetic-retired", "2026-08-31", true, s.otter)
	s.addPlan(name, "2026-10-14", false, s.badger, s.otter2, s.walrus)

	next := *s.walrus.on(b200)
	next.gpu = b300
	s.addPlan(name, "2026-12-11", false, s.badger, s.otter2, s.walrus, lineup{next})
}

func (s *story) addPlan(name string, day model.Day, archived bool, lineups ...lineup) {
	source := []byte("# " + Notice + "\n")
	for _, sweep := range slices.Concat(lineups...) {
		source = fmt.Append(source, "\n", sweep.planRecipe(releaseOn(day.Start(), firstRelease)))
	}
	file := plan.File{Name: name + ".yaml", Source: source}
	s.Plans = append(s.Plans, plan.Upload{Name: name, Date: day.Start(), Archived: archived, File: file})
}

// key names the sweep in a plan and in a changelog.
func (s sweep) key() string {
	series := s.series(s.workloads[0])
	words := append([]string{series.Model, series.Precision, series.Hardware, series.Framework}, series.Options()...)
	if series.Workload == model.Agentic {
		words = append(words, model.Agentic)
	}
	return strings.Join(words, "-")
}

// planRecipe writes the sweep as a recipe of a plan.
func (s sweep) planRecipe(version release) string {
	series, served := s.series(s.workloads[0]), s.recipe(version)
	kind := "fixed-seq-len"
	if series.Workload == model.Agentic {
		kind = "agentic-coding"
	}

	var text strings.Builder
	fmt.Fprintf(&text, "%s:\n  image: %s\n  model: %s\n  model-prefix: %s\n  runner: %s\n  precision: %s\n  framework: %s\n",
		s.key(), served.Image, served.Checkpoint, series.Model, series.Hardware, series.Precision, series.Framework)
	fmt.Fprintf(&text, "  multinode: %t\n  disagg: %[1]t\n  scenarios:\n    %s:\n", series.Disagg, kind)
	for _, workload := range s.workloads {
		if isl, osl, ok := model.Lengths(workload.key); ok {
			fmt.Fprintf(&text, "    - isl: %d\n      osl: %d\n", isl, osl)
		} else {
			text.WriteString("    - duration: 1800\n")
		}
		text.WriteString("      search-space:\n")
		for _, line := range s.space {
			entry := plan.Entry{Spec: series.Spec, Layout: line.layout, KVOffload: line.kvOffload, Concurrencies: plan.Doublings(line.first, line.last)}
			fmt.Fprintf(&text, "      %s\n", entry.Line())
		}
	}
	return text.String()
}
