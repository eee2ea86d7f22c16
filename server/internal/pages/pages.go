// Package pages holds the handlers of the pages. Each reads its parameters, runs reports, and renders them with package web.
//
// A form posts to a route outside the API, whose actor is the visitor who is signed in. Its handler reads the fields with
// [params.FromForm], makes the change, and redirects. A handler only returns its errors: [Handlers.KeepInput] shows them
// at their fields.
package pages

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"paretoboard/internal/model"
	"paretoboard/internal/report"
	"paretoboard/server/internal/auth"
	"paretoboard/server/internal/delivery"
	"paretoboard/server/internal/params"
	"paretoboard/server/internal/transport"
	"paretoboard/server/internal/upload"
	"paretoboard/store"
	"paretoboard/web"
)

// Handlers are those of the pages.
type Handlers struct {
	Site       transport.Site
	Store      *store.Store
	Reader     *transport.Reader
	Uploads    *upload.Receiver
	Deliveries *delivery.Worker
	Auth       *auth.Authenticator
}

// Error is the page of a request that failed. That of a form has the address of the form's page, so that signing in
// leads back there.
func (h *Handlers) Error(c echo.Context, p transport.ProblemDetails) error {
	frame := h.bareFrame(c)
	if !transport.IsRead(c.Request()) {
		page := cmp.Or(h.referringPage(c), &url.URL{Path: "/"})
		frame.Path, frame.Query = page.EscapedPath(), page.Query()
	}
	return render(c, p.Status, web.ErrorPage(frame, p.Status, p.Detail))
}

// bareFrame is the frame of a page that names no series, and so needs no database.
func (h *Handlers) bareFrame(c echo.Context) web.Frame {
	address, _ := url.Parse(h.Site.URL(c))
	frame := web.Frame{Base: h.Site.Prefix(), Query: url.Values{}, Synthetic: h.Site.Synthetic}
	if address != nil {
		frame.Origin = address.Scheme + "://" + address.Host
	}
	// A path that starts with two slashes would link to another host.
	frame.Path = "/" + strings.TrimLeft(c.Request().URL.EscapedPath(), "/")
	if token := transport.Actor(c); token.Scope != "" {
		frame.Token, frame.SignInEnd = &token, auth.SignInEnd(c)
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
func (h *Handlers) frame(c echo.Context, src report.Source) web.Frame {
	frame := h.bareFrame(c)
	// A failed query ends the snapshot's transaction, so the page's own reports return its error.
	frame.OpenRegressions, _ = report.CountOpenRegressions(c.Request().Context(), src)
	frame.Catalog, frame.Palette, frame.Seen = src.Catalog, web.NewPalette(src.AllSeries()), src.Seen
	return frame
}

// selection reads the filter of a page, and is its frame too. Reports that read q then get its filter.
func (h *Handlers) selection(c echo.Context, q *params.Query, src report.Source) web.Selection {
	return applySelection(c, q, src, h.fittedSelection(c, q, src))
}

func (h *Handlers) fittedSelection(c echo.Context, q *params.Query, src report.Source) web.Selection {
	return web.Selection{
		Frame: h.frame(c, src), Filter: q.Filter(src.Catalog), All: src.AllSeries(), Deprecations: src.Deprecations,
	}.Fitted()
}

// applySelection gives q the filter of a page's selection, and finds what has happened to it since its link was copied.
func applySelection(c echo.Context, q *params.Query, src report.Source, selection web.Selection) web.Selection {
	q.SetFilter(selection.Filter)
	if !selection.CanRewind() {
		return selection
	}
	if seen := q.Seen(); seen != 0 {
		var err error
		src.Rewind(seen)
		selection.Since, err = src.ChangesSince(c.Request().Context(), seen, selection.Filter)
		q.Abort(err)
	}
	return selection
}

// selectionWithDefaults is the selection of a page that shows one model and workload unless asked for more.
func (h *Handlers) selectionWithDefaults(c echo.Context, q *params.Query, src report.Source) (selection web.Selection, err error) {
	selection = applySelection(c, q, src, h.fittedSelection(c, q, src).WithDefaults())
	selection.Later, err = report.GetLaterSeries(c.Request().Context(), src, selection.Filter)
	return selection, err
}

func targetPage(selection web.Selection, p report.TargetParams, src report.Source) web.TargetPage {
	return web.TargetPage{Selection: selection, Target: p.Target, ReadParams: p.ReadParams, Books: src.PriceBooks, SLOs: src.SLOs}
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

// renderImage writes a standalone chart, which any site may embed.
func renderImage(c echo.Context, image templ.Component) error {
	q := params.FromURL(c)
	q.Name("title", q.Text("title"))
	if err := q.Err(); err != nil {
		return err
	}
	c.Response().Header().Set(echo.HeaderContentSecurityPolicy, web.SheetPolicy)
	return renderAs(c, http.StatusOK, "image/svg+xml; charset=utf-8", image)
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

var errNoImage = model.Errorf(model.NotFound, "no results match this filter: the page with the same parameters shows what there is")
