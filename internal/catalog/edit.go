package catalog

import "paretoboard/internal/model"

// Edit is a change to an entry. A nil field stays as it is, and "" or 0 clears it.
type Edit struct {
	Kind   model.Dimension `json:"kind"`
	Key    string          `json:"key"`
	Name   *string         `json:"name"`
	Vendor *string         `json:"vendor"`
	KW     *float64        `json:"kw" doc:"The all-in power of one GPU."`
}
