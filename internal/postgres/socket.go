package postgres

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/url"
	"path/filepath"
	"strings"
)

const (
	// port only names the socket. Nothing listens on TCP.
	port       = "5432"
	socketName = ".s.PGSQL." + port
	// longestSocketPath is macOS's limit, in bytes. Linux's is 107.
	longestSocketPath = 103
)

// ErrNotRunning reports that no Postgres accepts connections in a data directory.
var ErrNotRunning = errors.New("its Postgres is not running")

// RunningURL returns the connection string of a database in the cluster that
// another process has started in dataDir. If there is none the error is
// [ErrNotRunning], and the caller may [Start] it.
func RunningURL(ctx context.Context, dataDir, database string) (string, error) {
	dir, err := newDataDir(dataDir)
	if err != nil {
		return "", err
	}
	state, err := readPIDFile(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("data directory %s (run as the user that runs the server): %w", dir, err)
	}
	// The file outlives a postmaster that was killed.
	if !state.ready || !acceptsConnections(ctx, state.socketDir) {
		return "", fmt.Errorf("data directory %s: %w", dir, ErrNotRunning)
	}
	return socketURL(state.socketDir, database), nil
}

func acceptsConnections(ctx context.Context, socketDir string) bool {
	conn, err := new(net.Dialer).DialContext(ctx, "unix", filepath.Join(socketDir, socketName))
	return err == nil && conn.Close() == nil
}

// makeSocketDir returns a private directory for the socket. The cluster's own
// is best, as nothing sweeps it and a service's private /tmp doesn't hide it.
// It won't do if its path is too long, or would be read as a list of hosts.
func makeSocketDir(dir dataDir, as account) (string, error) {
	socket := filepath.Join(dir.cluster(), socketName)
	if len(socket) <= longestSocketPath && !strings.ContainsAny(socket, ",\n") {
		return dir.cluster(), nil
	}
	// Not TMPDIR, which may itself be long, or closed to the account.
	return as.makeTempDir("/tmp", "paretoboard-socket-")
}

func socketURL(socketDir, database string) string {
	query := url.Values{"host": {socketDir}, "port": {port}, "user": {superuser}, "sslmode": {"disable"}}
	// libpq doesn't read "+" as a space. Slashes are left for people to read.
	readable := strings.NewReplacer("+", "%20", "%2F", "/").Replace(query.Encode())
	return "postgres:///" + url.PathEscape(database) + "?" + readable
}
