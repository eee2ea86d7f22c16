package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"syscall"
)

const (
	adminToken = "benchmark-admin-token-0123456789"
	clients    = 32
)

// client leaves replies compressed: unpacking them is a browser's work, on another machine.
var client = &http.Client{Transport: &http.Transport{DisableCompression: true, MaxIdleConnsPerHost: clients}}

// process is a running paretoboard.
type process struct {
	binary, databaseURL string

	command *exec.Cmd
	url     string
}

// start starts the server, in place of the one that is running.
func (p *process) start(ctx context.Context) error {
	p.stop()
	p.command = exec.CommandContext(ctx, p.binary, "serve", "--listen", "127.0.0.1:0", "--database-url", p.databaseURL)
	p.command.Env = []string{"PARETOBOARD_ADMIN_TOKEN=" + adminToken}
	output, err := p.command.StdoutPipe()
	if err != nil {
		return err
	}
	if err := p.command.Start(); err != nil {
		return err
	}
	line, _ := bufio.NewReader(output).ReadString('\n')
	if p.url = regexp.MustCompile(`http://\S+`).FindString(line); p.url == "" {
		return errors.New("the server didn't start")
	}
	return nil
}

func (p *process) stop() {
	if p.command != nil && p.command.Process != nil {
		_ = p.command.Process.Signal(syscall.SIGTERM) // it may have ended already
		_ = p.command.Wait()
	}
	p.command = nil
}

// megabytes reads a figure of the server's memory: VmRSS is what it holds now, and VmHWM the most that it has held.
func (p *process) megabytes(field string) (float64, error) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.command.Process.Pid))
	match := regexp.MustCompile(field + `:\s*(\d+) kB`).FindSubmatch(status)
	if match == nil {
		return 0, errors.Join(errors.New("measuring memory takes Linux"), err)
	}
	kibibytes, err := strconv.ParseFloat(string(match[1]), 64)
	return kibibytes * 1024 / 1e6, err
}

// get requests a path, compressed as a browser would, and returns the size of the reply.
func (p *process) get(ctx context.Context, path string) (int64, error) {
	return p.do(ctx, http.MethodGet, path, http.Header{"Accept-Encoding": {"gzip"}}, nil, io.Discard)
}

// getPlain is [process.get] without compression.
func (p *process) getPlain(ctx context.Context, path string) (int64, error) {
	return p.do(ctx, http.MethodGet, path, http.Header{}, nil, io.Discard)
}

// statusError is a reply other than 200.
type statusError struct {
	request string
	status  int
}

func (e *statusError) Error() string { return fmt.Sprintf("%s: status %d", e.request, e.status) }

func hasStatus(err error, status int) bool {
	reply, ok := errors.AsType[*statusError](err)
	return ok && reply.status == status
}

func (p *process) do(ctx context.Context, method, path string, header http.Header, body io.Reader, into io.Writer) (int64, error) {
	request, err := http.NewRequestWithContext(ctx, method, p.url+path, body)
	if err != nil {
		return 0, err
	}
	request.Header = header
	response, err := client.Do(request)
	if err != nil {
		return 0, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return 0, &statusError{method + " " + path, response.StatusCode}
	}
	return io.Copy(into, response.Body)
}
