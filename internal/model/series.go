package model

import (
	"cmp"
	"strings"
)

// NoSpec is the Spec of a series served without speculative decoding.
const NoSpec = "none"

// MaxNameLength is the most characters that a name may have.
const MaxNameLength = 200

// Series is one line on a chart.
type Series struct {
	Model     string `json:"model"`
	Workload  string `json:"workload"`
	Hardware  string `json:"hardware"`
	Framework string `json:"framework"`
	Precision string `json:"precision"`
	// Spec is the method of speculative decoding, or NoSpec.
	Spec string `json:"spec"`
	// Disagg is true where prefill and decode run on separate GPUs.
	Disagg bool `json:"disagg"`
	// Variant is a free label that lets recipes live side by side instead of replacing each other.
	Variant string `json:"variant"`
}

// String names the series in a message, such as "dsr1 8k1k b200 trt fp4 mtp disagg".
func (s Series) String() string {
	return strings.Join(append([]string{s.Model, s.Workload, s.Hardware, s.Framework, s.Precision}, s.Options()...), " ")
}

// Options lists what sets the series apart from plain serving: its spec, "disagg" and its variant, where it has them.
func (s Series) Options() []string {
	var options []string
	if s.Spec != NoSpec && s.Spec != "" {
		options = append(options, s.Spec)
	}
	if s.Disagg {
		options = append(options, "disagg")
	}
	if s.Variant != "" {
		options = append(options, s.Variant)
	}
	return options
}

// Compare orders series by their fields, from model to variant.
func (s Series) Compare(other Series) int {
	return cmp.Or(
		cmp.Compare(s.Model, other.Model),
		cmp.Compare(s.Workload, other.Workload),
		cmp.Compare(s.Hardware, other.Hardware),
		cmp.Compare(s.Framework, other.Framework),
		cmp.Compare(s.Precision, other.Precision),
		cmp.Compare(s.Spec, other.Spec),
		compareBool(s.Disagg, other.Disagg),
		cmp.Compare(s.Variant, other.Variant),
	)
}

// compareBool orders false before true.
func compareBool(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	default:
		return 1
	}
}
