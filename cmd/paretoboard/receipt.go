package main

import (
	"fmt"
	"slices"
	"strings"

	"paretoboard/cmd/paretoboard/internal/client"
	"paretoboard/internal/model"
	"paretoboard/internal/number"
)

// listedLines is the most series, or charts, that a receipt prints. With --json it has every series.
const listedLines = 12

// printReceipt says what an upload did, with what needs attention last, where a terminal leaves it in sight.
func printReceipt(c *console, api *client.Client, receipt *model.Receipt) error {
	c.printf("%s", headline(receipt))
	var rows [][]string
	add := func(title string, lines ...string) {
		for _, line := range lines {
			rows, title = append(rows, []string{"", title, line}), ""
		}
	}
	if len(receipt.Runs) == 1 {
		add("run", receipt.Runs[0])
	} else if len(receipt.Runs) > 1 {
		add("runs", number.AtMost(receipt.Runs, 4))
	}
	add("series", seriesLines(receipt.Series)...)
	if receipt.Repeats > 0 {
		add("repeats", number.Count(receipt.Repeats, "result")+" are repeats of "+number.Count(receipt.RepeatedPoints, "point"))
	}
	if receipt.Evals > 0 {
		add("evals", number.Count(receipt.Evals, "row"))
	}
	if receipt.JobCounts > 0 {
		add("job counts", number.Count(receipt.JobCounts, "row"))
	}
	if receipt.Changelog > 0 {
		add("changelog", number.Count(receipt.Changelog, "row"))
	}
	if len(receipt.Ignored) > 0 {
		add("ignored", number.AtMost(receipt.Ignored, 8))
	}
	if receipt.Link != "" && !receipt.DryRun {
		add("see", api.URL(receipt.Link))
	}
	if receipt.Added > 0 && !receipt.DryRun {
		add("undo", "paretoboard withdraw "+receipt.Upload)
	}
	if err := c.table(rows); err != nil {
		return err
	}
	for _, problem := range receipt.Problems {
		c.printf("Skipped: %s", problem)
	}
	for _, warning := range receipt.Warnings {
		c.printf("Warning: %s", warning.Message)
	}
	return nil
}

// headline gives the counts, such as "Upload 7: 40 added (2 of them failed benchmarks), 5 unchanged."
func headline(r *model.Receipt) string {
	subject, added := "Upload "+r.Upload, "added"
	if r.DryRun {
		subject, added = "Dry run, nothing stored", "to add"
	}
	noun := "result"
	if r.Evals+r.JobCounts+r.Changelog > 0 {
		noun = "row"
	}
	counts := []string{number.Count(r.Added, noun) + " " + added}
	if r.Failed > 0 {
		counts[0] += " (" + number.Count(r.Failed, "failed benchmark") + " among them)"
	}
	if r.Unchanged > 0 {
		counts = append(counts, number.Fixed(float64(r.Unchanged), 0)+" unchanged")
	}
	if r.Skipped > 0 {
		counts = append(counts, number.Count(r.Skipped, "invalid row")+" skipped")
	}
	return subject + ": " + strings.Join(counts, ", ") + "."
}

// seriesLines describes each series, or where there are many, each chart. The series are in order.
func seriesLines(series []model.SeriesCount) []string {
	var lines []string
	if len(series) <= listedLines {
		for _, s := range series {
			lines = append(lines, fmt.Sprintf("%s: %s", s.Series, number.Count(s.Results, "result")))
		}
		return lines
	}
	for len(series) > 0 && len(lines) < listedLines {
		chart := series[0].Series
		var hardware []string
		results := 0
		for len(series) > 0 && series[0].Model == chart.Model && series[0].Workload == chart.Workload {
			hardware, results, series = append(hardware, series[0].Hardware), results+series[0].Results, series[1:]
		}
		count := number.Count(len(hardware), "series")
		lines = append(lines, fmt.Sprintf("%s %s: %s in %s, on %s",
			chart.Model, chart.Workload, number.Count(results, "result"), count, number.AtMost(slices.Compact(hardware), listedLines)))
	}
	if len(series) > 0 {
		lines = append(lines, "and "+number.Count(len(series), "more series"))
	}
	return lines
}
