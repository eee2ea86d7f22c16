package server

import (
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"

	"paretoboard/server/internal/api"
	"paretoboard/server/internal/transport"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/google/go-cmp/cmp"
)

func TestOpenAPIDescribesExactlyTheRoutes(t *testing.T) {
	s, response := New(nil, Config{}), httptest.NewRecorder()
	s.ServeHTTP(response, httptest.NewRequest(http.MethodGet, v1+"/openapi.json", nil))
	document, err := openapi3.NewLoader().LoadFromData(response.Body.Bytes())
	if err != nil {
		t.Fatal(err)
	}

	// Each maps an operation to whether it needs a token on a public server.
	described, routed := map[string]bool{}, map[string]bool{}
	parameter := regexp.MustCompile(`\{\w+\}|:\w+`)
	for path, item := range document.Paths.Map() {
		for method, operation := range item.Operations() {
			described[method+" "+parameter.ReplaceAllString(path, "*")] = operation.Security != nil
		}
	}
	for _, r := range apiRoutes(&api.Handlers{Reader: new(transport.Reader), Reports: reports}) {
		routed[r.method+" "+parameter.ReplaceAllString(strings.TrimPrefix(r.path, v1), "*")] = r.scope.Includes("candidate")
	}
	if diff := cmp.Diff(routed, described); diff != "" {
		t.Errorf("(-routed +described):\n%s", diff)
	}
}
