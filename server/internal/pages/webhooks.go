package pages

import (
	"cmp"
	"net/http"
	"net/url"

	"github.com/labstack/echo/v4"

	"paretoboard/internal/report"
	"paretoboard/internal/webhook"
	"paretoboard/server/internal/params"
	"paretoboard/server/internal/transport"
	"paretoboard/web"
)

// Webhooks is the page of webhooks and their deliveries. It is never cached, as deliveries leave the revision as it is.
func (h *Handlers) Webhooks(c echo.Context) error {
	return h.webhooks(c, web.Webhooks{Tested: params.FromURL(c).Text("tested")})
}

func (h *Handlers) webhooks(c echo.Context, page web.Webhooks) (err error) {
	const deliveriesShown = 50
	transport.NoStore(c)
	page.Frame = h.bareFrame(c)
	if page.Deliveries, err = h.Store.Deliveries(c.Request().Context(), 0, deliveriesShown); err != nil {
		return err
	}
	return h.Reader.Read(c, func(c echo.Context, src report.Source) error {
		page.Hooks = src.Webhooks()
		return render(c, http.StatusOK, page.Page())
	})
}

// AddWebhook adds a webhook and shows its secret.
func (h *Handlers) AddWebhook(c echo.Context) error {
	form := params.FromForm(c)
	settings := webhook.Settings{URL: form.Text("url"), Name: form.Text("name"), Format: webhook.Format(form.Text("format"))}
	for _, event := range form.List("events") {
		settings.Events = append(settings.Events, webhook.EventType(event))
	}
	if len(settings.Events) == 0 {
		form.Fail("events", "none is ticked: pick at least one")
	}
	var hook webhook.Webhook
	var err error
	if settings.Filter, err = webhook.ParseFilter(form.Text("filter")); err == nil {
		hook, err = webhook.New(settings, h.Site.URL(c), h.Deliveries.Sender.AllowPrivate)
	}
	if err = cmp.Or(form.Err(), err); err == nil {
		hook, err = h.Store.AddWebhook(c.Request().Context(), transport.Actor(c), hook)
	}
	if err != nil {
		return err
	}
	return h.webhooks(c, web.Webhooks{Added: &hook})
}

// TestWebhook sends a test message, and returns to the page, which says what came of it.
func (h *Handlers) TestWebhook(c echo.Context) error {
	id, err := params.FromURL(c).ID("webhook", 32)
	if err != nil {
		return err
	}
	delivery, err := h.Deliveries.Test(c.Request().Context(), id)
	if err != nil {
		return err
	}
	return h.Site.Redirect(c, "/webhooks", url.Values{"tested": {delivery.ID}})
}

// RemoveWebhook takes the form that removes a webhook.
func (h *Handlers) RemoveWebhook(c echo.Context) error {
	id, err := params.FromURL(c).ID("webhook", 32)
	if err == nil {
		err = h.Store.RemoveWebhook(c.Request().Context(), transport.Actor(c), id)
	}
	if err != nil {
		return err
	}
	return h.Site.Redirect(c, "/webhooks", nil)
}
