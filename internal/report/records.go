package report

import (
	"context"

	"paretoboard/internal/catalog"
	"paretoboard/internal/model"
	"paretoboard/internal/plan"
	"paretoboard/store"
)

// These reports list stored records as they are.

// NoParams are those of a report that takes none.
type NoParams struct{}

// Catalog is the display names, aliases, vendors and power.
type Catalog struct {
	Entries []catalog.Entry `json:"entries"`
}

// GetCatalog lists the catalog.
func GetCatalog(_ context.Context, src Source, _ NoParams) (Catalog, error) {
	return Catalog{src.Catalog.Entries()}, nil
}

// DeprecationList is the deprecations in force.
type DeprecationList struct {
	Deprecations []model.Deprecation `json:"deprecations"`
}

// GetDeprecations lists the deprecations, with those that are yet to come into force.
func GetDeprecations(_ context.Context, src Source, _ NoParams) (DeprecationList, error) {
	return DeprecationList{src.Reference.Deprecations}, nil
}

// PriceBookList is the price books, newest first.
type PriceBookList struct {
	Default string            `json:"default" doc:"The book that is used where a request names none."`
	Books   []model.PriceBook `json:"price_books"`
}

// GetPriceBooks lists the price books.
func GetPriceBooks(_ context.Context, src Source, _ NoParams) (PriceBookList, error) {
	return PriceBookList{model.DefaultPriceBook(src.PriceBooks), src.PriceBooks}, nil
}

// PlanList is every version of every plan.
type PlanList struct {
	Plans []plan.Version `json:"plans"`
}

// GetPlans lists the versions by name, then newest first.
func GetPlans(ctx context.Context, src Source, _ NoParams) (PlanList, error) {
	versions, err := src.PlanVersions(ctx)
	return PlanList{versions}, err
}

// UploadListParams are the parameters of [GetUploads].
type UploadListParams struct {
	Limit int `query:"limit" default:"100" max:"1000"`
	After int `query:"after" max:"2147483647" doc:"The next of the page before."`
}

// UploadList is a page of uploads.
type UploadList struct {
	Uploads []model.UploadRecord `json:"uploads"`
	Next    *string              `json:"next" doc:"The after of the next page, or null on the last."`
}

// GetUploads lists uploads, newest first.
func GetUploads(ctx context.Context, src Source, p UploadListParams) (list UploadList, err error) {
	uploads, err := src.Uploads(ctx, p.After, p.Limit+1)
	list.Uploads, list.Next = cutPage(uploads, p.Limit, func(u model.UploadRecord) string { return u.ID })
	return list, err
}

// EventListParams are the parameters of [GetEvents].
type EventListParams struct {
	Limit   int    `query:"limit" default:"100" max:"1000"`
	Noun    string `query:"noun" doc:"The part of an action before its dot, such as run or token."`
	Subject string `query:"subject"`
	After   int    `query:"after" doc:"The next of the page before."`
}

// EventList is a page of events.
type EventList struct {
	Events []model.Event `json:"events"`
	Next   *string       `json:"next" doc:"The after of the next page, or null on the last."`
}

// GetEvents lists who changed what, newest first.
func GetEvents(ctx context.Context, src Source, p EventListParams) (list EventList, err error) {
	events, err := src.Events(ctx, store.EventListing{Noun: p.Noun, Subject: p.Subject, Below: p.After, Limit: p.Limit + 1})
	list.Events, list.Next = cutPage(events, p.Limit, func(e model.Event) string { return e.ID })
	return list, err
}

// cutPage takes a list that was read with one item more than a page holds. If that item is there, next is the id after
// which the following page starts.
func cutPage[Item any](items []Item, length int, id func(Item) string) (page []Item, next *string) {
	if len(items) <= length {
		return items, nil
	}
	return items[:length], new(id(items[length-1]))
}
