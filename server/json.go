package server

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/labstack/echo/v4"

	"paretoboard/internal/model"
)

const maxJSONBody = 64 << 10

// sendJSON replies with 200 and a value. Nil slices are written as empty arrays.
func sendJSON(c echo.Context, value any) error {
	return writeJSON(c, http.StatusOK, echo.MIMEApplicationJSON, value)
}

func writeJSON(c echo.Context, status int, contentType string, value any) error {
	body, err := json.Marshal(value, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return fmt.Errorf("encode the reply: %w", err)
	}
	return c.Blob(status, contentType, append(body, '\n'))
}

// readJSON decodes the body of a request that takes no parameters. example shows the user what is expected.
func readJSON(c echo.Context, value any, example string) error {
	if err := newQuery(c).err(); err != nil {
		return err
	}
	body, err := io.ReadAll(io.LimitReader(c.Request().Body, maxJSONBody+1))
	switch {
	case err != nil:
		return model.Errorf(model.Invalid, "the request's body was cut short: send it again")
	case len(body) > maxJSONBody:
		return model.Errorf(model.TooLarge, "the body is over the limit of %d KiB: send JSON like %s", maxJSONBody>>10, example)
	}
	err = json.Unmarshal(bytes.TrimPrefix(body, []byte("\uFEFF")), value, json.RejectUnknownMembers(true))
	if misfit, ok := errors.AsType[*json.SemanticError](err); ok && misfit.JSONPointer != "" {
		fault := "has a value of the wrong type"
		if errors.Is(err, json.ErrUnknownName) {
			fault = "is not a field here"
		}
		return model.Errorf(model.Invalid, "%q %s: send JSON like %s", misfit.JSONPointer.LastToken(), fault, example)
	}
	if err != nil {
		return model.Errorf(model.Invalid, "the body is not a JSON object: send one like %s", example)
	}
	return nil
}
