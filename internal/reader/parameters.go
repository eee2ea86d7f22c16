package reader

import (
	"cmp"
	"errors"
	"maps"
	"math"
	"net/url"
	"slices"
	"strings"

	"paretoboard/internal/model"
	"paretoboard/internal/reader/record"
	"paretoboard/internal/recipe"
)

// Parameter describes a parameter of an upload. It fills what a row lacks and overrides what is only inferred from
// the row, but never what the row states.
type Parameter struct {
	Name string
	// Help is a sentence for people, without its full stop.
	Help string
	// Group is "run", "series", "layout", "point", "recipe" or "file".
	Group string
	// Choices lists the values allowed, where there are only a few.
	Choices []string
	// Switch marks a parameter that is true or false.
	Switch bool
	// Repeatable marks a parameter that may be given more than once.
	Repeatable bool
}

// Parameters lists every parameter that [Read] takes, in the order in which to show them.
var Parameters = listParameters()

// definition says how a field is read. One with no help is a field of rows, and not a parameter.
type definition struct {
	Parameter
	parse parser
	// optional marks a field for which "NA", "null" and the like mean that there is none.
	optional bool
}

const filenameParameter = "filename"

var definitions = slices.Concat([]definition{
	fieldRun:     define("run", "run", parseRunID, "Id of the run, such as a CI run's number; with none, results join the run of their day"),
	fieldAttempt: define("run", "attempt", parsePositive, "Attempt of the run, from 1; a higher one supersedes the points that it measured again"),
	fieldDate:    define("run", "date", parseDate, "When the run was measured: a day like 2026-06-02, or an RFC 3339 time"),
	fieldStatus: {
		Parameter: Parameter{
			Group: "run", Name: "status", Help: "Status of a new run: published, or candidate to keep it off the charts",
			Choices: []string{string(model.Published), string(model.Candidate)},
		},
		parse: parseChoice(string(model.Published), string(model.Candidate), string(model.Retracted)),
	},
	fieldMode: {
		Parameter: Parameter{
			Group: "run", Name: "mode", Help: "What the run does to the curve before it: replace it, or append to it",
			Choices: []string{string(model.Replace), string(model.Append)},
		},
		parse: parseChoice(string(model.Replace), string(model.Append)),
	},
	fieldBranch: defineOptional("run", "branch", parseName, "Branch that was measured"),
	fieldCommit: defineOptional("run", "commit", parseName, "Commit that was measured"),
	fieldRunURL: defineOptional("run", "run_url", parseRunURL, "Web address of the run"),
	fieldPR:     defineOptional("run", "pr", parseLine(maxPathLength), "Number or address of the pull request"),
	fieldNote:   defineOptional("run", "note", parseText(maxNoteLength), "What changed in this run"),
	fieldReason: defineOptional("run", "retraction_reason", parseText(maxNoteLength), ""),

	fieldRetractedFrom: define("run", "retracted_from", parseChoice(string(model.Published), string(model.Candidate)), ""),

	fieldModel:     define("series", "model", parseName, "Model, such as dsr1 or a checkpoint's name"),
	fieldWorkload:  define("series", "workload", parseName, "Input and output lengths, such as 8k1k or 512x128, or a dataset's name"),
	fieldISL:       define("series", "isl", parseLength, "Input length in tokens; with osl, it names the workload"),
	fieldOSL:       define("series", "osl", parseLength, "Output length in tokens; with isl, it names the workload"),
	fieldHardware:  define("series", "hardware", parseName, "GPU, such as h200 or mi355x"),
	fieldFramework: define("series", "framework", parseName, "Serving framework, such as vllm or sglang"),
	fieldPrecision: define("series", "precision", parseName, "Precision of the weights, such as fp8"),
	fieldSpec:      define("series", "spec", parseOption(model.NoSpec), "Method of speculative decoding, such as mtp; none by default"),
	fieldDisagg:    defineSwitch("series", "disagg", "Whether prefill and decode run on separate GPUs"),
	fieldVariant:   defineOptional("series", "variant", parseName, "Label that gives a recipe a line of its own on the chart"),

	fieldConcurrency: define("point", "concurrency", parsePositive, "Requests kept in flight"),
	fieldRequestRate: defineOptional("point", "request_rate", parseRate, "Requests sent a second"),
	fieldKVOffload:   define("point", "kv_offload", parseOption(""), "Where the KV cache is offloaded to, such as dram-lmcache"),
	fieldFingerprint: defineOptional("point", "fingerprint", parseName, "Label that tells apart the recipes of a sweep; by default, a hash of the recipe"),

	fieldImage:      defineOptional("recipe", "image", parseLine(maxPathLength), "Container image of the server"),
	fieldCheckpoint: defineOptional("recipe", "checkpoint", parseLine(maxPathLength), "Name or path of the weights that were served"),
	fieldFlags:      defineOptional("recipe", "flags", parseText(recipe.MaxLength), "The server's command line, or just its flags; secrets are masked"),
	fieldEnv: {
		Parameter: Parameter{Group: "recipe", Name: "env", Help: "The server's variables, as NAME=value words; secrets are masked", Repeatable: true},
		parse:     parseText(recipe.MaxLength), optional: true,
	},

	fieldFailed:    defineSwitch("", "failed", ""),
	fieldWithdrawn: defineSwitch("", "withdrawn", ""),
}, layoutDefinitions())

func define(group, name string, parse parser, help string) definition {
	return definition{Parameter: Parameter{Group: group, Name: name, Help: help}, parse: parse}
}

func defineOptional(group, name string, parse parser, help string) definition {
	d := define(group, name, parse, help)
	d.optional = true
	return d
}

func defineSwitch(group, name, help string) definition {
	return definition{Parameter: Parameter{Group: group, Name: name, Help: help, Switch: true}, parse: parseSwitch}
}

func layoutDefinitions() []definition {
	helps := map[string]string{
		"gpus": "Number of GPUs", "tp": "Tensor parallelism", "pp": "Pipeline parallelism", "ep": "Expert parallelism",
		"dp": "Number of replicas", "dp_attention": "Whether attention is data-parallel", "dcp": "Decode context parallelism",
		"pcp": "Prefill context parallelism", "workers": "Number of servers",
	}
	var all []definition
	for _, f := range model.LayoutFields {
		pool, name := splitPool(f.Name)
		help := helps[name]
		if pool != "" {
			help += " in the " + pool + " pool"
		}
		switch {
		case f.Flag != nil:
			all = append(all, defineSwitch("layout", f.Name, help))
		case name == "gpus":
			all = append(all, define("layout", f.Name, parseLayoutCount(math.MaxInt32), help))
		default:
			all = append(all, define("layout", f.Name, parseLayoutCount(maxDegree), help))
		}
	}
	return all
}

// splitPool parts the name of a layout's field from that of its pool, which is empty for the whole layout.
func splitPool(field string) (pool, name string) {
	if pool, name, _ := strings.Cut(field, "_"); pool == "prefill" || pool == "decode" {
		return pool, name
	}
	return "", field
}

func (f field) String() string { return definitions[f].Name }

func listParameters() []Parameter {
	var parameters []Parameter
	for _, group := range []string{"run", "series", "layout", "point", "recipe"} {
		for _, d := range definitions {
			if d.Group == group && d.Help != "" {
				parameters = append(parameters, d.Parameter)
			}
		}
	}
	return append(parameters, Parameter{Group: "file", Name: filenameParameter, Help: "Name of the file, for messages and for a workload that only it tells"})
}

// parameterField finds the field that a parameter fills.
func parameterField(name string) (field, bool) {
	i := slices.IndexFunc(definitions, func(d definition) bool { return d.Name == name && d.Help != "" })
	return field(i), i >= 0
}

// readParameters checks the parameters. An empty one counts as not given, as forms and CI variables leave them.
func (in *uploadReader) readParameters(params url.Values) error {
	for _, name := range slices.Sorted(maps.Keys(params)) {
		if err := in.readParameter(name, params[name]); err != nil {
			return model.Errorf(model.Invalid, "parameter %.60s: %v", record.CleanText(name), err)
		}
	}
	if _, err := recipe.Clean(model.Recipe{Flags: in.given[fieldFlags].text, Env: in.given[fieldEnv].text}); err != nil {
		return model.Errorf(model.Invalid, "parameter %v", err)
	}
	if workload := &in.given[fieldWorkload]; in.lengthsOf(workload.text).contradict(&in.given[fieldISL], &in.given[fieldOSL]) {
		return model.Errorf(model.Invalid, "parameter workload: "+contradictedLengths, workload)
	}
	return nil
}

func (in *uploadReader) readParameter(name string, texts []string) error {
	f, known := parameterField(name)
	if !known && name != filenameParameter {
		return errors.New("is not a parameter of an upload" + suggestParameter(name))
	}
	texts = slices.Compact(slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return strings.TrimSpace(text) == "" }))
	if len(texts) == 0 {
		return nil
	}
	if len(texts) > 1 && (!known || !definitions[f].Repeatable) {
		return errors.New("is given twice, with different values: keep one")
	}
	text := record.NewField(name, strings.Join(texts, "\n"))
	if !known {
		v, _, err := parseLine(maxPathLength)(text)
		in.upload.Filename = v.text
		return err
	}

	d := definitions[f]
	if d.optional && text.IsBlank() {
		return nil
	}
	parse := d.parse
	if d.Choices != nil {
		parse = parseChoice(d.Choices...)
	}
	v, ok, err := parse(text)
	if err != nil {
		return err
	}
	if !ok && !d.optional {
		return errors.New(text.Quoted() + " is not a value that it can have: give another, or leave it out")
	}
	if ok {
		v.origin, v.name = given, name
		in.given[f] = v
	}
	return nil
}

func suggestParameter(name string) string {
	var suggestion string
	if c := flatColumns[squash(name)]; c != nil && c.role == statesField && definitions[c.field].Help != "" {
		suggestion = c.field.String()
	}
	if suggestion = cmp.Or(suggestion, nearestName(name)); suggestion != "" {
		if _, ok := parameterField(suggestion); ok {
			return ": did you mean " + suggestion + "?"
		}
	}
	return ": leave it out"
}
