package model

// InferenceXFamilies gives the families of metrics under InferenceX's names, which go after a statistic's: "p99_e2el".
var InferenceXFamilies = map[string]map[Stat]*Metric{"ttft": TTFT, "tpot": TPOT, "itl": ITL, "e2el": E2E, "intvty": Interactivity}

// InferenceXMetrics gives metrics under the names of InferenceX's flat rows. The units are the same.
var InferenceXMetrics = func() map[string]*Metric {
	metrics := map[string]*Metric{
		"tput_per_gpu": TotalThroughput, "output_tput_per_gpu": OutputThroughput, "input_tput_per_gpu": InputThroughput,
		"avg_power_w": MeasuredPower, "joules_per_total_token": MeasuredEnergyTotal, "joules_per_output_token": MeasuredEnergyOutput,
	}
	for name, family := range InferenceXFamilies {
		for stat, metric := range family {
			if stat == P999 {
				stat = "p99.9"
			}
			metrics[string(stat)+"_"+name] = metric
		}
	}
	return metrics
}()
