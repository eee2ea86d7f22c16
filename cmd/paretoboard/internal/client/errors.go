package client

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"mime"
	"net"
	"net/http"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"paretoboard/internal/model"
)

// maxProblemSize bounds what is read of an error's body, in bytes.
const maxProblemSize = 1 << 20

// RefusedError is a reply that says what is wrong with the request. Sending the same request again would not help.
type RefusedError struct {
	Status int    `json:"-"`
	Detail string `json:"detail"`
	// Problems lists what is wrong with an uploaded file, and Missing the parameters that would supply what it lacks.
	Problems []model.Problem `json:"problems"`
	Missing  []string        `json:"missing"`
	// JSON is the problem document as it came. It is empty where a proxy refused the request.
	JSON jsontext.Value `json:"-"`
	// Repeated is true where an earlier try got no clear answer, which may be why this one was refused.
	Repeated bool `json:"-"`
}

func (r *RefusedError) Error() string {
	if r.Repeated {
		return r.Detail + " (an earlier try got no clear answer, and may have gone through)"
	}
	return r.Detail
}

// UnavailableError means that no usable reply came: the network failed, or the server is down, busy or no Paretoboard.
type UnavailableError struct {
	Server string
	Cause  error
	// MayHaveSucceeded is true where the request changes something, and the server may have carried it out.
	MayHaveSucceeded bool

	// permanent marks an error that waiting won't fix.
	permanent bool
	// flag is [Options.Flag].
	flag string
}

func (u *UnavailableError) Error() string {
	text := fmt.Sprintf("%s: %v", u.Server, u.Cause)
	if failed, ok := errors.AsType[*net.OpError](u.Cause); ok && failed.Op == "dial" {
		text += ": check that the server is running, and that " + cmp.Or(u.flag, "--server or PARETOBOARD_SERVER") + " is its address"
	}
	if u.MayHaveSucceeded {
		text += " (the request may have gone through all the same)"
	}
	return text
}

func (u *UnavailableError) Unwrap() error { return u.Cause }

// checkResponse returns the error that a reply stands for, or nil for one that can be read.
func (c *Client) checkResponse(response *http.Response) error {
	status := response.StatusCode
	media, _, _ := mime.ParseMediaType(response.Header.Get("Content-Type"))
	switch {
	case status/100 == 2 && media == "text/html":
		return c.WrongServer("the reply is a web page, perhaps a proxy's sign-in")
	case status/100 == 2:
		return nil
	case status/100 == 3:
		target := "elsewhere"
		if location, err := response.Location(); err == nil {
			location.User, location.RawQuery = nil, ""
			target = "to " + c.redact(location.String())
		}
		return c.WrongServer("it redirects " + target)
	}

	refusal := &RefusedError{Status: status}
	if media == "application/problem+json" {
		body, _ := io.ReadAll(io.LimitReader(response.Body, maxProblemSize)) // What can't be read leaves the status to speak.
		if document := []byte(c.redact(string(body))); json.Unmarshal(document, refusal) == nil {
			refusal.JSON = document
		}
	}
	statusLine := fmt.Sprintf("HTTP %d %s", status, http.StatusText(status))
	switch {
	case status >= http.StatusInternalServerError || status == http.StatusTooManyRequests || status == http.StatusRequestTimeout:
		if refusal.Detail != "" {
			statusLine += ": " + refusal.Detail
		}
		return &UnavailableError{Server: c.base, Cause: errors.New(statusLine), MayHaveSucceeded: status >= http.StatusInternalServerError}
	case refusal.JSON == nil && (status == http.StatusNotFound || status == http.StatusMethodNotAllowed):
		return c.WrongServer(statusLine)
	case status == http.StatusUnauthorized && c.options.Token == "":
		refusal.Detail = "this needs a token: set PARETOBOARD_TOKEN, or give --token"
	}
	refusal.Detail = cmp.Or(refusal.Detail, statusLine+", perhaps from a proxy in front of the server")
	return refusal
}
