package reader

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"paretoboard/internal/reader/record"
	"paretoboard/internal/recipe"
)

// llmdEngine is one kind of server in a report's stack.
type llmdEngine struct {
	role     string
	replicas int
	// accelerator, args and env are the paths of those objects.
	accelerator, args, env string
	model, tool, image     record.Field
}

// llmdEngines lists the servers of a report, or none if any part of its stack can't be read.
func (r *row) llmdEngines() (engines []llmdEngine) {
	const maxComponents = 256
	get := r.record.Get
	components, hosts := get("scenario.stack").Items, get("scenario.host.accelerator").Items
	if max(components, hosts) > maxComponents {
		return nil
	}
	for i := range components {
		component := "scenario.stack." + strconv.Itoa(i) + "."
		own := component + "standardized."
		switch get(own + "kind").String() {
		case "":
			return nil
		case "inference_engine":
			if replicas, _, _ := get(own + "replicas").Count(); replicas > 0 {
				engines = append(engines, llmdEngine{
					role: get(own + "role").String(), replicas: replicas, accelerator: own + "accelerator.",
					args: component + "native.args.", env: component + "native.envars.",
					model: get(own + "model.name"), tool: get(own + "tool"), image: get(own + "tool_version"),
				})
			}
		}
	}
	for i := range hosts { // version 0.1 lists each replica
		index := strconv.Itoa(i)
		engines = append(engines, llmdEngine{
			role: get("scenario.host.type." + index).String(), replicas: 1, accelerator: "scenario.host.accelerator." + index + ".",
			args: "scenario.platform.engine." + index + ".args.", tool: get("scenario.platform.engine." + index + ".name"),
		})
	}
	return engines
}

// readLLMDStack reads the hardware, the layout and the recipe. With no prefill servers, those of any role do all the work.
func (r *row) readLLMDStack() {
	r.readLLMDModel(r.record.Get("scenario.model.name"))
	r.infer(fieldPrecision, r.record.Get("scenario.model.quantization"))
	var prefill, decode []llmdEngine
	for _, engine := range r.llmdEngines() {
		if engine.role == "prefill" {
			prefill = append(prefill, engine)
		} else {
			decode = append(decode, engine)
		}
	}
	if len(decode) > 0 {
		r.readLLMDModel(decode[0].model)
	}
	const client = "scenario.load.args."
	r.readLLMDModel(r.record.Get(client+"server.model_name", client+"model_id", client+"model"))
	if len(decode) == 0 {
		return
	}
	// A harness that was only given an address knows no GPU, and writes defaults for all the rest.
	hardware := r.record.Get(decode[0].accelerator + "model")
	if hardware.IsBlank() {
		return
	}
	if !strings.EqualFold(hardware.String(), "auto") {
		r.state(fieldHardware, hardware)
	}
	if !strings.Contains(decode[0].tool.Raw, ":") { // some versions write the image there
		r.infer(fieldFramework, decode[0].tool)
	}
	if image := decode[0].image; strings.Contains(image.Raw, "/") && !strings.Contains(image.Raw, "//") {
		r.infer(fieldImage, image)
	}
	if len(prefill) > 0 {
		r.readLLMDPool("prefill_", prefill)
		r.readLLMDPool("decode_", decode)
	} else {
		r.readLLMDPool("", decode)
	}
	r.readLLMDRecipe(prefill, decode[0])
}

// readLLMDModel passes over the name that the harness writes for a stack that it didn't deploy.
func (r *row) readLLMDModel(name record.Field) {
	if name.String() != "unknown" {
		r.requestedModel(name)
	}
}

// readLLMDPool states a pool's GPUs, and its parallelism if all its servers have the same.
func (r *row) readLLMDPool(pool string, engines []llmdEngine) {
	degree := func(e llmdEngine, name string) int {
		f := r.record.Get(e.accelerator + name)
		n, _, err := f.Count()
		r.check(f, err)
		return n
	}
	state := func(name string, n float64) {
		r.state(layoutField(pool+name), record.NewField(strings.TrimSuffix(engines[0].accelerator, "."), strconv.FormatFloat(n, 'f', 0, 64)))
	}
	var gpus, replicas float64
	alike := true
	for _, e := range engines {
		// The count is that of one pod, and a replica that spans nodes has several workers.
		count := float64(degree(e, "count"))
		if count == 0 {
			return
		}
		gpus += count * math.Max(float64(degree(e, "parallelism.workers")), 1) * float64(e.replicas)
		replicas += float64(e.replicas)
		for _, name := range []string{"tp", "pp", "ep", "dp"} {
			alike = alike && degree(e, "parallelism."+name) == degree(engines[0], "parallelism."+name)
		}
	}
	if state("gpus", gpus); !alike {
		return
	}
	for _, name := range []string{"tp", "pp", "ep"} {
		state(name, float64(degree(engines[0], "parallelism."+name)))
	}
	if dp := math.Max(float64(degree(engines[0], "parallelism.dp")), 1); pool == "" {
		state("dp", dp*replicas)
	} else {
		state("dp", dp)
		state("workers", replicas)
	}
}

// readLLMDRecipe takes the flags and variables of the decode server. Those in which a prefill server differs are added
// under a prefix, so that they make other points too.
func (r *row) readLLMDRecipe(prefill []llmdEngine, decode llmdEngine) {
	flags, variables := r.settingsUnder(decode.args), r.settingsUnder(decode.env)
	if len(prefill) > 0 {
		addDiffering := func(settings map[string]string, path, prefix string) {
			for name, value := range r.settingsUnder(path) {
				if same, has := settings[name]; !has || same != value {
					settings[prefix+name] = value
				}
			}
		}
		addDiffering(flags, prefill[0].args, "prefill.")
		addDiffering(variables, prefill[0].env, "PREFILL_")
	}
	var words, assignments []string
	for _, name := range slices.Sorted(maps.Keys(flags)) {
		if words = append(words, "--"+name); flags[name] != "" && flags[name] != "true" {
			words = append(words, flags[name])
		}
	}
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		if !strings.ContainsAny(name, ".- ") { // a nested value is a reference to a pod's field or to a secret
			assignments = append(assignments, name+"="+recipe.Quote(variables[name]))
		}
	}
	r.infer(fieldFlags, record.NewField(strings.TrimSuffix(decode.args, "."), recipe.Join(words)))
	r.infer(fieldEnv, record.NewField(strings.TrimSuffix(decode.env, "."), strings.Join(assignments, " ")))
}

// settingsUnder returns the values under a path by their names, less any leading dashes. A nested value has a dotted
// name, as vLLM takes it.
func (r *row) settingsUnder(path string) map[string]string {
	settings := map[string]string{}
	for _, f := range r.record.Fields {
		if name, inside := strings.CutPrefix(f.Name, path); inside && path != "" && f.Type != record.List {
			settings[strings.TrimLeft(name, "-")] = f.String()
		}
	}
	return settings
}
