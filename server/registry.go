package server

import (
	"github.com/labstack/echo/v4"

	"paretoboard/internal/model"
)

func (s *Server) getRegistry(c echo.Context) error {
	if err := newQuery(c).err(); err != nil {
		return err
	}
	return sendJSON(c, map[string]any{"metrics": model.Registry})
}
