package model

import (
	"fmt"
	"slices"
	"strings"
)

// MissingPoints is the planned points of one layout for which a run has no successful result.
type MissingPoints struct {
	Series
	Recipe string `json:"recipe"`
	// Layout is as people write it, with its KV offloading.
	Layout string `json:"layout"`
	// Missing lists the concurrencies that have no result, and Failed those that have only failed ones.
	Missing []int `json:"missing"`
	Failed  []int `json:"failed"`
}

// String names the points in a message, such as "dsr1 8k1k b200 trt fp4: TP4 at concurrency 4, 8".
func (l MissingPoints) String() string {
	concurrencies := slices.Concat(l.Missing, l.Failed)
	slices.Sort(concurrencies)
	list := strings.ReplaceAll(strings.Trim(fmt.Sprint(concurrencies), "[]"), " ", ", ")
	return fmt.Sprintf("%s: %s at concurrency %s", l.Series, l.Layout, list)
}

// CountMissing counts the points of several layouts.
func CountMissing(layouts []MissingPoints) int {
	n := 0
	for _, l := range layouts {
		n += len(l.Missing) + len(l.Failed)
	}
	return n
}
