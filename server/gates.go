package server

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"
)

// gates limit the heavy work that goes on at once, so that it can't starve pages of memory, CPU or connections.
type gates struct {
	// receiving holds an upload while its body arrives, and reading while it is parsed and stored.
	// A large one holds largeUploads too.
	receiving, reading, largeUploads gate
	// exports holds a listing of current results or a page of any, and fullExports a file of all history.
	exports, fullExports gate
}

func newGates() gates {
	return gates{
		receiving:    newGate("uploads", 64, 30*time.Second),
		reading:      newGate("uploads", 2, 60*time.Second),
		largeUploads: newGate("large uploads", 1, 10*time.Second),
		exports:      newGate("exports", 6, 10*time.Second),
		fullExports:  newGate("exports of all history", 2, 2*time.Second),
	}
}

// gate admits a number of requests at once. Others wait for a while, and are then told to try again.
type gate struct {
	what     string
	places   chan struct{}
	patience time.Duration
}

func newGate(what string, places int, patience time.Duration) gate {
	return gate{what, make(chan struct{}, places), patience}
}

// enter waits for a place. If it gets one, the caller must leave.
func (g gate) enter(ctx context.Context) error {
	select {
	case g.places <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(g.patience):
		return echo.NewHTTPError(http.StatusTooManyRequests,
			fmt.Sprintf("the server is busy with other %s, of which it takes %d at once: try again shortly", g.what, cap(g.places)))
	}
}

func (g gate) leave() { <-g.places }
