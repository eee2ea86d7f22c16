package report

import (
	"context"

	"paretoboard/internal/webhook"
)

// WebhookList is the webhooks, without their URLs and secrets.
type WebhookList struct {
	Webhooks []webhook.Webhook `json:"webhooks"`
}

// GetWebhooks lists the webhooks, oldest first.
func GetWebhooks(_ context.Context, src Source, _ NoParams) (WebhookList, error) {
	return WebhookList{src.Webhooks()}, nil
}
