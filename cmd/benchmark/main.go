// Command benchmark measures a real paretoboard over HTTP, on a real Postgres filled with synthetic results, and prints
// each figure beside its floor: the least that Postgres itself needs for the same work.
//
// Run it from the root of the repository, on a Linux machine that is otherwise idle. It talks to loopback only.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"regexp"
	"slices"
	"syscall"

	"paretoboard/internal/postgres"
)

type settings struct {
	smallSize, largeSize int
	dataDir              string
	only                 *regexp.Regexp
}

func main() {
	var s settings
	flag.IntVar(&s.smallSize, "small", 100_000, "results in the small database")
	flag.IntVar(&s.largeSize, "large", 1_000_000, "results in the large database")
	flag.StringVar(&s.dataDir, "data-dir", "", "keep the databases in this directory, and use them again next time")
	flag.Func("only", "run only the measurements whose names match: pages, cached, export, disk, uploads, busy, memory, shapes",
		func(pattern string) (err error) {
			s.only, err = regexp.Compile(pattern)
			return err
		})
	flag.Parse()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, s)
	stop()
	if err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, s settings) (err error) {
	scratch, err := os.MkdirTemp("", "paretoboard-benchmark-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	binary := filepath.Join(scratch, "paretoboard")
	if output, err := exec.CommandContext(ctx, "go", "build", "-o", binary, "./cmd/paretoboard").CombinedOutput(); err != nil {
		return fmt.Errorf("build the server, from the root of the repository: %w\n%s", err, output)
	}
	if s.dataDir == "" {
		if s.dataDir, err = os.MkdirTemp("", "paretoboard-benchmark-data-"); err != nil {
			return err
		}
		defer os.RemoveAll(s.dataDir)
	}
	cluster, err := postgres.Start(ctx, postgres.Options{DataDir: s.dataDir, BinDir: os.Getenv("PARETOBOARD_POSTGRES_BIN")})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, cluster.Stop()) }()

	b := &bench{settings: s, cluster: cluster, binary: binary}
	defer b.print(os.Stdout) // even after a failure, as the rest took minutes
	return errors.Join(b.runMain(ctx), b.runShapes(ctx))
}

// bench is a Postgres and a server's binary, and what has been measured of them.
type bench struct {
	settings
	cluster *postgres.Cluster
	binary  string
	// small and large are the main databases.
	small, large *subject
	report
}

type measurement struct {
	name    string
	measure func(context.Context) error
}

// runMain measures the main databases, which it fills only if need be.
func (b *bench) runMain(ctx context.Context) (err error) {
	// Those that add results come last.
	wanted := b.wanted([]measurement{
		{"pages", b.pages}, {"cached", b.cached}, {"export", b.export}, {"disk", b.disk},
		{"uploads", b.uploads}, {"busy", b.busy}, {"memory", b.memory},
	})
	if len(wanted) == 0 {
		return nil
	}
	if b.small, err = openSubject(ctx, b.cluster, b.binary, b.smallSize); err != nil {
		return err
	}
	defer b.small.close()
	if b.large, err = openSubject(ctx, b.cluster, b.binary, b.largeSize); err != nil {
		return err
	}
	defer b.large.close()
	return measure(ctx, wanted)
}

func (b *bench) runShapes(ctx context.Context) error {
	var all []measurement
	for _, s := range shapes() {
		all = append(all, measurement{"shapes: " + s.name, func(ctx context.Context) error { return b.measureShape(ctx, s) }})
	}
	return measure(ctx, b.wanted(append(all, measurement{"shapes: refusals", b.refusals}, measurement{"shapes: contention", b.contention})))
}

func (b *bench) wanted(all []measurement) []measurement {
	return slices.DeleteFunc(all, func(m measurement) bool { return b.only != nil && !b.only.MatchString(m.name) })
}

// measure goes on after a failure, as one shape says nothing of the next.
func measure(ctx context.Context, all []measurement) (failures error) {
	for _, m := range all {
		log.Print("measuring ", m.name)
		if err := m.measure(ctx); err != nil {
			failures = errors.Join(failures, fmt.Errorf("measure %s: %w", m.name, err))
		}
	}
	return failures
}
