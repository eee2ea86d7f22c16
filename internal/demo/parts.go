package demo

import (
	"math"
	"time"

	"paretoboard/internal/catalog"
	"paretoboard/internal/model"
)

const (
	kilo  = 1e3
	giga  = 1e9
	tera  = 1e12
	peta  = 1e15
	micro = 1e-6
)

// gpu is an accelerator, in round figures near those of its data sheet.
type gpu struct {
	key       string
	memory    float64 // bytes
	bandwidth float64 // bytes/s, to memory
	link      float64 // bytes/s, to its peers
	fp8       float64 // dense FLOP/s
}

var (
	h100   = gpu{"h100", 80 * giga, 3.35 * tera, 450 * giga, 2 * peta}
	h200   = gpu{"h200", 141 * giga, 4.8 * tera, 450 * giga, 2 * peta}
	b200   = gpu{"b200", 180 * giga, 8 * tera, 900 * giga, 4.5 * peta}
	b300   = gpu{"b300", 288 * giga, 8 * tera, 900 * giga, 4.8 * peta}
	gb200  = gpu{"gb200", 186 * giga, 8 * tera, 900 * giga, 5 * peta}
	gb300  = gpu{"gb300", 288 * giga, 8 * tera, 900 * giga, 5.4 * peta}
	mi300x = gpu{"mi300x", 192 * giga, 5.3 * tera, 450 * giga, 2 * peta}
	mi325x = gpu{"mi325x", 256 * giga, 6 * tera, 450 * giga, 2 * peta}
	mi355x = gpu{"mi355x", 288 * giga, 8 * tera, 540 * giga, 4.2 * peta}
)

// precision is a format of weights.
type precision struct {
	key   string
	bytes float64 // for each parameter, scales included
	speed float64 // of arithmetic, against FP8
}

var (
	fp8 = precision{"fp8", 1, 1}
	fp4 = precision{"fp4", 0.56, 1.5}
)

// llm is an invented language model.
type llm struct {
	name string
	// total counts its parameters, and active those that one token passes through.
	total, active  float64
	layers, hidden float64
	// kvBytes is the KV cache of one token. Tensor parallelism can split it kvHeads ways, and copies it beyond that.
	kvBytes, kvHeads float64
}

var (
	badger = llm{"Demo-Badger-60B", 60 * giga, 60 * giga, 72, 8192, 120 * kilo, 8}
	otter  = llm{"Demo-Otter-200B", 200 * giga, 12 * giga, 56, 4096, 100 * kilo, 8}
	otter2 = llm{"Demo-Otter2-240B", 240 * giga, 11 * giga, 52, 4096, 60 * kilo, 4}
	walrus = llm{"Demo-Walrus-640B", 640 * giga, 34 * giga, 60, 7168, 36 * kilo, 1}
)

func (m llm) key() string { return catalog.Tidy(model.DimModel, m.name) }

// workload is what the clients ask for.
type workload struct {
	key string
	// input and output are the mean lengths of a request, in tokens.
	input, output float64
	// shared is the part of a prompt that an earlier request had too, and that a cache may still hold.
	shared float64
}

var (
	chat      = fixedLengths(1024, 1024)
	summary   = fixedLengths(8192, 1024)
	reasoning = fixedLengths(1024, 8192)
	agentic   = workload{key: model.Agentic, input: 52_000, output: 640, shared: 0.94}
)

func fixedLengths(isl, osl int) workload {
	return workload{key: model.Workload(isl, osl), input: float64(isl), output: float64(osl)}
}

// efficiency is how well software uses a GPU.
type efficiency struct {
	// memory and compute are the parts of the bandwidth and of the FLOP/s that it reaches.
	memory, compute float64
	// dispatch is its speed at launching kernels, against 1 for none that is better. It is what small batches wait for.
	dispatch float64
}

func (e efficiency) times(other efficiency) efficiency {
	return efficiency{e.memory * other.memory, e.compute * other.compute, e.dispatch * other.dispatch}
}

// framework is a server, with the efficiency that it tends to as it matures.
type framework struct {
	key    string
	mature efficiency
	flags  string
}

var (
	vllm      = framework{"vllm", efficiency{0.70, 0.40, 0.82}, "--kv-cache-dtype fp8 --max-num-seqs 512 --gpu-memory-utilization 0.9"}
	sglang    = framework{"sglang", efficiency{0.72, 0.37, 0.92}, "--kv-cache-dtype fp8_e4m3 --max-running-requests 512 --mem-fraction-static 0.9"}
	trt       = framework{"trt", efficiency{0.76, 0.44, 0.78}, "--max_batch_size 512 --max_num_tokens 16384"}
	dynamoTRT = framework{"dynamo-trt", efficiency{0.76, 0.46, 0.78}, "--max_batch_size 1024 --max_num_tokens 16384"}
)

// release is a version of the frameworks, named by the month in which it came out.
type release struct {
	month time.Time
	// age is the number of releases before it.
	age int
}

// releaseOn gives the release that was the latest on a date, where the first came out in the month of another.
func releaseOn(date, first time.Time) release {
	return release{month: date, age: 12*(date.Year()-first.Year()) + int(date.Month()-first.Month())}
}

func (r release) image(f framework) string {
	return "registry.example.com/demo/" + f.key + ":" + r.month.Format("2006.01")
}

// efficiency starts well below the framework's mature one, and closes a share of the gap with each release.
func (r release) efficiency(f framework) efficiency {
	gap := math.Pow(0.8, float64(r.age))
	return f.mature.times(efficiency{1 - 0.30*gap, 1 - 0.36*gap, 1 - 0.26*gap})
}
