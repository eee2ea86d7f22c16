package server

import (
	"io"
	"mime"
	"net/http"
	"strconv"

	"github.com/labstack/echo/v4"

	"paretoboard/internal/export"
	"paretoboard/store"
)

// stream runs a handler whose reply may be too long to keep in memory.
func (s *Server) stream(c echo.Context, gate gate, handle readHandler) error {
	ctx := c.Request().Context()
	if err := gate.enter(ctx); err != nil {
		return err
	}
	defer gate.leave()
	return s.store.Read(ctx, func(snapshot *store.Snapshot) error {
		if isFresh(c, "W/"+strconv.Quote(snapshot.Revision+"-"+s.config.Version)) {
			return c.NoContent(http.StatusNotModified)
		}
		return handle(c, snapshot)
	})
}

// attach makes the response a file to download. name says what it holds, and is never a user's text.
func (s *Server) attach(c echo.Context, name string, format export.Format) {
	if s.config.Synthetic {
		name = "synthetic-" + name
	}
	header := c.Response().Header()
	header.Set(echo.HeaderContentType, format.ContentType)
	header.Set(echo.HeaderContentDisposition,
		mime.FormatMediaType("attachment", map[string]string{"filename": "paretoboard-" + name + "." + format.Extension}))
}

// prefixedWriter holds back the start of a reply until more follows, so that an error before then still gets its status.
type prefixedWriter struct {
	io.Writer
	prefix string
}

func (w *prefixedWriter) Write(p []byte) (int, error) {
	if w.prefix != "" {
		if _, err := io.WriteString(w.Writer, w.prefix); err != nil {
			return 0, err
		}
		w.prefix = ""
	}
	return w.Writer.Write(p)
}
