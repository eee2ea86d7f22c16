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

// failedJobs is the word of --fail-on for a job that failed, and that no other job of the run made up for.
const failedJobs = "failed"

var errEmptyRun = errors.New("the run's id is empty: check the variable that should hold it")

// compareCommand has variables of its own, so that those set for uploads can't hide a series from the gate.
type compareCommand struct {
	ID        string       `arg:"" name:"run" help:"The run to judge."`
	Base      string       `env:"PARETOBOARD_COMPARE_BASE" placeholder:"RUN" help:"The run to compare with, in place of the curves that it replaces."`
	Threshold string       `placeholder:"0.05" help:"The change that counts, as a fraction."`
	FailOn    []string     `sep:"none" placeholder:"LIST" help:"Exit with 8 on any of these verdicts, narrowed or failed, such as regressed,mixed,narrowed."`
	AllowNew  bool         `help:"Let a run pass --fail-on although none of its series has a base."`
	Series    seriesFilter `embed:"" group:"Which series" envprefix:"PARETOBOARD_COMPARE_"`
	format
	remote
}

func (m *compareCommand) Run(ctx context.Context, c *console) error {
	faults, err := m.faults()
	if err != nil {
		return usageError{err}
	}
	if m.ID == "" {
		return usageError{errEmptyRun}
	}
	api, err := m.connect(c)
	if err != nil {
		return err
	}
	// The text and the exit code come from one reply, so they agree even while results are still arriving.
	var comparison analysis.Comparison
	query := m.Series.add(url.Values{"base": {m.Base}, "threshold": {m.Threshold}})
	reply, err := api.Call(ctx, client.Request{Path: client.API("runs", m.ID, "comparison"), Query: query}, &comparison)
	switch {
	case err != nil:
		return err
	case comparison.Run == nil:
		return api.WrongServer("its reply names no run")
	case m.JSON:
		if err := c.json(reply.JSON); err != nil {
			return err
		}
	default:
		c.print(present.ComparisonMarkdown(&comparison))
	}
	return m.judge(&comparison, faults)
}

// faults reads --fail-on. An empty list is refused, as it is what an unset variable of a script makes.
func (m *compareCommand) faults() ([]string, error) {
	var known, faults []string
	for _, verdict := range frontier.Verdicts {
		known = append(known, string(verdict))
	}
	known = append(known, present.OutcomeNarrowed, failedJobs)
	for _, list := range m.FailOn {
		for word := range strings.SplitSeq(list, ",") {
			fault := strings.ToLower(strings.TrimSpace(word))
			if !slices.Contains(known, fault) {
				return nil, fmt.Errorf("--fail-on: %q is not one of %s", word, strings.Join(known, ", "))
			}
			faults = append(faults, fault)
		}
	}
	return faults, nil
}

// judge passes a comparison only if something was compared, and none of it has a fault.
func (m *compareCommand) judge(comparison *analysis.Comparison, faults []string) error {
	var failing []string
	for _, s := range comparison.Series {
		outcomes := present.Outcomes(s.SeriesVerdict)
		if s.Unrecovered() > 0 && !s.AllFailed {
			outcomes = append(outcomes, failedJobs)
		}
		listed := slices.DeleteFunc(outcomes, func(outcome string) bool { return !slices.Contains(faults, outcome) })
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
	allNew := comparison.Verdicts.New == len(comparison.Series)
	switch reason := present.NothingComparedReason(comparison); {
	case len(failing) > 0:
		return verdictError(failing)
	case len(comparison.Series) == 0:
		return model.Errorf(model.NotFound, "%s", reason)
	case reason == "" || len(faults) == 0 || allNew && m.AllowNew:
		return nil
	case allNew:
		return model.Errorf(model.NotFound, "%s If they are, pass --allow-new.", reason)
	default:
		return model.Errorf(model.NotFound, "%s", reason)
	}
}

// verdictError lists the series that fail --fail-on, each with its faults.
type verdictError []string

func (e verdictError) Error() string { return "the run fails --fail-on:\n  " + strings.Join(e, "\n  ") }

func (verdictError) ExitCode() int { return exitVerdict }
