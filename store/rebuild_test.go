package store_test

import (
	"bytes"
	"context"
	"log/slog"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"paretoboard/internal/model"
	"paretoboard/store"
	"paretoboard/store/storetest"
)

// cancelling is a log that cancels a context at its first line.
type cancelling context.CancelFunc

func (cancel cancelling) Write(line []byte) (int, error) {
	cancel()
	return len(line), nil
}

func TestDerivedTablesAreRebuiltOnceWhenTheRulesChange(t *testing.T) {
	t.Parallel()
	url := storetest.URL(t)
	f := openOn(t, url)
	uploads := randomUploads(rand.New(rand.NewPCG(1, 3)), "m")
	uploads[0].Results[0].Extras = []model.Extra{{Name: "hits", Value: 1}}
	for _, upload := range uploads {
		f.send(upload)
	}
	const derived = `SELECT curves::text FROM curves UNION ALL SELECT series::text FROM series ORDER BY 1`
	want := queryTexts(t, url, derived)
	queryTexts(t, url, `UPDATE curves SET marks = '', results = 99`)
	queryTexts(t, url, `UPDATE series SET latest = NULL, extras = '{wrong}'`)
	queryTexts(t, url, `UPDATE revision SET rules = rules - 1`)

	killed, kill := context.WithCancel(t.Context())
	if _, err := store.Open(killed, store.Options{URL: url, Logger: slog.New(slog.NewTextHandler(cancelling(kill), nil))}); err == nil {
		t.Fatal("the rebuild was not interrupted")
	}
	if reason, _ := store.Unavailable(f.Read(t.Context(), func(*store.Snapshot) error { return nil })); !strings.Contains(reason, "yet to be rebuilt") {
		t.Errorf("before the rebuild, reading fails with %q", reason)
	}

	var log bytes.Buffer
	var servers errgroup.Group
	logger := slog.New(slog.NewTextHandler(&log, nil))
	for range 3 {
		servers.Go(func() error {
			s, err := store.Open(t.Context(), store.Options{URL: url, Logger: logger})
			if err == nil {
				s.Close()
			}
			return err
		})
	}
	f.must(servers.Wait())
	if got := queryTexts(t, url, derived); !slices.Equal(got, want) || strings.Count(log.String(), "rebuilt the charts") != 1 {
		t.Errorf("rebuilt %q, want %q; the log is:\n%s", got, want, &log)
	}
}

func TestADatabaseWithNewerRulesIsRefused(t *testing.T) {
	t.Parallel()
	url := storetest.URL(t)
	running := openOn(t, url)
	queryTexts(t, url, `UPDATE revision SET rules = rules + 1`)
	_, openErr := store.Open(t.Context(), store.Options{URL: url})
	_, writeErr := running.Upload(t.Context(), storetest.Admin, uploadOf(runOn("1", "2026-01-01"), measured(4, 100)), false)
	for _, err := range []error{openErr, writeErr, running.Read(t.Context(), func(*store.Snapshot) error { return nil })} {
		if err == nil || !strings.Contains(err.Error(), "a newer release") {
			t.Errorf("got the error %v", err)
		}
	}
}

func TestARebuildMergesVariantsThatDifferOnlyInCase(t *testing.T) {
	t.Parallel()
	url := storetest.URL(t)
	upper, lower := measured(4, 100), measured(8, 200)
	upper.Series.Variant, lower.Series.Variant = "other", "tuned"
	openOn(t, url).upload(runOn("1", "2026-01-01"), upper, lower)
	queryTexts(t, url, `UPDATE series SET variant = 'Tuned' WHERE variant = 'other'`)
	queryTexts(t, url, `UPDATE spellings SET value = value || '{"variant": "Tuned"}' WHERE value->>'variant' = 'other'`)
	queryTexts(t, url, `UPDATE revision SET rules = 0`)
	openOn(t, url).wantChart("vllm 4:100 8:200")
}
