package main

import (
	"context"
	"fmt"
	"io"
	"slices"
	"time"
)

// report is the table that the benchmark prints, in Markdown.
type report struct{ lines []string }

func (r *report) add(what, measured, against, ratio, target string, met bool) {
	verdict := "met"
	if !met {
		verdict = "**missed**"
	}
	r.lines = append(r.lines, fmt.Sprintf("| %s | %s | %s | %s | %s | %s |", what, measured, against, ratio, target, verdict))
}

// ratio reports a time that may be at most so many times its floor.
func (r *report) ratio(what string, measured time.Duration, floorName string, floor time.Duration, most float64) {
	ratio := float64(measured) / float64(floor)
	r.add(what, spell(measured), floorName+", "+spell(floor), fmt.Sprintf("%.2f×", ratio), fmt.Sprintf("≤ %g×", most), ratio <= most)
}

// limit reports an amount that has an absolute limit.
func (r *report) limit(what string, amount, most float64, unit string) {
	r.add(what, fmt.Sprintf("%.0f %s", amount, unit), "", "", fmt.Sprintf("≤ %g %s", most, unit), amount <= most)
}

func (r *report) print(w io.Writer) {
	fmt.Fprintln(w, "| What | Measured | Against | Ratio | Target | |\n| --- | --- | --- | --- | --- | --- |")
	for _, line := range r.lines {
		fmt.Fprintln(w, line)
	}
}

func spell(d time.Duration) string {
	if d >= time.Second {
		return fmt.Sprintf("%.1f s", d.Seconds())
	}
	return fmt.Sprintf("%.1f ms", d.Seconds()*1000)
}

// task is something to time. round counts from 0.
type task func(ctx context.Context, round int) error

// samples are the times that a task took.
type samples []time.Duration

func (s samples) quantile(q float64) time.Duration {
	return slices.Sorted(slices.Values(s))[int(q*float64(len(s)-1))]
}

func (s samples) median() time.Duration { return s.quantile(0.5) }

// interleave times each task once in every round, so that whatever else the machine does falls on all alike.
func interleave(ctx context.Context, rounds int, tasks ...task) ([]samples, error) {
	times := make([]samples, len(tasks))
	for round := range rounds {
		for i, task := range tasks {
			start := time.Now()
			if err := task(ctx, round); err != nil {
				return nil, err
			}
			times[i] = append(times[i], time.Since(start))
		}
	}
	return times, nil
}
