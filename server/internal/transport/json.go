package transport

import (
	"fmt"
	"net/http"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/labstack/echo/v4"
)

// JSON replies with 200 and a value. Nil slices are written as empty arrays.
func JSON(c echo.Context, value any) error {
	return writeJSON(c, http.StatusOK, echo.MIMEApplicationJSON, value)
}

func writeJSON(c echo.Context, status int, contentType string, value any) error {
	body, err := json.Marshal(value, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return fmt.Errorf("encode the reply: %w", err)
	}
	return c.Blob(status, contentType, append(body, '\n'))
}
