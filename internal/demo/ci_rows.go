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
		for name, metric := range model.InferenceXMetrics {
			if value, ok := metric.Of(&r.Metrics, model.Costs{}); ok {
				rows[i][name] = value
			}
		}
	}
	return json.NewEncoder(w).Encode(rows)
}
