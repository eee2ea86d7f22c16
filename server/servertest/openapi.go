package servertest

import (
	"bytes"
	"context"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
	"github.com/getkin/kin-openapi/routers/gorillamux"

	"paretoboard/internal/model"
	"paretoboard/server"
)

// OpenAPI returns the document that a server serves, or why it isn't valid.
var OpenAPI = sync.OnceValues(func() (*openapi3.T, error) {
	ctx := context.Background()
	response := httptest.NewRecorder()
	handler := server.New(nil, server.Config{Logger: slog.New(slog.DiscardHandler)})
	handler.ServeHTTP(response, httptest.NewRequestWithContext(ctx, http.MethodGet, "/api/v1/openapi.json", nil))
	document, err := openapi3.NewLoader().LoadFromData(response.Body.Bytes())
	if err != nil {
		return nil, err
	}
	return document, document.Validate(ctx)
})

var openAPIRouter = sync.OnceValues(func() (routers.Router, error) {
	document, err := OpenAPI()
	if err != nil {
		return nil, err
	}
	return gorillamux.NewRouter(document)
})

// checkAgainstOpenAPI fails the test if the document doesn't describe a reply, or a parameter that the server accepted.
func (s *Server) checkAgainstOpenAPI(request *http.Request, reply *Reply) {
	s.t.Helper()
	router, err := openAPIRouter()
	if err != nil {
		s.t.Fatalf("the OpenAPI document is not valid: %v", err)
	}
	route, pathParams, err := router.FindRoute(request)
	if err != nil {
		if reply.Status < http.StatusBadRequest && request.Method != http.MethodHead && request.Method != http.MethodOptions {
			s.t.Errorf("%s is not in the OpenAPI document: %v", reply.request, err)
		}
		return
	}
	for name := range request.URL.Query() {
		described := route.Operation.Parameters.GetByInAndName("query", name) != nil || strings.HasPrefix(name, "price.") ||
			model.IsBound(name) && route.Operation.Parameters.GetByInAndName("query", "slo") != nil
		if !described && reply.Status == http.StatusOK {
			s.t.Errorf("%s: the OpenAPI document lacks the parameter %q", reply.request, name)
		}
	}
	err = openapi3filter.ValidateResponse(s.t.Context(), &openapi3filter.ResponseValidationInput{
		RequestValidationInput: &openapi3filter.RequestValidationInput{Request: request, PathParams: pathParams, Route: route},
		Status:                 reply.Status, Header: reply.Header, Body: io.NopCloser(bytes.NewReader(reply.Body)),
		Options: &openapi3filter.Options{IncludeResponseStatus: true, ExcludeResponseBody: reply.Header.Get("Content-Encoding") != ""},
	})
	if err != nil {
		s.t.Errorf("%s: the reply is not as the OpenAPI document says: %.1000v", reply.request, err)
	}
}
