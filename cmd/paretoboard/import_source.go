package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json"

	"paretoboard/cmd/paretoboard/internal/client"
	"paretoboard/internal/catalog"
	"paretoboard/internal/model"
	"paretoboard/internal/reader/unpack"
)

// inferenceXSource reads the public API of an InferenceX deployment.
type inferenceXSource struct {
	api *client.Client
	// seen holds the key of each model of which results have come.
	seen map[string]bool
}

// importPart is one reply to copy.
type importPart struct {
	name, path string
	query      url.Values
}

func (i *importInferenceXCommand) connectSource(c *console) (*inferenceXSource, error) {
	options := i.clientOptions(c)
	options.Server, options.Token, options.Service, options.Flag = i.From, "", "an InferenceX deployment", "--from"
	api, err := client.New(options)
	if err != nil {
		return nil, usageError{fmt.Errorf("--from: %w", err)}
	}
	return &inferenceXSource{api: api, seen: map[string]bool{}}, nil
}

// available is a row of /availability: a model's key, with a workload on which it was measured.
type available struct {
	Model string `json:"model"`
	ISL   int    `json:"isl"`
	OSL   int    `json:"osl"`
	// Dataset is set by a Paretoboard's compatible routes, for a workload that is neither of fixed lengths nor agentic.
	Dataset string `json:"workload"`
}

// history returns the name of the row's workload, and the parameters that ask for its history.
func (a available) history() (string, url.Values) {
	switch {
	case a.ISL > 0 && a.OSL > 0:
		return model.Workload(a.ISL, a.OSL), url.Values{"isl": {strconv.Itoa(a.ISL)}, "osl": {strconv.Itoa(a.OSL)}}
	case a.Dataset != "":
		return "every workload", url.Values{}
	default:
		return model.Agentic, url.Values{"benchmarkType": {"agentic_traces"}}
	}
}

// parts lists what to copy, for some display names or for all. Availability names models by key, and the other routes
// want display names, so unnamed lists the keys whose name is a guess.
func (s *inferenceXSource) parts(ctx context.Context, wanted []string) (parts []importPart, unnamed []string, err error) {
	var rows []available
	if _, err := s.get(ctx, client.API("availability"), nil, &rows); err != nil {
		return nil, nil, err
	}
	keysOf, unnamed := displayNames(rows)
	switch {
	case len(wanted) > 0:
		chosen := map[string][]string{}
		for _, name := range wanted {
			name = knownSpelling(name, keysOf)
			if chosen[name] = keysOf[name]; chosen[name] == nil {
				chosen[name] = unnamed
			}
		}
		keysOf, unnamed = chosen, nil
	case len(unnamed) > 0:
		maps.Copy(keysOf, s.newNames(ctx, unnamed))
	}

	for _, name := range slices.Sorted(maps.Keys(keysOf)) {
		histories := map[string]url.Values{}
		for _, row := range rows {
			if workload, query := row.history(); slices.Contains(keysOf[name], row.Model) {
				query.Set("model", name)
				histories[workload] = query
			}
		}
		if len(histories) == 0 {
			return nil, nil, usageError{fmt.Errorf("--model: the deployment has no results of %q", name)}
		}
		for _, workload := range slices.Sorted(maps.Keys(histories)) {
			parts = append(parts, importPart{name + ", history of " + workload, client.API("benchmarks", "history"), histories[workload]})
		}
		// These rows add the images, means and standard deviations that a history leaves out.
		parts = append(parts, importPart{name + ", latest", client.API("benchmarks"), url.Values{"model": {name}}})
	}
	if len(wanted) == 0 {
		parts = append(parts, importPart{name: "evals", path: client.API("evaluations")}, importPart{name: "job counts", path: client.API("reliability")})
	}
	return parts, unnamed, nil
}

// displayNames groups the models that have results under their display names, and lists those that have none known.
func displayNames(rows []available) (keysOf map[string][]string, unnamed []string) {
	present := map[string]bool{}
	for _, row := range rows {
		present[row.Model] = true
	}
	keysOf = map[string][]string{}
	for _, key := range slices.Sorted(maps.Keys(present)) {
		if name, known := model.InferenceXName(catalog.Seed().Key(model.DimModel, key)); known {
			keysOf[name] = append(keysOf[name], key)
		} else {
			unnamed = append(unnamed, key)
		}
	}
	return keysOf, unnamed
}

// knownSpelling returns the display name that a user means by any name of a model, or else the name itself.
func knownSpelling(name string, keysOf map[string][]string) string {
	if display, _ := model.InferenceXName(catalog.Seed().Key(model.DimModel, name)); keysOf[display] != nil {
		return display
	}
	return name
}

// newNames returns display names under which models with these keys may be found. A deployment lists its names in its
// OpenAPI document, but not which keys each stands for. Without that list, a key's own name is tried.
func (s *inferenceXSource) newNames(ctx context.Context, keys []string) map[string][]string {
	var document struct {
		Paths struct {
			Benchmarks struct {
				Get struct {
					Parameters []struct {
						Name   string `json:"name"`
						Schema struct {
							Enum []any `json:"enum"`
						} `json:"schema"`
					} `json:"parameters"`
				} `json:"get"`
			} `json:"/api/v1/benchmarks"`
		} `json:"paths"`
	}
	_, _ = s.get(ctx, "/api/openapi.json", nil, &document) // older deployments have none
	names, listed := map[string][]string{}, false
	for _, parameter := range document.Paths.Benchmarks.Get.Parameters {
		for _, value := range parameter.Schema.Enum {
			if name, ok := value.(string); ok && parameter.Name == "model" {
				if listed = true; model.InferenceXModels[name] == nil {
					names[name] = keys
				}
			}
		}
	}
	if !listed {
		for _, key := range keys {
			names[catalog.Seed().Name(model.DimModel, key)] = []string{key}
		}
	}
	return names
}

// fetch returns a part's reply, and its number of rows.
func (s *inferenceXSource) fetch(ctx context.Context, part importPart) (body []byte, count int, err error) {
	var rows []struct {
		Model string `json:"model"`
	}
	body, err = s.get(ctx, part.path, part.query, &rows)
	for _, row := range rows {
		s.seen[row.Model] = s.seen[row.Model] || part.query.Has("model")
	}
	return body, len(rows), err
}

// get returns a reply, and decodes it into value.
func (s *inferenceXSource) get(ctx context.Context, path string, query url.Values, value any) ([]byte, error) {
	var body limitedBuffer
	err := s.api.Download(ctx, client.Request{Path: path, Query: query}, func() (io.Writer, error) {
		body.content.Reset()
		return &body, nil
	})
	if refusal, ok := errors.AsType[*client.RefusedError](err); ok {
		// Whatever its status, it is no fault of our token, which the deployment never gets.
		return nil, &client.RefusedError{Status: http.StatusBadRequest, Detail: fmt.Sprintf("the deployment refused %s with HTTP %d", path, refusal.Status)}
	}
	if err == nil && json.Unmarshal(body.content.Bytes(), value) != nil {
		err = s.api.WrongServer("the reply to " + path + " is not the JSON expected")
	}
	return body.content.Bytes(), err
}

// limitedBuffer holds a reply that isn't too large for an upload.
type limitedBuffer struct{ content bytes.Buffer }

func (b *limitedBuffer) Write(p []byte) (int, error) {
	if b.content.Len()+len(p) > unpack.MaxBytes {
		return 0, fmt.Errorf("the reply is over the limit of %d MiB for an upload: save it, and upload it in parts", unpack.MaxBytes>>20)
	}
	return b.content.Write(p)
}
