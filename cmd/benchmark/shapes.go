package main

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
)

// memoryCap is the most megabytes that a server may hold, whatever the shape of its data.
const memoryCap = 1000

// The most that ten times the data may multiply a time or a size by. Linear leaves room for sorting and for noise.
const (
	flat   = 2
	linear = 15
)

// shapeServer is a server with a database of its own, and a direct connection to that.
type shapeServer struct {
	*process
	db *pgx.Conn
}

// withServer calls use with a new server that has had some files uploaded.
func (b *bench) withServer(ctx context.Context, files [][]byte, use func(shapeServer) error) error {
	name := "shape_" + strings.ToLower(rand.Text())
	if err := b.cluster.EnsureDatabase(ctx, name); err != nil {
		return err
	}
	s := shapeServer{process: &process{binary: b.binary, databaseURL: b.cluster.URL(name)}}
	defer s.stop()
	err := s.start(ctx)
	if err != nil {
		return err
	}
	if s.db, err = pgx.Connect(ctx, s.databaseURL); err != nil {
		return err
	}
	defer s.db.Close(ctx)
	if err := s.uploadAll(ctx, files...); err != nil {
		return err
	}
	if _, err := s.db.Exec(ctx, `ANALYZE`); err != nil { // as autovacuum soon would
		return err
	}
	return use(s)
}

// probe measures one thing of a server.
type probe struct {
	name string
	// growth is the most that the figure may grow by, from the usual size to the large one.
	growth  float64
	unit    string
	measure func(context.Context, shapeServer) (float64, error)
}

// timeOf is the median time of a page after a write, which leaves nothing cached.
func timeOf(path string, growth float64) probe {
	route, _, _ := strings.Cut(path, "?")
	return probe{"`" + route + "`", growth, "ms", func(ctx context.Context, s shapeServer) (float64, error) {
		const rounds = 5
		times, err := interleave(ctx, rounds, s.write, func(ctx context.Context, _ int) error {
			_, err := s.get(ctx, path)
			return err
		})
		if err != nil {
			return 0, err
		}
		return times[1].median().Seconds() * 1000, nil
	}}
}

// write is a task that changes the database's revision, and nothing that a report reads.
func (p *process) write(ctx context.Context, _ int) error {
	_, err := p.post(ctx, "/api/v1/tokens", []byte(`{"name": "benchmark", "scope": "read"}`))
	return err
}

// sizeOf is the size of a page before compression, which must be bounded.
func sizeOf(path string) probe {
	route, _, _ := strings.Cut(path, "?")
	return probe{"size of `" + route + "`", flat, "kB", func(ctx context.Context, s shapeServer) (float64, error) {
		size, err := s.getPlain(ctx, path)
		return float64(size) / 1000, err
	}}
}

var (
	sizeOfCurves = probe{"size of `curves`", linear, "kB", func(ctx context.Context, s shapeServer) (size float64, err error) {
		err = s.db.QueryRow(ctx, `SELECT pg_total_relation_size('curves') / 1000`).Scan(&size)
		return size, err
	}}
	nightlyUpload = probe{"a night's upload", flat, "ms", func(ctx context.Context, s shapeServer) (float64, error) {
		const rounds, afterAllHistory = 5, 2000
		times, err := interleave(ctx, rounds, func(ctx context.Context, round int) error {
			return s.uploadAll(ctx, csvOf(evalsHeader, func(w io.Writer) { writeEvals(w, fmt.Sprint("next-", round), afterAllHistory+round) }))
		})
		if err != nil {
			return 0, err
		}
		return times[0].median().Seconds() * 1000, nil
	}}
	backdating = probe{"backdating a run", linear, "ms", func(ctx context.Context, s shapeServer) (float64, error) {
		start := time.Now()
		err := s.uploadAll(ctx, csvOf(sweepHeader, sweep{date: night(0), series: 2, points: 12, speed: 1, flags: "--week none"}.write))
		return time.Since(start).Seconds() * 1000, err
	}}
)

// shape is a kind of data at a usual size and at a large one.
type shape struct {
	name   string
	sizes  [2]int
	files  func(size int) [][]byte
	probes []probe
}

func shapes() []shape {
	var timed, sized []probe
	for _, path := range seriesPages {
		timed, sized = append(timed, timeOf(path, linear)), append(sized, sizeOf(path))
	}
	for _, path := range []string{"/api/v1/changes", "/api/v1/suggestions?" + shapeView} {
		timed = append(timed, timeOf(path, linear))
	}
	history := "/history?" + shapeView
	bounded := timeOf(history+"&max.tpot_median_s=0.03", linear)
	bounded.name += " with a bound"
	return []shape{
		{"evals", [2]int{19_800, 198_000}, nightlyEvals, []probe{
			timeOf("/ranking?"+shapeView, flat), timeOf("/accuracy", flat), timeOf("/api/v1/runs/latest/comparison", flat), timeOf("/runs", flat),
			timeOf("/api/v1/evals", linear), timeOf("/inferencex/api/v1/evaluations", linear), nightlyUpload,
		}},
		{"series", [2]int{3000, 30_000}, manySeries, append(timed, sized...)},
		{"day runs", [2]int{110, 1100}, dayRuns, []probe{
			sizeOfCurves, timeOf(history, linear), bounded, timeOf("/?"+shapeView, linear), timeOf("/api/v1/coverage/backtest", linear), backdating,
		}},
		{"hourly runs", [2]int{1100, 8760}, hourlyRuns, []probe{timeOf(history, linear), sizeOf(history)}},
		{"extra numbers a row", [2]int{100, 900}, extraNumbers, []probe{timeOf("/?"+shapeView, flat)}},
	}
}

// seriesPages are the pages that could grow with the number of series.
var seriesPages = []string{
	"/?" + shapeView, "/ranking?" + shapeView, "/history?" + shapeView, "/models", "/coverage?" + shapeView, "/runs", "/runs/latest",
	"/changes", "/versus?" + shapeView, "/matrix", "/recipes?" + shapeView, "/effects?" + shapeView,
}

// measureShape has a server for each size at once, so that a probe meets both while the machine is in the same state.
func (b *bench) measureShape(ctx context.Context, s shape) error {
	return b.withServer(ctx, s.files(s.sizes[0]), func(usual shapeServer) error {
		return b.withServer(ctx, s.files(s.sizes[1]), func(large shapeServer) error { return b.compareSizes(ctx, s, usual, large) })
	})
}

// compareSizes reports how each probe grows with the data, and the most memory that the large server held meanwhile.
func (b *bench) compareSizes(ctx context.Context, s shape, usual, large shapeServer) error {
	what := fmt.Sprintf("%d %s: ", s.sizes[1], s.name)
	for _, p := range s.probes {
		before, usualErr := p.measure(ctx, usual)
		after, largeErr := p.measure(ctx, large)
		if err := errors.Join(usualErr, largeErr); err != nil {
			return fmt.Errorf("%s: %w", p.name, err)
		}
		b.add(what+p.name, fmt.Sprintf("%.0f %s", after, p.unit), fmt.Sprintf("at %d, %.0f %s", s.sizes[0], before, p.unit),
			fmt.Sprintf("%.2f×", after/before), fmt.Sprintf("≤ %g×", p.growth), after <= p.growth*before)
	}
	peak, err := large.megabytes("VmHWM")
	b.limit(what+"the server's memory", peak, memoryCap, "MB")
	return err
}

// refusals measures uploads that are past a limit. Each must be refused quickly, and within the cap.
func (b *bench) refusals(ctx context.Context) error {
	for _, upload := range []struct {
		name string
		file []byte
	}{
		{"200000 rows, each its own series", csvOf(sweepHeader, sweep{run: "latest", date: night(0), series: 200_000, points: 1, speed: 1}.write)},
		{"Rows of 2300 flags, past the limit on text", longFlags(8000)},
	} {
		err := b.withServer(ctx, nil, func(s shapeServer) error {
			start := time.Now()
			if err := s.uploadAll(ctx, upload.file); !hasStatus(err, 422) {
				return errors.Join(fmt.Errorf("%s: not refused", upload.name), err)
			}
			b.limit(upload.name+": refused after", time.Since(start).Seconds()*1000, 2000, "ms")
			peak, err := s.megabytes("VmHWM")
			b.limit(upload.name+": the server's memory", peak, memoryCap, "MB")
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}
