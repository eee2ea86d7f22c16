package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

// unrepeated numbers requests, so that none is answered from the cache. Pages ignore the parameter that it goes in.
var unrepeated atomic.Int64

// page returns a task that requests a page of the round's view, with only the named parameters.
func (s *subject) page(path string, parameters ...string) task {
	return func(ctx context.Context, round int) error {
		v := s.view(round)
		values := map[string]string{"model": v.model, "workload": v.workload, "as_of": v.asOf.UTC().Format(time.RFC3339), "interactivity": "50", "group": "series"}
		query := url.Values{"unrepeated": {strconv.FormatInt(unrepeated.Add(1), 10)}}
		for _, name := range parameters {
			query.Set(name, values[name])
		}
		_, err := s.get(ctx, path+"?"+query.Encode())
		return err
	}
}

func (s *subject) chart() task { return s.page("/", "model", "workload", "as_of") }

func (b *bench) pages(ctx context.Context) error {
	const rounds = 200
	for _, p := range []struct {
		name string
		most float64
		// flat is true of a page whose time must not grow with history.
		flat bool
		task func(*subject) task
	}{
		{"Chart page, at any date", 2.5, true, (*subject).chart},
		{"Ranking page", 6, true, func(s *subject) task { return s.page("/ranking", "model", "workload", "interactivity") }},
		{"Runs list", 6, true, func(s *subject) task { return s.page("/runs") }},
		{"History page", 6, false, func(s *subject) task { return s.page("/history", "model", "workload", "interactivity") }},
		{"History page, by series", 20, false, func(s *subject) task { return s.page("/history", "model", "workload", "interactivity", "group") }},
		{"Versus page", 20, true, func(s *subject) task { return s.page("/versus", "model", "workload") }},
		{"Matrix page", 20, true, func(s *subject) task { return s.page("/matrix", "interactivity") }},
		{"Changes page", 20, true, func(s *subject) task { return s.page("/changes") }},
		{"Models overview", 20, true, func(s *subject) task { return s.page("/models", "interactivity") }},
	} {
		// The floor looks at another view than the page, so that neither warms Postgres's buffers for the other.
		floor := func(ctx context.Context, round int) error { return b.large.chartFloor(ctx, round+rounds) }
		times, err := interleave(ctx, rounds, floor, p.task(b.large), p.task(b.small))
		if err != nil {
			return err
		}
		b.ratio(p.name, times[1].median(), "chart floor", times[0].median(), p.most)
		if p.flat {
			b.ratio(p.name, times[1].median(), "itself in the small database", times[2].median(), 1.3)
		}
	}
	return nil
}

// cached compares a repeated chart with the server's largest static file.
func (b *bench) cached(ctx context.Context) error {
	const rounds, requests = 5, 10_000
	v := b.large.view(0)
	chart := "/?" + url.Values{"model": {v.model}, "workload": {v.workload}}.Encode()
	var page strings.Builder
	if _, err := b.large.do(ctx, http.MethodGet, chart, http.Header{}, nil, &page); err != nil {
		return err
	}
	sizes, static := map[string]int64{}, ""
	for _, path := range append(regexp.MustCompile(`/assets/[^"]+`).FindAllString(page.String(), -1), chart) {
		var err error
		if sizes[path], err = b.large.get(ctx, path); err != nil {
			return err
		}
		if path != chart && sizes[path] > sizes[static] {
			static = path
		}
	}

	times, err := interleave(ctx, rounds, b.large.crowd(chart, requests), b.large.crowd(static, requests))
	if err != nil {
		return err
	}
	chartRate, staticRate := requests/times[0].median().Seconds(), requests/times[1].median().Seconds()
	b.add(fmt.Sprintf("Cached chart of %d kB, %d clients", sizes[chart]/1000, clients), fmt.Sprintf("%.0f/s", chartRate),
		fmt.Sprintf("static file of %d kB, %.0f/s", sizes[static]/1000, staticRate),
		fmt.Sprintf("%.2f×", chartRate/staticRate), "≥ 0.5×", chartRate >= staticRate/2)
	return nil
}

// crowd returns a task in which many clients share a number of requests for one path.
func (s *subject) crowd(path string, requests int64) task {
	return func(ctx context.Context, _ int) error {
		var sent atomic.Int64
		group, ctx := errgroup.WithContext(ctx)
		for range clients {
			group.Go(func() (err error) {
				for err == nil && sent.Add(1) <= requests {
					_, err = s.get(ctx, path)
				}
				return err
			})
		}
		return group.Wait()
	}
}

func (b *bench) export(ctx context.Context) error {
	const rounds = 3
	if err := b.large.start(ctx); err != nil {
		return err
	}
	before, err := b.large.megabytes("VmRSS")
	if err != nil {
		return err
	}
	times, err := interleave(ctx, rounds, b.large.exportFloor, func(ctx context.Context, _ int) error {
		_, err := b.large.do(ctx, http.MethodGet, "/api/v1/results.csv?scope=all", http.Header{}, nil, io.Discard)
		return err
	})
	peak, peakErr := b.large.megabytes("VmHWM")
	if err := errors.Join(err, peakErr); err != nil {
		return err
	}
	b.ratio("CSV of everything", times[1].median(), "`COPY TO`", times[0].median(), 1.5)
	b.limit("Growth of the server during that", peak-before, 64, "MB")
	return nil
}

func (b *bench) disk(ctx context.Context) error {
	var size float64
	err := b.large.db.QueryRow(ctx, `
		SELECT sum(pg_total_relation_size(oid)) / (SELECT count(*) FROM results)
		FROM pg_class WHERE relkind = 'r' AND relnamespace = 'public'::regnamespace`).Scan(&size)
	b.limit("Disk for a result, with every table and index", size, 500, "bytes")
	return err
}
