package store

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/jackc/pgx/v5"

	"paretoboard/internal/catalog"
	"paretoboard/internal/ingest"
	"paretoboard/internal/model"
	"paretoboard/internal/webhook"
)

// Reference is the small part of the database that nearly every request needs and few uploads change.
// A store keeps it in memory for as long as its revision lasts.
type Reference struct {
	Catalog      *catalog.Catalog
	Deprecations model.Deprecations
	// PriceBooks are newest first.
	PriceBooks []model.PriceBook
	// SLOs are in the order of their names.
	SLOs []model.SLO

	revision string
	// series is in the order of model.Series.Compare.
	series       []*seriesRow
	seriesByID   map[int32]*seriesRow
	seriesByName map[model.Series]*seriesRow
	allSeries    []model.Series
	// charted holds every series, with true for those that have a curve.
	charted  map[model.Series]bool
	webhooks []webhook.Webhook
	// evalSpellingsOf holds in order the spellings that mean each evaluated series.
	evalSpellingsOf map[model.Series][]int32
	// evaluated holds the series that each spelling of an eval now means.
	evaluated map[int32]model.Series
	archives  archiveHistory
	// openRegressions caches the last count. It changes with the data, so it names the revision that it holds for.
	openRegressions atomic.Pointer[countAtRevision]
}

func loadReference(ctx context.Context, tx pgx.Tx) (*Reference, error) {
	r := &Reference{}
	var err error
	if r.Catalog, err = loadCatalog(ctx, tx); err != nil {
		return nil, err
	}
	if err := r.loadDeprecations(ctx, tx); err != nil {
		return nil, err
	}
	if r.PriceBooks, err = loadPriceBooks(ctx, tx, r.Catalog); err != nil {
		return nil, err
	}
	if r.webhooks, err = queryWebhooks(ctx, tx, ""); err != nil {
		return nil, err
	}
	if r.SLOs, err = loadSLOs(ctx, tx); err != nil {
		return nil, err
	}
	if err := r.loadSeries(ctx, tx); err != nil {
		return nil, err
	}
	if err := r.loadEvaluated(ctx, tx); err != nil {
		return nil, err
	}
	return r, nil
}

// Knows reports whether a key is in the catalog or a price book, or is the name of any series.
func (r *Reference) Knows(kind model.Dimension, key string) bool {
	_, listed := r.Catalog.Entry(kind, key)
	priced := kind == model.DimHardware && slices.ContainsFunc(r.PriceBooks, func(b model.PriceBook) bool { return b.Prices[key] > 0 })
	return listed || priced || slices.ContainsFunc(r.series, func(row *seriesRow) bool { return kind.Of(row.Series) == key })
}

func (s *Snapshot) forIngest() ingest.Stored {
	return ingest.Stored{Catalog: s.Catalog, Deprecations: s.Deprecations, Series: s.charted}
}
