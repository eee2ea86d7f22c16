package store

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"paretoboard/internal/ingest"
	"paretoboard/internal/model"
)

// A server uses a database only while both have the same [ingest.RulesVersion].
var (
	errNewerRules = errors.New("a newer release of paretoboard has upgraded the database: run that release")
	errOlderRules = errors.New("the database's charts have yet to be rebuilt after an upgrade or a restore: if none is under way, restart the server")
)

// rebuildIfOutdated recomputes the derived tables from the results, if older rules made them. That is one transaction,
// so a rebuild that is killed changes nothing, and of several servers that start at once, the first does it for all.
func (s *Store) rebuildIfOutdated(ctx context.Context, logger *slog.Logger) error {
	var rules int
	if err := s.primary.QueryRow(ctx, `SELECT rules FROM revision`).Scan(&rules); err != nil || rules == ingest.RulesVersion {
		return err
	}
	rebuild := func(w *writer) error {
		if w.rules > ingest.RulesVersion {
			return errNewerRules
		}
		if w.discard = w.rules == ingest.RulesVersion; w.discard {
			return nil
		}
		if err := w.rebuild(ctx, logger); err != nil {
			return fmt.Errorf("rebuild the charts: %w", err)
		}
		return w.exec(ctx, "store the version of the rules", `UPDATE revision SET rules = $1`, ingest.RulesVersion)
	}
	for {
		err := s.transact(ctx, serverActor, rebuild)
		locked, ok := errors.AsType[lockedError](err)
		if !ok {
			return err
		}
		logger.WarnContext(ctx, "waiting to rebuild the charts, which another server may be doing", "for", locked.holder)
		s.lockedOut = false // nothing else writes yet
	}
}

func (w *writer) rebuild(ctx context.Context, logger *slog.Logger) error {
	if err := w.clearDerived(ctx); err != nil {
		return err
	}
	const seriesAtOnce, logEvery = 16, 5 * time.Second
	ids := w.seriesIDs(model.Filter{})
	var logged time.Time
	for done := 0; done < len(ids); done += seriesAtOnce {
		if time.Since(logged) >= logEvery {
			logger.InfoContext(ctx, "rebuilding the charts from the results, as their rules have changed", "series_done", done, "series", len(ids))
			logged = time.Now()
		}
		keys, err := collect(ctx, w.tx, "the runs of series", scanCurveKey,
			`SELECT DISTINCT series_id, run_id FROM results WHERE series_id = ANY($1)`, ids[done:min(done+seriesAtOnce, len(ids))])
		if err != nil {
			return err
		}
		w.clearCache()
		if err := w.recomputeCurves(ctx, keys); err != nil {
			return err
		}
		if err := w.addExtraNamesOf(ctx, keys); err != nil {
			return err
		}
	}
	if len(ids) == 0 {
		return nil
	}
	logger.InfoContext(ctx, "rebuilt the charts", "series", len(ids))
	return w.exec(ctx, "analyse the curves", `ANALYZE curves`)
}

// clearDerived drops what follows from results, puts each result in the series that its names now mean, and finds the
// scopes of plans again.
func (w *writer) clearDerived(ctx context.Context) error {
	// DELETE rather than TRUNCATE, so that backups and the servers of the last release read on until the commit.
	err := w.exec(ctx, "clear the derived tables", `
		SET LOCAL statement_timeout = 0;
		DELETE FROM curves;
		DELETE FROM accuracies;
		DELETE FROM changes;
		UPDATE series SET latest = NULL, extras = '{}', published_extras = '{}'`)
	if err != nil {
		return err
	}
	if err := w.reloadReference(ctx); err != nil {
		return err
	}
	w.evalsChanged.spellings = slices.Collect(maps.Keys(w.evaluated))
	names := map[int32]model.Series{}
	if err := spellings.read(ctx, w.tx, names, ""); err != nil {
		return err
	}
	assigned, err := collect(ctx, w.tx, "the series of results", pgx.RowToStructByPos[assignment], `SELECT DISTINCT spelling_id, series_id FROM results`)
	if err != nil {
		return err
	}
	if _, err := w.moveResults(ctx, names, assigned); err != nil {
		return err
	}
	return w.updatePlanScopes(ctx)
}

func (s *Snapshot) checkRules() error {
	switch {
	case s.rules > ingest.RulesVersion:
		return errNewerRules
	case s.rules < ingest.RulesVersion:
		return errOlderRules
	default:
		return nil
	}
}
