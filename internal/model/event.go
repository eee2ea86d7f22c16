package model

import "time"

// Event records who changed what, and when.
type Event struct {
	ID   string    `json:"id"`
	Time time.Time `json:"time"`
	// Token is the name of the token that made the change.
	Token string `json:"token"`
	// Action is a noun and a verb, such as "run.retract".
	Action string `json:"action"`
	// Subject is the id or name of what changed.
	Subject string `json:"subject"`
	Detail  string `json:"detail"`
}
