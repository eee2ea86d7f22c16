package inferencex

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"paretoboard/internal/model"
)

// Benchmark is a row of /benchmarks, or of /benchmarks/history.
type Benchmark struct {
	ID int64 `json:"id"`
	Names
	Layout
	Workload
	Conc *int `json:"conc"`
	// OffloadMode is "off", or says where the KV cache is offloaded to.
	OffloadMode string `json:"offload_mode"`
	// Image is left out of a history, and is otherwise null where it is unknown.
	Image   **string           `json:"image,omitzero"`
	Metrics map[string]float64 `json:"metrics"`
	// Workers is always null. InferenceX has the power of each worker there, which isn't stored.
	Workers *struct{} `json:"workers"`
	Date    model.Day `json:"date"`
	Source

	Timestamp   time.Time  `json:"timestamp,omitzero"`
	Mode        model.Mode `json:"mode,omitzero"`
	RequestRate float64    `json:"request_rate,omitzero"`
	Fingerprint string     `json:"recipe_fingerprint,omitzero"`
}

// Benchmark returns a result as /benchmarks has it.
func (sh Shapes) Benchmark(r *model.Result) Benchmark {
	row := sh.benchmark(r, false)
	row.Image = new(model.OrNil(r.Recipe.Image))
	return row
}

// History returns a result as /benchmarks/history has it: with no image, means or standard deviations.
func (sh Shapes) History(r *model.Result) Benchmark { return sh.benchmark(r, true) }

func (sh Shapes) benchmark(r *model.Result, history bool) Benchmark {
	row := Benchmark{
		ID: r.ID, Names: sh.names(r.Series), Layout: layoutOf(r.Layout, r.Series.Disagg), Workload: workloadOf(r.Series.Workload),
		Conc: model.OrNil(r.Concurrency), Metrics: metricsOf(r, history), Date: model.DayOf(r.Run.Date), Source: sourceOf(r.Run, r.Attempt),
		RequestRate: r.RequestRate, OffloadMode: cmp.Or(r.KVOffload, "off"), Fingerprint: r.Fingerprint,
	}
	if isOnGitHub(r.Run) {
		row.Source = Source{URL: new(r.Run.URL + "/attempts/" + strconv.Itoa(r.Attempt))}
	}
	if !r.Run.Date.Equal(row.Date.Start()) {
		row.Timestamp = r.Run.Date
	}
	if r.Run.Mode != r.Run.DefaultMode() {
		row.Mode = r.Run.Mode
	}
	return row
}

func metricsOf(r *model.Result, history bool) map[string]float64 {
	metrics := make(map[string]float64, len(model.InferenceXMetrics))
	for _, extra := range r.Extras {
		metrics[extra.Name] = extra.Value
	}
	for name, metric := range model.InferenceXMetrics {
		if history && (strings.HasPrefix(name, "mean_") || strings.HasPrefix(name, "std_")) {
			continue
		}
		if value, ok := metric.Of(&r.Metrics, model.Costs{}); ok {
			metrics[name] = value
		}
	}
	// InferenceX's tpot is that of the visible text, where ours is that of the full response.
	for _, extra := range r.Extras {
		if stat, visible := strings.CutSuffix(extra.Name, model.InferenceXVisibleTPOT); visible {
			delete(metrics, extra.Name)
			metrics[stat+"_tpot"] = extra.Value
		}
	}
	if HasStrictPower(r) {
		metrics["power_valid"] = 1
	}
	// Where the pools are known, InferenceX divides output by the decode GPUs and input by the prefill GPUs.
	if rate, ok := r.Metrics.Get(model.DecodeThroughput); ok {
		metrics["output_tput_per_gpu"] = rate
	}
	if rate, ok := r.Metrics.Get(model.PrefillThroughput); ok {
		metrics["input_tput_per_gpu"] = rate
	}
	return metrics
}

// HasStrictPower reports whether a result has measured power by the second version of InferenceX's method.
// Power that a row calls invalid is never stored.
func HasStrictPower(r *model.Result) bool {
	version, _ := r.Extra("power_metric_schema_version")
	return version == 2 && r.Metrics.Has(model.MeasuredPower)
}

// Config is a series.
type Config struct {
	Names
	Workload
}

// Config returns a series as /workflow-info has it.
func (sh Shapes) Config(s model.Series) Config { return Config{sh.names(s), workloadOf(s.Workload)} }

// Availability is a row of /availability: a series, and a day on which it was measured.
type Availability struct {
	Config
	Date model.Day `json:"date"`
}
