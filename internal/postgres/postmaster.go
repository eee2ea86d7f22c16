package postgres

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

const (
	retryInterval = 100 * time.Millisecond
	// previousTimeout is how long the Postgres of a killed server gets to
	// finish its last checkpoint.
	previousTimeout = time.Minute
)

// errPreviousRunning reports that processes of an earlier postmaster still hold the cluster.
var errPreviousRunning = errors.New("an earlier Postgres still runs there; stop it")

// launch starts a postmaster and waits until it accepts connections.
//
// Postgres itself decides whether the previous one is gone: it checks
// both the process and the shared memory, and deleting its lock file on a
// weaker test could let two of them write to one cluster.
func (c *Cluster) launch(ctx context.Context) (*process, error) {
	deadline := time.Now().Add(previousTimeout)
	for attempt := 0; ; attempt++ {
		postmaster, err := c.launchOnce(ctx)
		if !errors.Is(err, errPreviousRunning) || time.Now().After(deadline) {
			return postmaster, err
		}
		if attempt == 0 {
			c.logger.Info("waiting for the previous Postgres to stop", "cluster", c.dir.cluster())
		}
		if err := sleep(ctx, retryInterval); err != nil {
			return nil, err
		}
	}
}

func (c *Cluster) launchOnce(ctx context.Context) (*process, error) {
	postmaster, err := startProcess(ctx, c.account, c.dir.log(), filepath.Join(c.binDir, "postgres"),
		"-D", c.dir.cluster(),
		"-c", "listen_addresses=",
		"-c", "port="+port,
		"-c", "unix_socket_directories="+c.socketDir,
		"-c", "unix_socket_permissions=0700",
		"-c", "lc_messages=C", // launchError reads them
	)
	if err != nil {
		return nil, err
	}
	// There is no deadline: recovery after a crash takes as long as it takes.
	poll := time.NewTicker(10 * time.Millisecond)
	defer poll.Stop()
	for {
		select {
		case <-ctx.Done():
			_ = postmaster.stop() // a start cut short may well end in failure
			return nil, ctx.Err()
		case <-postmaster.exited:
			return nil, c.launchError(postmaster.lastOutput())
		case <-poll.C:
			// Connecting would prove less, as the previous one answers on the same socket.
			if state, err := readPIDFile(c.dir); err == nil && state.ready && state.pid == postmaster.cmd.Process.Pid {
				return postmaster, nil
			}
		}
	}
}

func (c *Cluster) launchError(output string) error {
	if strings.Contains(output, "Is another postmaster") || strings.Contains(output, "pre-existing shared memory block") {
		return fmt.Errorf("start the private Postgres in %s: %w\n%s", c.dir, errPreviousRunning, output)
	}
	return fmt.Errorf("the private Postgres did not start; the end of %s says:\n%s", c.dir.log(), output)
}

// A pidFile is what a postmaster says of itself in postmaster.pid.
type pidFile struct {
	pid       int
	socketDir string
	ready     bool
}

func readPIDFile(dir dataDir) (pidFile, error) {
	// The lines, from 0, as Postgres's pidfile.h has them. They are written in stages.
	const pidLine, socketDirLine, statusLine = 0, 4, 7

	text, err := os.ReadFile(filepath.Join(dir.cluster(), "postmaster.pid"))
	if err != nil {
		return pidFile{}, err
	}
	lines := strings.Split(string(text), "\n")
	if len(lines) <= statusLine {
		return pidFile{}, nil
	}
	pid, err := strconv.Atoi(lines[pidLine])
	if err != nil {
		return pidFile{}, fmt.Errorf("read postmaster.pid: %w", err)
	}
	return pidFile{pid: pid, socketDir: lines[socketDirLine], ready: strings.TrimSpace(lines[statusLine]) == "ready"}, nil
}
