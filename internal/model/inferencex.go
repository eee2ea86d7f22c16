package model

import "slices"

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
			metrics[InferenceXStat(stat)+"_"+name] = metric
		}
	}
	return metrics
}()

// InferenceXStat returns InferenceX's name of a statistic.
func InferenceXStat(stat Stat) string {
	if stat == P999 {
		return "p99.9"
	}
	return string(stat)
}

// InferenceXVisibleTPOT ends the name of an extra that holds what an agentic row calls tpot, where that covers only the
// visible text: "p90_visible_tpot".
const InferenceXVisibleTPOT = "_visible_tpot"

// InferenceXModels gives the models that each display name of InferenceX's API stands for.
var InferenceXModels = map[string][]string{
	"DeepSeek-R1-0528": {"dsr1"}, "DeepSeek-V4-Pro": {"dsv4"}, "gpt-oss-120b": {"gptoss120b"},
	"Llama-3.3-70B-Instruct-FP8": {"llama70b"}, "Qwen-3.5-397B-A17B": {"qwen3.5"},
	"GLM-5": {"glm5", "glm5.1"}, "GLM-5.2": {"glm5.2", "glm5.3"},
	"Kimi-K2.5": {"kimik2.5", "kimik2.6", "kimik2.7"}, "Kimi-K3": {"kimik3"},
	"MiniMax-M2.5": {"minimaxm2.5"}, "MiniMax-M3": {"minimaxm3"},
}

// InferenceXName returns the display name under which InferenceX's API has a model.
func InferenceXName(key string) (string, bool) {
	for name, keys := range InferenceXModels {
		if slices.Contains(keys, key) {
			return name, true
		}
	}
	return "", false
}
