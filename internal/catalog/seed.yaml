# A database takes the entries that it lacks when the server starts, and keeps an admin's edits to the others.
# Keys and aliases are in the form that Tidy gives.

model:
  - {key: dsr1, name: DeepSeek-R1, vendor: DeepSeek, aliases: [deepseek-r1, deepseek-r1-0528]}
  - {key: dsv4, name: DeepSeek-V4-Pro, vendor: DeepSeek, aliases: [deepseek-v4-pro]}
  - {key: dsv41flash, name: DeepSeek-V4.1-Flash, vendor: DeepSeek, aliases: [deepseek-v4.1-flash]}
  - {key: glm5, name: GLM-5, vendor: Z.ai, aliases: [glm-5]}
  - {key: glm5.1, name: GLM-5.1, vendor: Z.ai, aliases: [glm-5.1]}
  - {key: glm5.2, name: GLM-5.2, vendor: Z.ai, aliases: [glm-5.2]}
  - {key: glm5.3, name: GLM-5.3, vendor: Z.ai, aliases: [glm-5.3]}
  - {key: gptoss120b, name: gpt-oss-120b, vendor: OpenAI, aliases: [gptoss, gpt-oss-120b]}
  - {key: kimik2.5, name: Kimi-K2.5, vendor: Moonshot AI, aliases: [kimi-k2.5]}
  - {key: kimik2.6, name: Kimi-K2.6, vendor: Moonshot AI, aliases: [kimi-k2.6]}
  - {key: kimik2.7, name: Kimi-K2.7-Code, vendor: Moonshot AI, aliases: [kimi-k2.7-code, kimik2.7-code]}
  - {key: kimik3, name: Kimi-K3, vendor: Moonshot AI, aliases: [kimi-k3]}
  - {key: llama70b, name: Llama-3.3-70B-Instruct, vendor: Meta, aliases: [llama-3.3-70b-instruct]}
  - {key: minimaxm2.5, name: MiniMax-M2.5, vendor: MiniMax, aliases: [minimax-m2.5]}
  - {key: minimaxm3, name: MiniMax-M3, vendor: MiniMax, aliases: [minimax-m3]}
  - {key: qwen3.5, name: Qwen3.5-397B-A17B, vendor: Alibaba, aliases: [qwen3.5-397b-a17b, qwen-3.5-397b-a17b]}

workload:
  - {key: 1k1k, name: 1k1k}
  - {key: 1k8k, name: 1k8k}
  - {key: 8k1k, name: 8k1k}
  - {key: agentic, name: Agentic, aliases: [agentic-coding, agentic-traces, agentic_traces]}

# kw is all-in power per GPU: SemiAnalysis's figures of July 2026, as InferenceX publishes them.
# An alias with a memory size is the size of the usual module, so it names no other product.
hardware:
  - {key: h100, name: H100, vendor: NVIDIA, kw: 1.37, aliases: [h100-80gb]}
  - {key: h200, name: H200, vendor: NVIDIA, kw: 1.37, aliases: [h200-141gb]}
  - {key: b200, name: B200, vendor: NVIDIA, kw: 1.71}
  - {key: b300, name: B300, vendor: NVIDIA, kw: 1.90}
  - {key: gb200, name: GB200, vendor: NVIDIA, kw: 1.87}
  - {key: gb300, name: GB300, vendor: NVIDIA, kw: 2.12}
  - {key: vr200, name: VR200, vendor: NVIDIA, kw: 3.3, aliases: [vrnvl72]}
  - {key: rtx6000pro, name: RTX6000PRO, vendor: NVIDIA, kw: 0.975}
  - {key: mi300x, name: MI300X, vendor: AMD, kw: 1.39, aliases: [mi300x-192gb]}
  - {key: mi325x, name: MI325X, vendor: AMD, kw: 1.69}
  - {key: mi355x, name: MI355X, vendor: AMD, kw: 2.09}

framework:
  - {key: atom, name: ATOM}
  - {key: dynamo-sglang, name: Dynamo SGLang}
  - {key: dynamo-trt, name: Dynamo TRT, aliases: [dynamo-trtllm]}
  - {key: dynamo-vllm, name: Dynamo vLLM}
  - {key: mooncake-atom, name: Mooncake ATOM, aliases: [atom-disagg]}
  - {key: mori-sglang, name: MoRI SGLang, aliases: [sglang-disagg]}
  - {key: sglang, name: SGLang}
  - {key: trt, name: TRT, aliases: [trtllm, trt-llm, tensorrt-llm]}
  - {key: vllm, name: vLLM}

precision:
  - {key: bf16, name: BF16, aliases: [bfloat16]}
  - {key: fp16, name: FP16, aliases: [float16]}
  - {key: fp4, name: FP4, aliases: [nvfp4, mxfp4]}
  - {key: fp8, name: FP8}
  - {key: int4, name: INT4}
  - {key: int8, name: INT8}

spec:
  - {key: mtp, name: MTP}
  - {key: none, name: None, aliases: ["off", "false", "no"]}
