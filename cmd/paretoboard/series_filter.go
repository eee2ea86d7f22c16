package main

import (
	"maps"
	"net/url"
)

// seriesFilter is the flags that pick series. A command embeds it under a prefix for its variables.
type seriesFilter struct {
	Model     []string `env:"MODEL" placeholder:"NAME" help:"Only these models."`
	Workload  []string `env:"WORKLOAD" placeholder:"NAME" help:"Only these workloads."`
	Hardware  []string `env:"HARDWARE" placeholder:"NAME" help:"Only these GPUs."`
	Framework []string `env:"FRAMEWORK" placeholder:"NAME" help:"Only these frameworks."`
	Precision []string `env:"PRECISION" placeholder:"NAME" help:"Only these precisions."`
	Spec      []string `env:"SPEC" placeholder:"NAME" help:"Only these methods of speculative decoding, or none."`
	Disagg    string   `env:"DISAGG" placeholder:"true|false" help:"Only disaggregated series, or only the others."`
	Variant   []string `env:"VARIANT" placeholder:"LABEL" sep:"none" help:"Only this variant. Repeat it for more."`
}

// add returns the stated parameters of a query together with the filter's.
func (f seriesFilter) add(query url.Values) url.Values {
	all := stated(url.Values{
		"model": f.Model, "workload": f.Workload, "hardware": f.Hardware, "framework": f.Framework,
		"precision": f.Precision, "spec": f.Spec, "disagg": {f.Disagg},
	})
	all["variant"] = f.Variant // The empty variant is one that can be asked for.
	maps.Copy(all, stated(query))
	return all
}
