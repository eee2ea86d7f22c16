package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/go-json-experiment/json"

	"paretoboard/internal/demo"
	"paretoboard/internal/model"
)

const (
	typicalUpload = 2000
	// largestUpload is as many of these rows as fit in 256 MiB, which is close to the limit of 200,000 results too.
	largestUpload = 190_000
)

// file is synthetic results as CI rows. They belong to series that the databases have the whole history of.
type file struct {
	results []*model.Result
	body    []byte
}

func newFile(results int) (file, error) {
	var f file
	for upload := range demo.Bulk(results) {
		f.results = append(f.results, upload.Results...)
	}
	var body bytes.Buffer
	err := demo.WriteCIRows(&body, f.results)
	f.body = body.Bytes()
	return f, err
}

// upload returns a task that uploads a file as a new run. Its results are visible once the reply has come.
func (s *subject) upload(f file) task {
	return func(ctx context.Context, _ int) error {
		s.uploaded = fmt.Sprintf("upload-%d", time.Now().UnixNano())
		query := url.Values{"run": {s.uploaded}, "date": {s.last.AddDate(0, 0, 2).UTC().Format(time.RFC3339)}}
		var reply bytes.Buffer
		header := http.Header{"Authorization": {"Bearer " + adminToken}}
		if _, err := s.do(ctx, http.MethodPost, "/api/v1/results?"+query.Encode(), header, bytes.NewReader(f.body), &reply); err != nil {
			return err
		}
		var receipt model.Receipt
		if err := json.Unmarshal(reply.Bytes(), &receipt); err != nil || receipt.Added != len(f.results) {
			return errors.Join(fmt.Errorf("the upload added %d of %d results", receipt.Added, len(f.results)), err)
		}
		return nil
	}
}

// compare requests the comparison of the run that was uploaded last.
func (s *subject) compare(ctx context.Context, _ int) error {
	_, err := s.get(ctx, "/api/v1/runs/"+s.uploaded+"/comparison")
	return err
}

func (b *bench) uploads(ctx context.Context) error {
	const rounds = 25
	f, err := newFile(typicalUpload)
	if err != nil {
		return err
	}
	floor, err := b.large.copyFloor(ctx, f.results)
	if err != nil {
		return err
	}
	times, err := interleave(ctx, rounds, floor, b.large.upload(f), b.small.upload(f), b.large.compare, b.small.compare)
	if err != nil {
		return err
	}
	name := fmt.Sprintf("Upload of %d CI rows, until visible", typicalUpload)
	b.ratio(name, times[1].median(), "binary `COPY`", times[0].median(), 4.5)
	b.ratio(name, times[1].median(), "itself in the small database", times[2].median(), 1.3)
	b.ratio("Comparison of that run, as JSON", times[3].median(), "its upload", times[1].median(), 1)
	b.ratio("Comparison of that run, as JSON", times[3].median(), "itself in the small database", times[4].median(), 1.3)
	return nil
}

// busy compares the chart's slow tail while one client uploads without pause with that of an idle server.
func (b *bench) busy(ctx context.Context) error {
	const rounds = 500
	f, err := newFile(typicalUpload)
	if err != nil {
		return err
	}
	idle, err := interleave(ctx, rounds, b.large.chart())
	if err != nil {
		return err
	}

	uploading, stop := context.WithCancel(ctx)
	stopped := make(chan error)
	go func() {
		var err error
		for err == nil && uploading.Err() == nil {
			err = b.large.upload(f)(ctx, 0)
		}
		stopped <- err
	}()
	loaded, err := interleave(ctx, rounds, b.large.chart())
	stop()
	if err := errors.Join(err, <-stopped); err != nil {
		return err
	}
	b.ratio("Chart p99 while uploads run without pause", loaded[0].quantile(0.99), "idle p99", idle[0].quantile(0.99), 5)
	return nil
}

func (b *bench) memory(ctx context.Context) error {
	f, err := newFile(largestUpload)
	if err != nil {
		return err
	}
	if err := b.large.start(ctx); err != nil {
		return err
	}
	if err := b.large.chart()(ctx, 0); err != nil {
		return err
	}
	idle, idleErr := b.large.megabytes("VmRSS")
	times, err := interleave(ctx, 1, b.large.upload(f))
	peak, peakErr := b.large.megabytes("VmHWM")
	if err := errors.Join(idleErr, err, peakErr); err != nil {
		return err
	}
	b.limit("Idle server, after one chart", idle, 50, "MB")
	b.limit(fmt.Sprintf("Server during an upload of %d rows (%d MiB, %s)", largestUpload, len(f.body)>>20, spell(times[0][0])), peak, 1000, "MB")
	return nil
}
