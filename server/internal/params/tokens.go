package params

import (
	"strings"
	"time"

	"paretoboard/internal/model"
)

// NewToken describes a token to make.
type NewToken struct {
	Name      string      `json:"name"`
	Scope     model.Scope `json:"scope" doc:"read, candidate, publish or admin."`
	ExpiresAt string      `json:"expires_at" doc:"The last day (UTC) on which it works, or an RFC 3339 timestamp. By default it never expires."`

	expiry time.Time
}

// Example implements [JSONBody].
func (NewToken) Example() string { return `{"name": "nightly CI", "scope": "publish"}` }

// Check implements [Checker].
func (p *NewToken) Check(checks *model.Checks) {
	checks.Required("name", p.Name)
	checks.Name("name", p.Name)
	model.OneOf(checks, "scope", p.Scope, model.Scopes)
	p.Name = strings.TrimSpace(p.Name)
	if p.ExpiresAt != "" {
		var err error
		if p.expiry, err = model.ParseAsOf(p.ExpiresAt); err != nil {
			checks.Fail("expires_at", "%v", err)
		}
	}
}

// Expiry is when the token stops working, or zero for never.
func (p *NewToken) Expiry() time.Time { return p.expiry }
