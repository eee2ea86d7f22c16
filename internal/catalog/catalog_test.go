package catalog_test

import (
	"testing"

	"paretoboard/internal/catalog"
	"paretoboard/internal/model"
)

func TestKey(t *testing.T) {
	for kind, cases := range map[model.Dimension]map[string]string{
		model.DimModel: {
			"nvidia/DeepSeek-R1-0528-FP4-v2":                           "dsr1",
			"/mnt/models/deepseek-r1-0528-fp4-v2/":                     "dsr1",
			"amd/DeepSeek-R1-0528-MXFP4-Preview":                       "dsr1",
			"DeepSeek R1 0528":                                         "dsr1",
			"dsr1-fp8":                                                 "dsr1",
			"amd/Llama-3.3-70B-Instruct-FP8-KV":                        "llama70b",
			"/models/models--MiniMaxAI--MiniMax-M2.5/snapshots/f71ab/": "minimaxm2.5",
			"DeepSeek-V4.1-Flash":                                      "dsv41flash",
			"Mo\u0308we":                                               "m\u00f6we",
			"/models/openai--gpt-oss-120b":                             "gptoss120b",
			"deepseek-ai--Otter-7B-FP8":                                "otter-7b",
			"otter-7b--run2":                                           "otter-7b--run2",
			"GPTOSS":                                                   "gptoss120b",
			"deepseek-ai/DeepSeek-R1-Distill-Llama-8B":                 "deepseek-r1-distill-llama-8b",
			"openai/gpt-oss-20b":                                       "gpt-oss-20b",
			"Qwen/Qwen3.5-35B-A3B-GPTQ-Int4":                           "qwen3.5-35b-a3b",
			"Llama-3.1-70B-Instruct":                                   "llama-3.1-70b-instruct",
			"nvidia/DeepSeek-V3-NVFP4":                                 "deepseek-v3",
			"fp8":                                                      "fp8",
		},
		model.DimHardware: {
			"b200-trt": "b200", "mi355x-amd_0": "mi355x", "cluster:gb300-nv": "gb300", "h200-multinode": "h200",
			"NVIDIA H200": "h200", "AMD Instinct MI300X": "mi300x", "NVIDIA H100 80GB HBM3": "h100", "GB200-NVL72": "gb200",
			"h100-pcie": "h100-pcie", "h100-pcie-runner_3": "h100-pcie", "NVIDIA H200 NVL": "h200-nvl", "a100-40gb": "a100-40gb",
			"rtx-5090": "rtx-5090", "NVIDIA GeForce RTX 5090": "rtx-5090", "gh200": "gh200", "h2000": "h2000",
		},
		model.DimFramework: {"trtllm": "trt", "Dynamo-TRTLLM": "dynamo-trt", "sglang-disagg": "mori-sglang", "TGI": "tgi"},
		model.DimPrecision: {"nvfp4": "fp4", "MXFP4": "fp4", "FP8": "fp8"},
		model.DimWorkload: {
			"8k/1k": "8k1k", "8192x1024": "8k1k", "8K1K": "8k1k", "512x128": "512x128", "1k/128": "1024x128",
			"agentic-coding": "agentic", "ShareGPT": "sharegpt", "upto-512x128": "upto-512x128", "1024": "1024",
		},
	} {
		for name, want := range cases {
			if got := catalog.Seed().Key(kind, name); got != want {
				t.Errorf("%s %q has the key %q, want %q", kind, name, got, want)
			}
			if again := catalog.Seed().Key(kind, want); again != want {
				t.Errorf("the %s key %q becomes %q when it is uploaded again", kind, want, again)
			}
		}
	}
}

func TestEveryNameOfTheSeedFindsItsEntry(t *testing.T) {
	for _, entry := range catalog.Seed().Entries() {
		for _, name := range append([]string{entry.Key, entry.Name}, entry.Aliases...) {
			if got := catalog.Seed().Key(entry.Kind, name); got != entry.Key {
				t.Errorf("%s %q has the key %q, want %q", entry.Kind, name, got, entry.Key)
			}
		}
	}
}

func TestAMergedKeyTakesItsAliasesAlong(t *testing.T) {
	names := catalog.New([]catalog.Entry{
		{Kind: model.DimModel, Key: "old", Aliases: []string{"older"}},
		{Kind: model.DimModel, Key: "new", Aliases: []string{"old"}},
	})
	if got := names.Key(model.DimModel, "acme/Older-FP8"); got != "new" {
		t.Errorf("got %q, want new", got)
	}
}
