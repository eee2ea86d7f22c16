package model

import "time"

// Event records who changed what, and when.
type Event struct {
	ID   string    `json:"id"`
	Time time.Time `json:"time"`
	Author
	Action Action `json:"action"`
	// Subject is the id or name of what changed.
	Subject string `json:"subject"`
	Detail  string `json:"detail"`
}

// Action is the type of an event: a noun and a verb.
type Action string

// The actions.
const (
	UploadAdded        Action = "upload.add"
	UploadWithdrawn    Action = "upload.withdraw"
	RunPublished       Action = "run.publish"
	RunRetracted       Action = "run.retract"
	RunUnretracted     Action = "run.restore"
	RunModeSet         Action = "run.mode"
	ChangeAccepted     Action = "change.accept"
	ChangeReopened     Action = "change.reopen"
	CatalogEntrySaved  Action = "catalog.save"
	AliasAdded         Action = "alias.add"
	AliasRemoved       Action = "alias.remove"
	DeprecationAdded   Action = "deprecation.add"
	DeprecationRemoved Action = "deprecation.remove"
	PriceBookAdded     Action = "price_book.add"
	SLOSaved           Action = "slo.save"
	SLORemoved         Action = "slo.remove"
	PlanSaved          Action = "plan.save"
	PlanDeleted        Action = "plan.delete"
	WebhookAdded       Action = "webhook.add"
	WebhookRemoved     Action = "webhook.remove"
	TokenCreated       Action = "token.create"
	TokenRevoked       Action = "token.revoke"

	CatalogEntryRemoved  Action = "catalog.remove"
	PriceBookMadeDefault Action = "price_book.default"
)
