package main

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"time"

	"paretoboard/cmd/paretoboard/internal/client"
	"paretoboard/internal/model"
)

type tokenCommand struct {
	Create tokenCreateCommand `cmd:"" help:"Make a token, and print its secret, which can't be had again."`
	List   tokenListCommand   `cmd:"" help:"List the tokens in use, without their secrets."`
	Revoke tokenRevokeCommand `cmd:"" help:"End a token's access at once."`
}

type tokenCreateCommand struct {
	Name  string      `arg:"" help:"Whom the token is for, as the record of changes will show it."`
	Scope model.Scope `required:"" env:"PARETOBOARD_TOKEN_SCOPE" enum:"read,candidate,publish,admin" placeholder:"SCOPE" help:"One of ${enum}."`
	format
	remote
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
		Method: http.MethodPost, Path: client.API("tokens"), JSON: map[string]any{"name": t.Name, "scope": t.Scope}, Once: true,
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
			rows = append(rows, []string{token.ID, token.Name, string(token.Scope), token.CreatedAt.Format(time.DateTime)})
		}
		return c.list("There are no tokens in the database.", []string{"ID", "NAME", "SCOPE", "CREATED (UTC)"}, rows)
	})
}

type tokenListing struct {
	Tokens []model.Token `json:"tokens"`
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
	tokens := listing.Tokens
	if i := slices.IndexFunc(tokens, func(token model.Token) bool { return token.ID == t.Which }); i >= 0 {
		tokens = tokens[i : i+1]
	} else {
		tokens = slices.DeleteFunc(tokens, func(token model.Token) bool { return token.Name != t.Which })
	}
	// The argument is neither quoted nor sent, as it may be the secret itself.
	switch {
	case len(tokens) == 0:
		return model.Errorf(model.NotFound, "no token in use has that id or name: see `paretoboard token list`")
	case len(tokens) > 1:
		return model.Errorf(model.Conflict, "%d tokens have that name: give an id from `paretoboard token list`", len(tokens))
	}
	if _, err := api.Call(ctx, client.Request{Method: http.MethodDelete, Path: client.API("tokens", tokens[0].ID)}, nil); err != nil {
		return err
	}
	c.printf("Revoked token %s, %q.", tokens[0].ID, tokens[0].Name)
	return nil
}
