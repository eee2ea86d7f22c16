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
	"syscall"

	"paretoboard/internal/postgres"
)

type settings struct {
	small, large int
	dataDir      string
	only         *regexp.Regexp
}

func main() {
	var s settings
	flag.IntVar(&s.small, "small", 100_000, "results in the small database")
	flag.IntVar(&s.large, "large", 1_000_000, "results in the large database")
	flag.StringVar(&s.dataDir, "data-dir", "", "keep the databases in this directory, and use them again next time")
	flag.Func("only", "run only the measurements whose names match: pages, cached, export, disk, uploads, busy, memory", func(pattern string) (err error) {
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

	b := &bench{}
	if b.small, err = openSubject(ctx, cluster, binary, s.small); err != nil {
		return err
	}
	defer b.small.close()
	if b.large, err = openSubject(ctx, cluster, binary, s.large); err != nil {
		return err
	}
	defer b.large.close()
	return b.run(ctx, s.only)
}

// bench is a small and a large database, and what has been measured of them.
type bench struct {
	small, large *subject
	report
}

func (b *bench) run(ctx context.Context, only *regexp.Regexp) error {
	defer b.print(os.Stdout) // even after a failure, as the rest took minutes
	// Those that add results come last.
	for _, m := range []struct {
		name    string
		measure func(context.Context) error
	}{
		{"pages", b.pages}, {"cached", b.cached}, {"export", b.export}, {"disk", b.disk},
		{"uploads", b.uploads}, {"busy", b.busy}, {"memory", b.memory},
	} {
		if only != nil && !only.MatchString(m.name) {
			continue
		}
		log.Print("measuring ", m.name)
		if err := m.measure(ctx); err != nil {
			return fmt.Errorf("measure %s: %w", m.name, err)
		}
	}
	return nil
}
