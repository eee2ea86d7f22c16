package demo

import "slices"

// lineup is the sweeps of one model that a team runs with every release.
type lineup []sweep

func newLineup(m llm, sweeps ...sweep) lineup {
	for i := range sweeps {
		sweeps[i].llm = m
		if sweeps[i].workloads == nil {
			sweeps[i].workloads = []workload{chat, summary}
		}
	}
	return sweeps
}

// on returns the first sweep on a GPU, to be read or changed.
func (l lineup) on(g gpu) *sweep {
	return &l[slices.IndexFunc(l, func(s sweep) bool { return s.gpu == g })]
}

// without drops the sweeps on a GPU.
func (l lineup) without(g gpu) lineup {
	return slices.DeleteFunc(slices.Clone(l), func(s sweep) bool { return s.gpu == g })
}

func badgerLineup() lineup {
	return newLineup(badger,
		sweep{gpu: h100, framework: vllm, precision: fp8, space: []spaceEntry{tensorParallel(8, 4, 32), tensorParallel(4, 16, 128)}},
		sweep{gpu: h200, framework: vllm, precision: fp8, space: []spaceEntry{tensorParallel(8, 4, 16), tensorParallel(4, 8, 32), tensorParallel(2, 16, 128)}},
		sweep{gpu: b200, framework: trt, precision: fp4, space: []spaceEntry{tensorParallel(4, 4, 32), tensorParallel(1, 8, 128)}},
		sweep{gpu: mi300x, framework: vllm, precision: fp8, space: []spaceEntry{tensorParallel(8, 4, 32), tensorParallel(2, 8, 128)}},
		sweep{gpu: mi355x, framework: vllm, precision: fp4, space: []spaceEntry{tensorParallel(4, 4, 32), tensorParallel(1, 8, 128)}},
	)
}

func otterLineup() lineup {
	space := []spaceEntry{tensorParallel(8, 4, 32), expertParallel(4, 16, 256)}
	return newLineup(otter,
		sweep{gpu: h200, framework: vllm, precision: fp8, space: space},
		sweep{gpu: b200, framework: vllm, precision: fp8, space: space},
		sweep{gpu: mi325x, framework: vllm, precision: fp8, space: space},
		sweep{gpu: mi355x, framework: vllm, precision: fp8, space: space},
	)
}

func otter2Lineup() lineup {
	space := []spaceEntry{tensorParallel(8, 4, 32), expertParallel(4, 16, 256)}
	sessions := []spaceEntry{tensorParallel(4, 1, 64), tensorParallel(4, 16, 64).offloaded()}
	agents := []workload{agentic}
	return newLineup(otter2,
		sweep{gpu: h200, framework: vllm, precision: fp8, space: space},
		sweep{gpu: b200, framework: vllm, precision: fp8, space: space},
		sweep{
			gpu: b300, framework: vllm, precision: fp8, env: "DEMO_MOE_KERNEL=grouped",
			space: []spaceEntry{tensorParallel(8, 4, 256), tensorParallel(4, 4, 256)},
		},
		sweep{gpu: mi355x, framework: vllm, precision: fp8, space: space},
		sweep{gpu: h200, framework: vllm, precision: fp8, workloads: agents, space: sessions, flags: "--enable-prefix-caching"},
		sweep{gpu: b200, framework: vllm, precision: fp4, workloads: agents, space: sessions, flags: "--enable-prefix-caching"},
		sweep{gpu: mi355x, framework: vllm, precision: fp4, workloads: agents, space: sessions, flags: "--enable-prefix-caching"},
	)
}

func walrusLineup() lineup {
	oneNode := []spaceEntry{tensorParallel(8, 4, 64), attentionParallel(8, 64, 256)}
	halfNode := []spaceEntry{tensorParallel(8, 4, 16), expertParallel(4, 8, 128), attentionParallel(4, 128, 256)}
	rack := []spaceEntry{
		tensorParallel(8, 4, 64).disaggregated(1, 2),
		attentionParallel(16, 128, 512).disaggregated(3, 1),
		attentionParallel(16, 1024, 2048).disaggregated(6, 1),
	}
	return newLineup(walrus,
		sweep{gpu: h200, framework: sglang, precision: fp8, space: oneNode, env: "DEMO_ATTENTION=latent"},
		sweep{gpu: b200, framework: sglang, precision: fp4, space: halfNode, flags: "--chunked-prefill-size 8192", env: "DEMO_ATTENTION=latent"},
		sweep{gpu: b200, framework: trt, precision: fp4, speculative: true, space: halfNode},
		sweep{gpu: gb200, framework: dynamoTRT, precision: fp4, space: rack},
		sweep{gpu: gb300, framework: dynamoTRT, precision: fp4, speculative: true, space: rack},
		sweep{gpu: mi325x, framework: sglang, precision: fp8, space: oneNode, env: "DEMO_ATTENTION=latent"},
		sweep{gpu: mi355x, framework: sglang, precision: fp4, space: halfNode, env: "DEMO_ATTENTION=latent DEMO_FUSED_ALLREDUCE=1"},
	)
}
