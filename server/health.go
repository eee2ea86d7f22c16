package server

import (
	"context"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"
)

// getHealth answers 200 if the server can serve, which takes its database.
func (s *Server) getHealth(c echo.Context) error {
	const timeout = 3 * time.Second
	ctx, cancel := context.WithTimeout(c.Request().Context(), timeout)
	defer cancel()
	if err := s.store.Ping(ctx); err != nil {
		return err
	}
	return c.String(http.StatusOK, "ok\n")
}

// getLiveness answers 200 whatever the database does, since restarting the server would not mend that.
func (*Server) getLiveness(c echo.Context) error { return c.String(http.StatusOK, "ok\n") }
