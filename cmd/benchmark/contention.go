package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
)

// contention measures what others can still do while some clients take all that they can.
func (b *bench) contention(ctx context.Context) error {
	return b.withServer(ctx, nightlyEvals(198_000), func(s shapeServer) error {
		for _, measure := range []func(context.Context, shapeServer) error{b.evalReaders, b.rankingCrowd, b.stalledClients, b.stuckLock} {
			if err := measure(ctx, s); err != nil {
				return err
			}
		}
		return nil
	})
}

func (b *bench) evalReaders(ctx context.Context, s shapeServer) error {
	const readers = 6
	if err := s.start(ctx); err != nil {
		return err
	}
	var group errgroup.Group
	for range readers {
		group.Go(func() error {
			_, err := s.get(ctx, "/api/v1/evals")
			for hasStatus(err, http.StatusTooManyRequests) {
				_, err = s.get(ctx, "/api/v1/evals")
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	peak, err := s.megabytes("VmHWM")
	b.limit("Six clients read 198000 evals each: the server's memory", peak, 250, "MB")
	return err
}

func (b *bench) rankingCrowd(ctx context.Context, s shapeServer) error {
	const crowd, rounds = 16, 10
	crowding, stop := context.WithCancel(ctx)
	var all sync.WaitGroup
	defer all.Wait()
	defer stop()
	for i := range crowd {
		all.Go(func() {
			for n := 0; crowding.Err() == nil; n++ {
				_, _ = s.get(crowding, fmt.Sprintf("/ranking?%s&as_of=%s&unrepeated=%d", shapeView, night(1100+i), n)) // only the load matters
			}
		})
	}
	get := func(path string) task {
		return func(ctx context.Context, _ int) error {
			_, err := s.get(ctx, path)
			return err
		}
	}
	times, err := interleave(ctx, rounds, get("/healthz"), s.uploadSweep, get("/?"+shapeView))
	if err != nil {
		return err
	}
	for i, name := range []string{"`/healthz`", "an upload", "a chart"} {
		b.limit("16 clients on that ranking: the slowest of "+name, times[i].quantile(1).Seconds()*1000, 2000, "ms")
	}
	return nil
}

// uploadSweep is a task that uploads a new run of one series.
func (p *process) uploadSweep(ctx context.Context, _ int) error {
	return p.uploadAll(ctx, csvOf(sweepHeader, sweep{run: fmt.Sprint(unrepeated.Add(1)), date: night(1100), series: 1, points: 6, speed: 1}.write))
}

// stalledClients opens requests that go no further, all from the address that then wants an answer.
func (b *bench) stalledClients(ctx context.Context, s shapeServer) error {
	for _, stall := range []struct {
		name, request string
		count         int
		task          task
	}{
		{"Six stalled downloads: a page of results", "GET /api/v1/evals HTTP/1.1\r\nHost: benchmark\r\n\r\n", 6, func(ctx context.Context, _ int) error {
			_, err := s.get(ctx, "/api/v1/results?limit=10")
			return err
		}},
		{"64 stalled uploads: an upload", "POST /api/v1/results HTTP/1.1\r\nHost: benchmark\r\nAuthorization: Bearer " + adminToken +
			"\r\nContent-Length: 1000\r\n\r\n", 64, s.uploadSweep},
	} {
		for range stall.count {
			conn, err := new(net.Dialer).DialContext(ctx, "tcp", strings.TrimPrefix(s.url, "http://"))
			if err != nil {
				return err
			}
			defer conn.Close()
			if _, err := conn.Write([]byte(stall.request)); err != nil {
				return err
			}
		}
		time.Sleep(2 * time.Second) // for the server to fill the connections' buffers
		times, err := interleave(ctx, 1, stall.task)
		if err != nil {
			return err
		}
		b.limit(stall.name, times[0][0].Seconds(), 10, "s")
	}
	return nil
}

func (b *bench) stuckLock(ctx context.Context, s shapeServer) error {
	tx, err := s.db.Begin(ctx)
	if err != nil {
		return err
	}
	defer tx.Rollback(ctx)
	if _, err := tx.Exec(ctx, `SELECT FROM revision FOR UPDATE`); err != nil {
		return err
	}
	start := time.Now()
	if err := s.uploadSweep(ctx, 0); !hasStatus(err, http.StatusServiceUnavailable) {
		return errors.Join(errors.New("an upload wasn't refused while the revision was locked"), err)
	}
	b.limit("The revision locked by a stuck transaction: an upload is refused after", time.Since(start).Seconds(), 30, "s")
	start = time.Now()
	err = s.start(ctx)
	b.limit("The revision locked by a stuck transaction: a new server starts after", time.Since(start).Seconds(), 30, "s")
	return err
}
