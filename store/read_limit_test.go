package store_test

import (
	"errors"
	"testing"

	"paretoboard/internal/model"
	"paretoboard/store"
)

func TestReadLimit(t *testing.T) {
	t.Parallel()
	f := open(t)
	var sweep []*model.Result
	for concurrency := 1; concurrency <= 100; concurrency++ {
		sweep = append(sweep, measured(concurrency, float64(concurrency)))
	}
	f.upload(runOn("1", "2026-06-01"), sweep...)

	// A result takes a few hundred bytes. Past the limit, the reply must be an error, and never a shorter curve.
	for limit, want := range map[int]error{0: store.ErrReadLimit, 5000: store.ErrReadLimit, 1 << 20: nil} {
		err := f.Read(t.Context(), func(s *store.Snapshot) error {
			s.Limit(limit)
			_, err := s.Curves(t.Context(), model.Filter{})
			return err
		})
		if !errors.Is(err, want) {
			t.Errorf("with a limit of %d bytes: %v, want %v", limit, err, want)
		}
	}
}
