package params

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"net/http"

	"github.com/go-json-experiment/json"
	"github.com/labstack/echo/v4"

	"paretoboard/internal/model"
	"paretoboard/internal/report"
)

// maxBody is the most bytes in a form or a JSON body.
const maxBody = 64 << 10

// JSONBody is a struct of parameters whose fields with a json tag come in the request's body, or in a page's form.
type JSONBody interface {
	// Example shows the user what JSON is expected.
	Example() string
}

// FileBody is a struct of parameters that come with a file, which the handler reads.
type FileBody interface{ MediaType() string }

// Read is [Decode] for a route of the API that reads no snapshot. It reads a [JSONBody] too.
func Read[P any](c echo.Context) (p P, err error) {
	q := FromURL(c)
	q.decodeFields(report.Source{}, &p, "query")
	if body, ok := any(&p).(JSONBody); ok {
		if err := cmp.Or(q.Err(), decodeJSON(c.Request().Body, &p, body.Example())); err != nil {
			return p, err
		}
	}
	q.check(&p)
	return p, q.Err()
}

// ReadForm is [Read] for the form of a page, whose fields have the names of the parameters or of the JSON.
func ReadForm[P any](c echo.Context) (p P, err error) {
	form := FromForm(c)
	form.decodeFields(report.Source{}, &p, "query", "json")
	form.check(&p)
	return p, form.Err()
}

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
