package server

import (
	"fmt"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"paretoboard/internal/export"
	"paretoboard/internal/model"
	"paretoboard/store"
	"paretoboard/web"
)

// bareFrame is the frame of a page that names no series, and so needs no database.
func (s *Server) bareFrame(c echo.Context) web.Frame {
	address, _ := url.Parse(s.address(c))
	frame := web.Frame{Base: s.prefix, Query: url.Values{}, Synthetic: s.config.Synthetic}
	if address != nil {
		frame.Origin = address.Scheme + "://" + address.Host
	}
	// A path that starts with two slashes would link to another host.
	frame.Path = "/" + strings.TrimLeft(c.Request().URL.EscapedPath(), "/")
	if token := tokenOf(c); token.Scope != "" {
		frame.Token = &token
	}
	for name, values := range c.Request().URL.Query() {
		for _, value := range values {
			// Forms send their empty fields too, which would clutter every link.
			if strings.TrimSpace(value) != "" || name == "variant" {
				frame.Query.Add(name, value)
			}
		}
	}
	return frame
}

// frame is the frame of a page.
func (s *Server) frame(c echo.Context, snapshot *store.Snapshot) web.Frame {
	frame := s.bareFrame(c)
	frame.Catalog, frame.Palette = snapshot.Catalog, web.NewPalette(snapshot.Series(model.Filter{}))
	return frame
}

// selection reads the filter of a page, and is its frame too. It leaves mistakes in q.
func (s *Server) selection(c echo.Context, q *query, snapshot *store.Snapshot) web.Selection {
	return web.Selection{
		Frame: s.frame(c, snapshot), Filter: q.filter(snapshot.Catalog),
		All: snapshot.Series(model.Filter{}), Deprecations: snapshot.Deprecations,
	}.Fitted()
}

// focusedSelection is the selection of a page that shows one model and workload unless asked for more.
func (s *Server) focusedSelection(c echo.Context, q *query, snapshot *store.Snapshot) (web.Selection, error) {
	selection := s.selection(c, q, snapshot).WithDefaults()
	if selection.Filter.AsOf.IsZero() {
		return selection, nil
	}
	scope := model.Filter{Models: selection.Filter.Models, Workloads: selection.Filter.Workloads, AsOf: selection.Filter.AsOf}
	outlines, err := snapshot.Outlines(c.Request().Context(), scope)
	selection.Later = map[model.Series]bool{}
	for _, series := range snapshot.Series(scope) {
		selection.Later[series] = true
	}
	for _, outline := range outlines {
		delete(selection.Later, outline.Series)
	}
	return selection, err
}

// pageStatus is 404 for a selection that found nothing, unless the database is simply empty.
func pageStatus(selection web.Selection, found bool) int {
	if found || len(selection.All) == 0 {
		return http.StatusOK
	}
	return http.StatusNotFound
}

// render writes a page.
func render(c echo.Context, status int, page templ.Component) error {
	return renderAs(c, status, echo.MIMETextHTMLCharsetUTF8, page)
}

// renderSheet writes a standalone chart, which any site may embed.
func renderSheet(c echo.Context, sheet templ.Component) error {
	c.Response().Header().Set(echo.HeaderContentSecurityPolicy, web.SheetPolicy)
	return renderAs(c, http.StatusOK, "image/svg+xml; charset=utf-8", sheet)
}

// renderAs renders to memory first, so that a failure gives an error and not half a page.
func renderAs(c echo.Context, status int, contentType string, component templ.Component) error {
	body := templ.GetBuffer()
	defer templ.ReleaseBuffer(body)
	if err := component.Render(c.Request().Context(), body); err != nil {
		return fmt.Errorf("render %s: %w", c.Path(), err)
	}
	return c.Blob(status, contentType, body.Bytes())
}

// wantsPage reports whether an error should be a page. Files and the API give theirs to programs, as JSON.
func wantsPage(c echo.Context) bool {
	if strings.Contains(c.Request().URL.Path+"/", "/api/") {
		return false
	}
	forPrograms := path.Ext(c.Path()) != "" || slices.Contains([]string{"/healthz", "/livez", "/metrics"}, c.Path())
	return !forPrograms || strings.Contains(c.Request().Header.Get(echo.HeaderAccept), echo.MIMETextHTML)
}

var errNoImage = model.Errorf(model.NotFound, "no results match this filter: the page with the same parameters shows what there is")

func inquiryOf(selection web.Selection, terms export.Terms, snapshot *store.Snapshot) web.Inquiry {
	return web.Inquiry{Selection: selection, Target: terms.Target, Pricing: terms.Pricing, Books: snapshot.PriceBooks}
}
