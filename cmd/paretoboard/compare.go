package main

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"paretoboard/cmd/paretoboard/internal/client"
	"paretoboard/internal/analysis"
	"paretoboard/internal/frontier"
	"paretoboard/internal/model"
	"paretoboard/internal/present"
)

// faultTests holds the words of --fail-on that are no verdicts, each with its test.
var faultTests = []struct {
	word string
	has  func(*analysis.SeriesComparison) bool
}{
	{"slower", func(s *analysis.SeriesComparison) bool { return s.SeemsSlower() }},
	{"latency", func(s *analysis.SeriesComparison) bool { return s.Latency.Bad() }},
	{accuracyFault, func(s *analysis.SeriesComparison) bool { return s.AccuracyFell }},
	{"missing", func(s *analysis.SeriesComparison) bool { return s.MissingJobs > 0 }},
	{sloFault, func(s *analysis.SeriesComparison) bool { return s.SLO != nil && s.SLO.Fell }},
	{"sweep", func(s *analysis.SeriesComparison) bool { return s.Sweep.Bad() }},
	{present.OutcomeNarrowed, func(s *analysis.SeriesComparison) bool { return s.Narrowed }},
	{"failed", func(s *analysis.SeriesComparison) bool { return s.Unrecovered() > 0 }},
}

const (
	accuracyFault = "accuracy"
	sloFault      = "slo"
)

var errEmptyRun = errors.New("the run's id is empty: check the variable that should hold it")

// compareCommand has variables of its own, so that those set for uploads can't hide a series from the gate.
type compareCommand struct {
	ID            string       `arg:"" name:"run" help:"The run to judge."`
	Base          string       `env:"PARETOBOARD_COMPARE_BASE" placeholder:"RUN" help:"The run to compare with, in place of the curves that it replaces."`
	Threshold     string       `placeholder:"0.05" help:"The least change that counts, as a fraction."`
	Interactivity string       `env:"PARETOBOARD_COMPARE_INTERACTIVITY" placeholder:"50" help:"A target at which to read both frontiers, in tokens/s per user."`
	Estimate      string       `env:"PARETOBOARD_COMPARE_ESTIMATE" placeholder:"layout" help:"The rule between points: layout, log, cubic or none."`
	SLO           string       `name:"slo" env:"PARETOBOARD_COMPARE_SLO" placeholder:"NAME" help:"A saved SLO, within which to read both frontiers."`
	FailOn        []string     `sep:"none" placeholder:"LIST" help:"Exit with 8 on slower, latency, accuracy, missing, slo, sweep, narrowed, failed or a verdict."`
	AllowNew      bool         `help:"Let a run pass --fail-on although none of its series has a base."`
	Series        seriesFilter `embed:"" group:"Which series" envprefix:"PARETOBOARD_COMPARE_"`
	format
	remote
}

// Help adds to the command's --help.
func (*compareCommand) Help() string {
	return "By default --threshold is 0.05 for a frontier, and follows from the noise for points that were measured again."
}

func (m *compareCommand) Run(ctx context.Context, c *console) error {
	faults, err := m.faults()
	if err != nil {
		return usageError{err}
	}
	if m.ID == "" {
		return usageError{errEmptyRun}
	}
	if slices.Contains(faults, sloFault) && m.SLO == "" {
		return usageError{errors.New("--fail-on slo needs an SLO: give --slo NAME")}
	}
	api, err := m.connect(c)
	if err != nil {
		return err
	}
	// The text and the exit code come from one reply, so they agree even while results are still arriving.
	var comparison analysis.Comparison
	query := m.Series.add(url.Values{"base": {m.Base}, "threshold": {m.Threshold}, "interactivity": {m.Interactivity}, "estimate": {m.Estimate}, "slo": {m.SLO}})
	reply, err := api.Call(ctx, client.Request{Path: client.API("runs", m.ID, "comparison"), Query: query}, &comparison)
	switch {
	case err != nil:
		return err
	case comparison.Run == nil:
		return api.WrongServer("its reply names no run")
	case comparison.Summary == "": // a gate would pass for want of the answers that it tests
		return errors.New("the server is of an earlier release, which judges frontiers alone: upgrade it, or use the command of its release")
	case m.JSON:
		if err := c.json(reply.JSON); err != nil {
			return err
		}
	default:
		c.print(present.ComparisonMarkdown(&comparison))
	}
	return m.checkFailOn(&comparison, faults)
}

func (m *compareCommand) faults() ([]string, error) {
	var known []string
	for _, test := range faultTests {
		known = append(known, test.word)
	}
	for _, verdict := range frontier.Verdicts {
		known = append(known, string(verdict))
	}
	return readFailOn(m.FailOn, known)
}

// readFailOn splits lists of known words. An empty list is refused, as it is what an unset variable of a script makes.
func readFailOn(lists, known []string) (words []string, err error) {
	for _, list := range lists {
		for text := range strings.SplitSeq(list, ",") {
			word := strings.ToLower(strings.TrimSpace(text))
			if !slices.Contains(known, word) {
				return nil, fmt.Errorf("--fail-on: %q is not one of %s", text, strings.Join(known, ", "))
			}
			words = append(words, word)
		}
	}
	return words, nil
}

// checkFailOn passes a comparison only if something was compared, and none of it has a fault.
func (m *compareCommand) checkFailOn(comparison *analysis.Comparison, faults []string) error {
	var failing []string
	for _, s := range comparison.Series {
		found := []string{string(s.Verdict)}
		for _, test := range faultTests {
			if test.has(s) {
				found = append(found, test.word)
			}
		}
		listed := slices.DeleteFunc(found, func(fault string) bool { return !slices.Contains(faults, fault) })
		switch {
		case len(faults) == 0:
		case s.AllFailed: // a series with no frontier could be hiding any fault
			failing = append(failing, s.String()+": "+present.OutcomeAllFailed)
		case s.Head == nil && s.Base != nil:
			failing = append(failing, s.String()+": no point has both a throughput and an interactivity")
		case len(listed) > 0:
			failing = append(failing, s.String()+": "+strings.Join(listed, ", "))
		}
	}
	for _, a := range comparison.FallenAccuracy {
		measured := slices.ContainsFunc(comparison.Series, func(s *analysis.SeriesComparison) bool { return s.Evaluated() == a.Series })
		if !measured && slices.Contains(faults, accuracyFault) {
			failing = append(failing, present.SeriesName(a.Series)+": "+accuracyFault+" on "+a.Task)
		}
	}
	allNew := comparison.Verdicts.New == len(comparison.Series)
	switch reason := present.NothingComparedReason(comparison); {
	case len(failing) > 0:
		return failOnError{"the run", failing}
	case len(comparison.Series) == 0:
		return model.Errorf(model.NotFound, "%s", reason)
	case reason == "" && slices.Contains(faults, sloFault) && !slices.ContainsFunc(comparison.Series, meetsSLO):
		return model.Errorf(model.NotFound, "no point of the run meets the SLO %q: check that the results have its metrics", m.SLO)
	case reason == "" || len(faults) == 0 || allNew && m.AllowNew:
		return nil
	case allNew:
		return model.Errorf(model.NotFound, "%s If they are, pass --allow-new.", reason)
	default:
		return model.Errorf(model.NotFound, "%s", reason)
	}
}

func meetsSLO(s *analysis.SeriesComparison) bool { return s.SLO != nil && s.SLO.Head != nil }

// failOnError lists what fails --fail-on, each with its faults.
type failOnError struct {
	subject string
	failing []string
}

func (e failOnError) Error() string {
	return e.subject + " fails --fail-on:\n  " + strings.Join(e.failing, "\n  ")
}

func (failOnError) ExitCode() int { return exitVerdict }
