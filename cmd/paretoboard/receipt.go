package main

import (
	"fmt"
	"strings"

	"paretoboard/cmd/paretoboard/internal/client"
	"paretoboard/internal/model"
	"paretoboard/internal/number"
)

// listedSeries is the most series that a receipt prints. With --json it has them all.
const listedSeries = 12

// printReceipt says what an upload did, with what needs attention last, where a terminal leaves it in sight.
func printReceipt(c *console, api *client.Client, receipt *model.Receipt) error {
	c.printf("%s", headline(receipt))
	var rows [][]string
	add := func(title string, lines ...string) {
		for _, line := range lines {
			rows, title = append(rows, []string{"", title, line}), ""
		}
	}
	if len(receipt.Runs) > 0 {
		add(strings.TrimPrefix(number.Count(len(receipt.Runs), "run"), "1 "), firstFew(receipt.Runs, 4))
	}
	add("series", seriesLines(receipt.Series)...)
	if len(receipt.Ignored) > 0 {
		add("ignored", firstFew(receipt.Ignored, 8))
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
	counts := []string{number.Count(r.Added, "result") + " " + added}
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

func seriesLines(series []model.SeriesCount) []string {
	var lines []string
	for i, s := range series {
		if i == listedSeries-1 && len(series) > listedSeries {
			return append(lines, fmt.Sprintf("and %d more", len(series)-i))
		}
		lines = append(lines, fmt.Sprintf("%s (%d)", s.Series, s.Results))
	}
	return lines
}

// firstFew lists at most so many names, and counts the rest.
func firstFew(names []string, most int) string {
	if len(names) <= most {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:most-1], ", "), len(names)-most+1)
}
