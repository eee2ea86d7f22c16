package reader

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"paretoboard/internal/model"
	"paretoboard/internal/reader/record"
)

// lmEvalMetrics are the metrics that are a share of right answers, in order of preference. A task is scored by one.
var lmEvalMetrics = []string{"exact_match", "acc", "pass@1", "pass_at_1", "prompt_level_strict_acc", "em", "acc_norm", "math_verify"}

func isLMEval(r *record.Record) bool {
	return r.HasObject("results") && (r.Has("lm_eval_version") || r.HasObject("n-shot") || r.HasObject("versions") && r.HasObject("config"))
}

// lmEvalTask is the scores of a task, by metric and then by the filter that took the answers from the text.
type lmEvalTask map[string]map[string]record.Field

// readLMEval reads a results_*.json file of lm-evaluation-harness, which has an eval for each task.
func readLMEval(r *row) {
	r.readLMEvalSettings()
	r.applyParameters()
	tasks := lmEvalTasks(r.record)
	sizes := map[string]record.Field{}
	for _, f := range r.record.Fields {
		if task, ok := strings.CutSuffix(f.Key, ".effective"); ok {
			sizes[strings.TrimPrefix(task, "n-samples.")] = f
		}
	}
	var evals []*model.Eval
	for _, name := range slices.Sorted(maps.Keys(tasks)) {
		questions, _, err := sizes[name].Count()
		r.check(sizes[name], err)
		scored := r.lmEvals(name, tasks[name], questions)
		if evals = append(evals, scored...); len(scored) == 0 {
			r.warn("not_a_result", "task", "the task %.60q has no share of right answers, such as exact_match or acc, so it was not stored", name)
		}
	}
	r.addEvals(evals...)
}

// lmEvalTasks returns the scores under keys like "results.gsm8k.exact_match,strict-match", which before version 0.4 had no
// filter. A group that has a score stands for its tasks.
func lmEvalTasks(r *record.Record) map[string]lmEvalTask {
	tasks := map[string]lmEvalTask{}
	for _, f := range r.Fields {
		key, inside := strings.CutPrefix(f.Key, "results.")
		path, filter, _ := strings.Cut(key, ",")
		dot := strings.LastIndex(path, ".")
		if !inside || dot < 0 || f.Type != record.Number && filter == "" {
			continue
		}
		name, metric := path[:dot], path[dot+1:]
		if tasks[name] == nil {
			tasks[name] = lmEvalTask{}
		}
		if tasks[name][metric] == nil {
			tasks[name][metric] = map[string]record.Field{}
		}
		tasks[name][metric][filter] = f
	}
	var parts []string
	for _, f := range r.Fields {
		if key, inside := strings.CutPrefix(f.Key, "group_subtasks."); inside && f.InList {
			if group := key[:max(strings.LastIndex(key, "."), 0)]; tasks[group].metric() != "" && group != record.Fold(f.Raw) {
				parts = append(parts, record.Fold(f.Raw))
			}
		}
	}
	for _, part := range parts {
		delete(tasks, part)
	}
	return tasks
}

// metric returns the metric by which the task is scored, or nothing.
func (t lmEvalTask) metric() string {
	for _, metric := range lmEvalMetrics {
		if t[metric] != nil {
			return metric
		}
	}
	return ""
}

// lmEvals makes one eval of a task's strict and flexible filters. Any further filter is a task of its own, like "aime:maj@8".
func (r *row) lmEvals(name string, task lmEvalTask, questions int) (evals []*model.Eval) {
	metric := task.metric()
	score := func(filter string) *model.Score {
		return r.scoreOf(task[metric][filter], task[metric+"_stderr"][filter], questions)
	}
	filters := slices.Sorted(maps.Keys(task[metric]))
	take := func(isIt func(filter string) bool) *model.Score {
		i := slices.IndexFunc(filters, isIt)
		if i < 0 {
			return nil
		}
		taken := score(filters[i])
		filters = slices.Delete(filters, i, i+1)
		return taken
	}
	add := func(name string, score, flexible *model.Score) {
		if score != nil {
			evals = append(evals, &model.Eval{Task: r.taskName(record.NewField("results", name)), Score: *score, Flexible: flexible, Questions: questions})
		}
	}
	flexible := take(func(filter string) bool { return strings.Contains(filter, "flexible") })
	if only := len(filters) == 1; len(filters) == 0 {
		add(name, flexible, flexible)
	} else {
		add(name, take(func(filter string) bool { return only || filter == "none" || strings.Contains(filter, "strict") }), flexible)
	}
	for _, filter := range filters {
		add(name+":"+filter, score(filter), nil)
	}
	return evals
}

// lmEvalModel matches a setting in --model_args, which later versions save as an object.
var lmEvalModel = regexp.MustCompile(`(?:^|,)\s*(\w+)=([^,]*)`)

func (r *row) readLMEvalSettings() {
	settings := map[string]record.Field{}
	for _, match := range lmEvalModel.FindAllStringSubmatch(r.record.Get("config.model_args").Raw, -1) {
		settings[match[1]] = record.NewField("config.model_args", match[2])
	}
	setting := func(name string) record.Field { return cmp.Or(settings[name], r.record.Get("config.model_args."+name)) }
	for _, name := range []record.Field{setting("pretrained"), setting("model"), r.record.Get("model_name")} {
		r.inferModel(name)
	}
	r.infer(fieldConcurrency, setting("num_concurrent"))
	// These backends load the model themselves. The others call a server, of which they know nothing.
	if backend := r.record.Get("config.model"); backend.Raw == "vllm" || backend.Raw == "sglang" {
		r.infer(fieldFramework, backend)
		r.infer(fieldTP, setting("tensor_parallel_size"))
		r.infer(fieldTP, setting("tp_size"))
	}
	r.state(fieldDate, r.record.Get("date"))
}
