package pages

import (
	"errors"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"paretoboard/internal/model"
	"paretoboard/server/internal/params"
	"paretoboard/server/internal/transport"
	"paretoboard/web"
)

// KeepInput is middleware that answers a refused value with the page on which it was typed, with what was typed and
// a message at the field. The status is still that of the refusal.
func (h *Handlers) KeepInput(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		err, request := next(c), c.Request()
		refused, ok := errors.AsType[*model.Error](err)
		if !ok || !transport.IsPage(request) || transport.IsSubrequest(c) || c.Response().Committed {
			return err
		}
		refusal := web.Refusal{Message: refused.Message, Fields: model.FieldProblems(err)}
		var page []byte
		switch {
		case transport.IsRead(request):
			page = h.lastGoodView(c, &refusal)
		case strings.HasPrefix(request.Header.Get(echo.HeaderContentType), echo.MIMEApplicationForm):
			page = h.pageOfForm(c, &refusal)
		}
		if page == nil {
			return err
		}
		transport.NoStore(c)
		return render(c, transport.ProblemOf(err, request).Status, refusal.ShownOn(page))
	}
}

// lastGoodView renders a page without the refused parameters, or returns nil if it can't do without them. They keep the
// values that the visitor saw last, where those are known.
func (h *Handlers) lastGoodView(c echo.Context, refusal *web.Refusal) []byte {
	asked := *c.Request().URL
	refusal.Values = asked.Query()
	get := func(query url.Values) ([]byte, error) {
		asked.RawQuery = query.Encode()
		return transport.GetPage(c, &asked)
	}
	if len(refusal.Fields) == 0 {
		return nil
	}

	if last := h.referringPage(c); last != nil && last.Path == asked.Path {
		reverted := c.Request().URL.Query()
		for _, problem := range refusal.Fields {
			reverted[problem.Field] = last.Query()[problem.Field]
		}
		// The second is for a value that is wrong only beside another, which may be the one that changed.
		for _, query := range []url.Values{reverted, last.Query()} {
			if page, err := get(query); err == nil {
				return page
			}
		}
	}

	// A handler may check its parameters in a few steps, each of which finds more.
	const mostTries = 3
	query, problems := c.Request().URL.Query(), refusal.Fields
	for range mostTries {
		if !slices.ContainsFunc(problems, func(p model.FieldProblem) bool { return query.Has(p.Field) }) {
			break
		}
		for _, problem := range problems {
			query.Del(problem.Field)
		}
		page, err := get(query)
		if err == nil {
			return page
		}
		problems = model.FieldProblems(err)
		refusal.Fields = append(refusal.Fields, problems...)
	}
	return nil
}

// pageOfForm renders the page from which a form was posted, or returns nil if there is none. Where the browser doesn't
// tell, it is the nearest page above the form's route: /runs/7 for /runs/7/publish.
func (h *Handlers) pageOfForm(c echo.Context, refusal *web.Refusal) []byte {
	route := c.Request().URL.EscapedPath()
	refusal.Action, refusal.Values = h.Site.Prefix()+route, params.FromForm(c).Values
	candidates := []*url.URL{h.referringPage(c)}
	for above := route; above != "/"; above = path.Dir(above) {
		candidates = append(candidates, h.localPage(h.Site.Prefix()+above))
	}
	for _, candidate := range candidates {
		if candidate == nil {
			continue
		}
		if page, err := transport.GetPage(c, candidate); err == nil {
			return page
		}
	}
	return nil
}

// referringPage is the page of this server from which a request came, or nil.
func (h *Handlers) referringPage(c echo.Context) *url.URL {
	request := c.Request()
	if page := h.localPage(request.PostForm.Get(web.PageField)); page != nil {
		return page
	}
	referer, err := url.Parse(request.Referer())
	if err != nil || referer.Host != request.Host && !strings.HasPrefix(request.Referer(), h.Site.URL(c)+"/") {
		return nil
	}
	return h.localPage(referer.RequestURI())
}

// localPage takes the server's prefix off a path and query. It returns nil for any that leads elsewhere.
func (h *Handlers) localPage(link string) *url.URL {
	rest, ok := strings.CutPrefix(link, h.Site.Prefix())
	page, err := url.Parse(rest)
	if !ok || err != nil || page.Scheme != "" || page.Host != "" || !path.IsAbs(page.Path) || strings.HasPrefix(page.Path, "//") {
		return nil
	}
	return page
}
