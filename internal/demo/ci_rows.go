package demo

import (
	"encoding/json"
	"fmt"
	"io"

	"paretoboard/internal/model"
)

// WriteCIRows writes results as a JSON array of InferenceX's single-node CI rows, which is what a benchmark of uploads
// sends. Such rows have no run and no date, so give those as parameters. They hold successful, aggregated results of
// fixed lengths, as [Bulk] makes them, and any other is an error.
func WriteCIRows(w io.Writer, results []*model.Result) error {
	rows := make([]map[string]any, len(results))
	for i, r := range results {
		isl, osl, fixed := model.Lengths(r.Series.Workload)
		if !fixed || r.Series.Disagg || r.Failed {
			return fmt.Errorf("a single-node CI row can't hold the result of %s at concurrency %d", r.Series, r.Concurrency)
		}
		rows[i] = map[string]any{
			"infmax_model_prefix": r.Series.Model, "model": r.Recipe.Checkpoint, "image": r.Recipe.Image, "isl": isl, "osl": osl,
			"hw": r.Series.Hardware, "framework": r.Series.Framework, "precision": r.Series.Precision, "spec_decoding": r.Series.Spec,
			"disagg": false, "is_multinode": false, "tp": r.Layout.TP, "ep": r.Layout.EP, "dp_attention": fmt.Sprint(r.Layout.DPAttention),
			"conc": r.Concurrency, "recipe_fingerprint": r.Fingerprint,
		}
		for name, metric := range ciMetrics {
			if value, ok := metric.Of(&r.Metrics, model.Costs{}); ok {
				rows[i][name] = value
			}
		}
	}
	return json.NewEncoder(w).Encode(rows)
}

// ciMetrics gives the metric that each numeric field of a CI row holds.
var ciMetrics = func() map[string]*model.Metric {
	fields := map[string]*model.Metric{
		"tput_per_gpu": model.TotalThroughput, "output_tput_per_gpu": model.OutputThroughput, "input_tput_per_gpu": model.InputThroughput,
	}
	for suffix, family := range map[string]map[model.Stat]*model.Metric{
		"ttft": model.TTFT, "tpot": model.TPOT, "itl": model.ITL, "e2el": model.E2E, "intvty": model.Interactivity,
	} {
		for stat, metric := range family {
			prefix := string(stat)
			if stat == model.P999 {
				prefix = "p99.9"
			}
			fields[prefix+"_"+suffix] = metric
		}
	}
	return fields
}()
