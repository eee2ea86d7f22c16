package params

import (
	"bytes"
	"errors"
	"io"
	"net/http"

	"github.com/go-json-experiment/json"
	"github.com/labstack/echo/v4"

	"paretoboard/internal/model"
)

// maxBody is the most bytes in a form or a JSON body.
const maxBody = 64 << 10

// FromForm returns the fields of a posted form.
func FromForm(c echo.Context) *Query {
	request := c.Request()
	request.Body = http.MaxBytesReader(nil, request.Body, maxBody)
	err := request.ParseForm()
	form := &Query{c: c, Values: request.PostForm}
	if err != nil {
		form.Fail("the form", "is malformed, or over the limit of %d KiB: reload its page and send it again", maxBody>>10)
	}
	return form
}

// FromJSON decodes the body of a request that takes no parameters, and returns its query for checking the fields.
// example shows the user what is expected.
func FromJSON(c echo.Context, value any, example string) (*Query, error) {
	q := FromURL(c)
	if err := q.Err(); err != nil {
		return nil, err
	}
	return q, decodeJSON(c.Request().Body, value, example)
}

func decodeJSON(r io.Reader, value any, example string) error {
	body, err := io.ReadAll(io.LimitReader(r, maxBody+1))
	switch {
	case err != nil:
		return model.Errorf(model.Invalid, "the request's body was cut short: send it again")
	case len(body) > maxBody:
		return model.Errorf(model.TooLarge, "the body is over the limit of %d KiB: send JSON like %s", maxBody>>10, example)
	}
	err = json.Unmarshal(bytes.TrimPrefix(body, []byte("\uFEFF")), value, json.RejectUnknownMembers(true))
	if semantic, ok := errors.AsType[*json.SemanticError](err); ok && semantic.JSONPointer != "" {
		problem := "has a value of the wrong type"
		if errors.Is(err, json.ErrUnknownName) {
			problem = "is not a field here"
		}
		return model.Errorf(model.Invalid, "%q %s: send JSON like %s", semantic.JSONPointer.LastToken(), problem, example)
	}
	if err != nil {
		return model.Errorf(model.Invalid, "the body is not a JSON object: send one like %s", example)
	}
	return nil
}
