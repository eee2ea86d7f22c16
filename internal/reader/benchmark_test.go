package reader

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"

	"paretoboard/internal/export"
)

// syntheticCIRows returns made-up rows of the size and shape of InferenceX's single-node ones, indented as its CI writes them.
func syntheticCIRows(rows int) []byte {
	random := rand.New(rand.NewPCG(1, 2))
	var text bytes.Buffer
	text.WriteString("[")
	for i := range rows {
		if i > 0 {
			text.WriteString(",")
		}
		tpot, conc := 0.01+random.Float64()/50, 1+i%512
		output := float64(conc) / tpot / 8
		fmt.Fprintf(&text, `
  {
    "hw": "gpu-%d",
    "conc": %d,
    "image": "example/server:v1",
    "model": "example/Badger-60B-FP8",
    "infmax_model_prefix": "badger",
    "framework": "vllm",
    "precision": "fp8",
    "spec_decoding": "none",
    "disagg": false,
    "isl": 1024,
    "osl": 1024,
    "is_multinode": false,
    "tp": 8,
    "ep": 1,
    "dp_attention": "false",
    "tput_per_gpu": %v,
    "output_tput_per_gpu": %v,
    "input_tput_per_gpu": %[4]v`, i/512, conc, 2*output, output)
		for _, stat := range []string{"mean", "median", "std", "p99"} {
			for _, metric := range []struct {
				name  string
				value float64
			}{{"ttft", 20 * tpot}, {"tpot", tpot}, {"intvty", 1 / tpot}, {"itl", tpot}, {"e2el", 1044 * tpot}} {
				fmt.Fprintf(&text, ",\n    \"%s_%s\": %v", stat, metric.name, metric.value*(1+random.Float64()/100))
			}
		}
		text.WriteString("\n  }")
	}
	text.WriteString("\n]\n")
	return text.Bytes()
}

func BenchmarkRead(b *testing.B) {
	for _, rows := range []int{1_500, 15_000, 150_000} {
		for _, format := range []string{"ci", "csv"} {
			b.Run(fmt.Sprintf("%s/%d", format, rows), func(b *testing.B) {
				body := string(syntheticCIRows(rows))
				if format == "csv" {
					body = exportAs(b, export.CSV, mustRead(b, body, "").Upload)
				}
				b.SetBytes(int64(len(body)))
				b.ReportAllocs()
				before := liveHeap()
				var reading *Reading
				for b.Loop() {
					reading = mustRead(b, body, "")
				}
				b.ReportMetric(float64(liveHeap()-before)/float64(len(reading.Upload.Results)), "live-B/result")
				runtime.KeepAlive(reading)
				runtime.KeepAlive(body)
			})
		}
	}
}

func liveHeap() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

// BenchmarkLongRecipes reads rows of 2,300 flags each, no two the same.
func BenchmarkLongRecipes(b *testing.B) {
	for _, rows := range []int{20, 200} {
		b.Run(fmt.Sprint(rows), func(b *testing.B) {
			var body strings.Builder
			for row := range rows {
				var flags strings.Builder
				for _, i := range rand.New(rand.NewPCG(1, 2)).Perm(2300) {
					fmt.Fprintf(&flags, "--f%d %d ", i, row)
				}
				body.WriteString(flatRow.with("flags", flags.String()).String())
			}
			b.SetBytes(int64(body.Len()))
			for b.Loop() {
				mustRead(b, body.String(), "")
			}
		})
	}
}
