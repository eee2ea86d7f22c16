// Package demo makes synthetic results: a story to show the dashboard with, and any amount of bulk to benchmark it.
//
// Nothing here was measured. The numbers come from a small physical model of serving, so that curves have the shape of
// real ones and the metrics of a result agree with each other. The language models are invented, the GPUs are the
// catalog's so that prices apply, and every address is under example.com. The data is the same at every call.
package demo

import (
	"paretoboard/internal/catalog"
	"paretoboard/internal/model"
	"paretoboard/internal/plan"
)

// Data is everything that a demo database is filled with.
type Data struct {
	// Catalog gives the invented models their display names.
	Catalog []catalog.Entry
	// Uploads are oldest first, and as a reader would give them.
	Uploads      []*model.Upload
	Deprecations []model.Deprecation
	Plans        []plan.Upload
}
