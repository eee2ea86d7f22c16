package postgres

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"
)

// watchdog is a shell script that becomes the program in its arguments, after
// forking a process that interrupts the program once standard input closes.
// The kernel closes that pipe when the server ends, even by SIGKILL.
// (Pdeathsig is no substitute: it fires when the spawning thread ends, which
// the Go runtime lets happen at any time.) The fork stays in the program's
// process group, so the program's id can't be reused while it might signal it.
const watchdog = `
exec 3<&0 </dev/null
{ read -r _ <&3; kill -INT $$; exit 0; } >/dev/null 2>&1 &
exec "$0" "$@" 3<&-`

// A process is a Postgres program that doesn't outlive this one.
type process struct {
	cmd       *exec.Cmd
	logPath   string
	logOffset int64 // where its output begins

	exited chan struct{}
	err    error // set before exited is closed
}

// startProcess runs a program that appends its output to the log. It goes on
// when ctx ends: only stop lets it end in good order.
func startProcess(ctx context.Context, as account, logPath, program string, args ...string) (*process, error) {
	log, err := openLog(logPath)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	logOffset, err := log.Seek(0, io.SeekEnd)
	if err != nil {
		return nil, err
	}

	cmd := as.command(context.WithoutCancel(ctx), "/bin/sh", append([]string{"-c", watchdog, program}, args...)...)
	cmd.Stdout, cmd.Stderr = log, log
	// The command keeps the pipe open until Wait returns.
	if _, err := cmd.StdinPipe(); err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, fmt.Errorf("run %s: %w", program, err)
	}
	p := &process{cmd: cmd, logPath: logPath, logOffset: logOffset, exited: make(chan struct{})}
	go func() {
		defer close(p.exited)
		p.err = cmd.Wait()
	}()
	return p, nil
}

// stop ends the process by Postgres's fast shutdown, then by stronger signals,
// and returns how it exited.
func (p *process) stop() error {
	const patience = 30 * time.Second
	for _, signal := range []os.Signal{syscall.SIGINT, syscall.SIGQUIT, syscall.SIGKILL} {
		_ = p.cmd.Process.Signal(signal) // fails only if it has exited
		select {
		case <-p.exited:
			return p.err
		case <-time.After(patience):
		}
	}
	return fmt.Errorf("process %d ignores every signal", p.cmd.Process.Pid)
}

// lastOutput returns the last lines that the process logged, for an error message.
func (p *process) lastOutput() string {
	const mostLines = 12
	log, err := os.ReadFile(p.logPath)
	if err != nil {
		return err.Error()
	}
	lines := strings.Split(strings.TrimSpace(string(log[min(p.logOffset, int64(len(log))):])), "\n")
	return strings.Join(lines[max(0, len(lines)-mostLines):], "\n")
}

// openLog opens a log for appending. A large one is first set aside, in place
// of the one before it.
func openLog(path string) (*os.File, error) {
	const large = 16 << 20 // bytes
	if info, err := os.Stat(path); err == nil && info.Size() > large {
		if err := os.Rename(path, path+".old"); err != nil {
			return nil, err
		}
	}
	return os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
}
