package api

import (
	"github.com/labstack/echo/v4"

	"paretoboard/internal/webhook"
	"paretoboard/server/internal/params"
	"paretoboard/server/internal/transport"
)

// NewWebhook is the body that adds a webhook.
type NewWebhook struct{ webhook.Settings }

// Example implements [params.JSONBody].
func (NewWebhook) Example() string {
	return `{"url": "https://example.com/hook", "events": ["change.confirmed"], "format": "json", "filter": {"model": ["dsr1"]}}`
}

// AddedWebhook is a new webhook with its secret.
type AddedWebhook struct {
	webhook.Webhook
	SigningSecret string `json:"secret" doc:"The key of its signatures, which is never shown again."`
}

// AddWebhook adds a webhook.
func (h *Handlers) AddWebhook(c echo.Context, p NewWebhook) (AddedWebhook, error) {
	transport.NoStore(c)
	hook, err := webhook.New(p.Settings, h.Site.URL(c), h.Deliveries.Sender.AllowPrivate)
	if err == nil {
		hook, err = h.Store.AddWebhook(c.Request().Context(), transport.Actor(c), hook)
	}
	return AddedWebhook{hook, hook.Secret}, err
}

// RemoveWebhook deletes a webhook.
func (h *Handlers) RemoveWebhook(c echo.Context, _ IDParams) (NoContent, error) {
	id, err := params.FromURL(c).ID("webhook", 32)
	if err == nil {
		err = h.Store.RemoveWebhook(c.Request().Context(), transport.Actor(c), id)
	}
	return NoContent{}, err
}

// TestWebhook sends a webhook a test message.
func (h *Handlers) TestWebhook(c echo.Context, _ IDParams) (webhook.Delivery, error) {
	id, err := params.FromURL(c).ID("webhook", 32)
	if err != nil {
		return webhook.Delivery{}, err
	}
	return h.Deliveries.Test(c.Request().Context(), id)
}

// DeliveryList is the latest deliveries of a webhook.
type DeliveryList struct {
	Deliveries []webhook.Delivery `json:"deliveries"`
}

// ListDeliveries is no report, as deliveries change while the database's revision stays the same.
func (h *Handlers) ListDeliveries(c echo.Context, _ IDParams) (list DeliveryList, err error) {
	const latest = 1000
	transport.NoStore(c)
	id, err := params.FromURL(c).ID("webhook", 32)
	if err == nil {
		_, err = h.Store.Webhook(c.Request().Context(), id)
	}
	if err == nil {
		list.Deliveries, err = h.Store.Deliveries(c.Request().Context(), id, latest)
	}
	return list, err
}
