package reader

import (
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
	numeric  bool
}

// fileParameters say how to read the files, and fill no field themselves.
var fileParameters = []Parameter{
	{Group: "file", Name: "filename", Help: "Name of the file, for messages and for what only it tells"},
	{Group: "file", Name: "pattern", Help: "Takes fields from each file's path, like {hardware}/tp{tp}; a * stands for any text within a name"},
	{Group: "file", Name: "column", Help: "What a column holds, like Speed=output_tok_s, or ignore; one for each column", Repeatable: true},
}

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

	fieldISL: defineNumber("series", "isl", parseLength, "Input length in tokens; with osl, it names the workload"),
	fieldOSL: defineNumber("series", "osl", parseLength, "Output length in tokens; with isl, it names the workload"),

	fieldConcurrency: defineNumber("point", "concurrency", parsePositive, "Requests kept in flight"),
	fieldRequestRate: {
		Parameter: Parameter{Group: "point", Name: "request_rate", Help: "Requests sent a second"},
		parse:     parseRate, optional: true, numeric: true,
	},
	fieldKVOffload:   define("point", "kv_offload", parseOption(""), "Where the KV cache is offloaded to, such as dram-lmcache"),
	fieldFingerprint: defineOptional("point", "fingerprint", parseName, "Label that tells apart the recipes of a sweep; by default, a hash of the recipe"),

	fieldImage:      defineOptional("recipe", "image", parseLine(maxPathLength), "Container image of the server"),
	fieldCheckpoint: defineOptional("recipe", "checkpoint", parseLine(maxPathLength), "Name or path of the weights that were served"),
	fieldFlags:      defineOptional("recipe", "flags", parseText(recipe.MaxLength), "The server's command line, or just its flags; secrets are masked"),
	fieldEnv: {
		Parameter: Parameter{Group: "recipe", Name: "env", Help: "The server's variables, as NAME=value words; secrets are masked", Repeatable: true},
		parse:     parseText(recipe.MaxLength), optional: true,
	},

	fieldFailed:    define("", "failed", parseFailed, ""),
	fieldWithdrawn: defineSwitch("", "withdrawn", ""),
}, seriesDefinitions(), layoutDefinitions())

func define(group, name string, parse parser, help string) definition {
	return definition{Parameter: Parameter{Group: group, Name: name, Help: help}, parse: parse}
}

func defineOptional(group, name string, parse parser, help string) definition {
	return definition{Parameter: Parameter{Group: group, Name: name, Help: help}, parse: parse, optional: true}
}

func defineNumber(group, name string, parse parser, help string) definition {
	return definition{Parameter: Parameter{Group: group, Name: name, Help: help}, parse: parse, numeric: true}
}

func defineSwitch(group, name, help string) definition {
	return definition{Parameter: Parameter{Group: group, Name: name, Help: help, Switch: true}, parse: parseSwitch}
}

// requiredFields are the fields of a series that have no default. Evals have no workload, so that is asked for apart.
var requiredFields = []field{fieldModel, fieldHardware, fieldFramework, fieldPrecision}

func seriesDefinitions() (all []definition) {
	for _, f := range model.SeriesFields {
		switch name, help := string(f.Name), strings.TrimSuffix(f.Help, "."); {
		case f.Flag != nil:
			all = append(all, defineSwitch("series", name, help))
		case f.Name == model.DimSpec:
			all = append(all, define("series", name, parseOption(model.NoSpec), help))
		case f.InCatalog:
			all = append(all, define("series", name, parseName, help))
		default:
			all = append(all, defineOptional("series", name, parseName, help))
		}
	}
	return all
}

func layoutDefinitions() (all []definition) {
	for _, f := range model.LayoutFields {
		switch help := strings.TrimSuffix(f.Help, "."); {
		case f.Flag != nil:
			all = append(all, defineSwitch("layout", f.Name, help))
		case strings.HasSuffix(f.Name, "gpus"):
			all = append(all, defineNumber("layout", f.Name, parseLayoutCount(math.MaxInt32), help))
		default:
			all = append(all, defineNumber("layout", f.Name, parseLayoutCount(maxDegree), help))
		}
	}
	return all
}

func (f field) String() string { return definitions[f].Name }

func listParameters() []Parameter {
	var parameters []Parameter
	for _, group := range []string{"run", "series", "layout", "point", "recipe"} {
		for f, d := range definitions {
			if d.Group == group && d.Help != "" && field(f) != fieldISL && field(f) != fieldOSL {
				parameters = append(parameters, d.Parameter)
			}
			if d.Group == group && field(f) == fieldWorkload {
				parameters = append(parameters, definitions[fieldISL].Parameter, definitions[fieldOSL].Parameter)
			}
		}
	}
	return append(parameters, fileParameters...)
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
	i := slices.IndexFunc(Parameters, func(p Parameter) bool { return p.Name == name })
	if i < 0 {
		return errors.New("is not a parameter of an upload" + suggestParameter(name))
	}
	texts = slices.Compact(slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return strings.TrimSpace(text) == "" }))
	if len(texts) == 0 {
		return nil
	}
	if len(texts) > 1 && !Parameters[i].Repeatable {
		return errors.New("is given twice, with different values: keep one")
	}
	text := record.NewField(name, strings.Join(texts, "\n"))
	if f, fillsField := parameterField(name); fillsField {
		return in.parameters.give(f, text)
	}
	if name == "column" {
		return in.readAssignments(text.String())
	}
	line, _, err := parseLine(maxPathLength)(text)
	if name == "pattern" && err == nil {
		in.pattern, err = parsePathPattern(line.text)
	} else {
		in.upload.Filename = line.text
	}
	return err
}

// give sets a field to the text of its parameter.
func (all *values) give(f field, text record.Field) error {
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
		v.origin, v.name = given, d.Name
		all[f] = v
	}
	return nil
}

func suggestParameter(name string) string {
	c, meanings := meaningOf(record.Fold(name))
	for _, suggestion := range slices.Concat([]string{c.name()}, meanings, typoMeanings(name)) {
		if _, ok := parameterField(suggestion); ok {
			return ": did you mean " + suggestion + "?"
		}
	}
	return ": leave it out"
}
