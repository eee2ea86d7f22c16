package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"paretoboard/cmd/paretoboard/internal/client"
	"paretoboard/internal/model"
)

type tokenCommand struct {
	Create tokenCreateCommand `cmd:"" help:"Make a token, and print its secret, which can't be had again."`
	List   tokenListCommand   `cmd:"" help:"List the tokens, with their expiry and last use."`
	Revoke tokenRevokeCommand `cmd:"" help:"End a token's access at once."`
}

type tokenCreateCommand struct {
	Name    string      `arg:"" help:"Whom the token is for, as the record of changes will show it."`
	Scope   model.Scope `required:"" env:"PARETOBOARD_TOKEN_SCOPE" enum:"read,candidate,publish,admin" placeholder:"SCOPE" help:"One of ${enum}."`
	Expires string      `env:"PARETOBOARD_TOKEN_EXPIRES" placeholder:"WHEN" help:"Its last day (UTC), a timestamp, or days such as 90d. By default never."`
	format
	remote
}

// body leaves out an expiry that isn't given, which older servers don't know.
func (t *tokenCreateCommand) body(now time.Time) map[string]any {
	body := map[string]any{"name": t.Name, "scope": t.Scope}
	if days, err := strconv.ParseUint(strings.TrimSuffix(t.Expires, "d"), 10, 16); err == nil && strings.HasSuffix(t.Expires, "d") {
		body["expires_at"] = now.UTC().AddDate(0, 0, int(days)).Format(time.RFC3339)
	} else if t.Expires != "" {
		body["expires_at"] = t.Expires
	}
	return body
}

func (t *tokenCreateCommand) Run(ctx context.Context, c *console) error {
	api, err := t.connect(c)
	if err != nil {
		return err
	}
	var created struct {
		ID    string `json:"id"`
		Token string `json:"token"`
	}
	reply, err := api.Call(ctx, client.Request{
		Method: http.MethodPost, Path: client.API("tokens"), JSON: t.body(time.Now()), Once: true,
	}, &created)
	if err != nil {
		return err
	}
	if t.JSON {
		return c.json(reply.JSON)
	}
	// The secret is alone on standard output, so that it can be piped to where secrets are kept.
	c.notef("Created token %s, %q, of scope %s. Its secret is shown only this once.", created.ID, t.Name, t.Scope)
	_, err = fmt.Fprintln(c.out, created.Token)
	return err
}

type tokenListCommand struct{ lister }

func (t *tokenListCommand) Run(ctx context.Context, c *console) error {
	var listing tokenListing
	return t.list(ctx, c, "tokens", nil, &listing, func() error {
		var rows [][]string
		for _, token := range listing.Tokens {
			expires := timeOr(token.ExpiresAt, "never")
			if token.Expired {
				expires += " (expired)"
			}
			rows = append(rows, []string{
				token.ID, token.Name, string(token.Scope), token.CreatedAt.Format(time.DateTime), expires, timeOr(token.LastUsedAt, "-"),
			})
		}
		return c.list("There are no tokens in the database.", []string{"ID", "NAME", "SCOPE", "CREATED (UTC)", "EXPIRES", "LAST USED"}, rows)
	})
}

func timeOr(t *time.Time, none string) string {
	if t == nil {
		return none
	}
	return t.Format(time.DateTime)
}

type tokenListing struct {
	Tokens []model.TokenRecord `json:"tokens"`
}

type tokenRevokeCommand struct {
	Which string `arg:"" name:"id-or-name" help:"The token's id, or its name if no other has that."`
	remote
}

func (t *tokenRevokeCommand) Run(ctx context.Context, c *console) error {
	api, err := t.connect(c)
	if err != nil {
		return err
	}
	var listing tokenListing
	if _, err := api.Call(ctx, client.Request{Path: client.API("tokens")}, &listing); err != nil {
		return err
	}
	tokens, lastAdmin := listing.Tokens, model.LastAdminToken(listing.Tokens)
	if i := slices.IndexFunc(tokens, func(token model.TokenRecord) bool { return token.ID == t.Which }); i >= 0 {
		tokens = tokens[i : i+1]
	} else {
		tokens = slices.DeleteFunc(tokens, func(token model.TokenRecord) bool { return token.Name != t.Which })
	}
	// The argument is neither quoted nor sent, as it may be the secret itself.
	switch {
	case len(tokens) == 0:
		return model.Errorf(model.NotFound, "no token in use has that id or name: see `paretoboard token list`")
	case len(tokens) > 1:
		return model.Errorf(model.Conflict, "%d tokens have that name: give an id from `paretoboard token list`", len(tokens))
	}
	if tokens[0].ID == lastAdmin && !confirmLastAdmin(ctx, c) {
		return errors.New("the token was kept")
	}
	if _, err := api.Call(ctx, client.Request{Method: http.MethodDelete, Path: client.API("tokens", tokens[0].ID)}, nil); err != nil {
		return err
	}
	c.printf("Revoked token %s, %q.", tokens[0].ID, tokens[0].Name)
	return nil
}

// confirmLastAdmin asks someone at a terminal. A script is only warned.
func confirmLastAdmin(ctx context.Context, c *console) bool {
	c.notef("Warning: this is the last admin token in the database. A server without PARETOBOARD_ADMIN_TOKEN prints a new one when it next starts.")
	if !c.interactive || !isTerminal(c.in) {
		return true
	}
	c.notef("Revoke it? [y/N]")
	answer := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(c.in).ReadString('\n') // no answer is a no
		answer <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case line := <-answer:
		return line == "y" || line == "yes"
	case <-ctx.Done():
		return false
	}
}
