package plan

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"

	"paretoboard/internal/model"
)

const (
	// MaxPoints is the most points that a plan may expand to: as many as one upload may hold.
	MaxPoints = 200_000
	// maxPath is the most characters of an image or a checkpoint, which are longer than names.
	maxPath = 1000
)

// File is a plan as it is written.
type File struct {
	// Name is used in messages only.
	Name   string
	Source []byte
}

// Read reads a file, but no further than it takes for [Parse] to see that it is too large.
func Read(name string, r io.Reader) (File, error) {
	source, err := io.ReadAll(io.LimitReader(r, MaxBytes+1))
	return File{Name: name, Source: source}, err
}

// Parse reads files as one plan. Its error is a [*model.FileError], which lists the problems of all the files.
func Parse(files ...File) (*Plan, error) {
	p := parser{document: document{problems: &model.FileError{}}, places: map[string]string{}, warned: map[string]bool{}}
	for _, file := range files {
		p.file = file.Name
		problems := p.problems.Total
		roots := p.load(file.Source)
		empty := true
		for _, root := range roots {
			if root.present() {
				empty = false
				p.recipes(root)
			}
		}
		// A truncated download must not pass for a plan that retires everything.
		if empty && p.problems.Total == problems {
			p.fail(value{}, "the file is empty: a plan maps each recipe's key to its settings, and one with no recipes is written {}")
		}
	}
	if p.problems.Total > 0 {
		return nil, p.problems
	}
	return &p.plan, nil
}

type parser struct {
	document
	plan Plan
	// places says where each recipe's key was first seen.
	places map[string]string
	warned map[string]bool
	points int
}

// warn records a warning, once for each code and subject.
func (p *parser) warn(at value, code, subject, message string) {
	if p.warned[code+subject] || len(p.plan.Warnings) >= model.MaxProblems {
		return
	}
	p.warned[code+subject] = true
	problem := model.Problem{File: p.file, Line: at.line, Field: at.path, Message: message}
	p.plan.Warnings = append(p.plan.Warnings, model.Warning{Code: code, Message: problem.String()})
}

func (p *parser) name(v value) string { return p.text(v, model.MaxNameLength) }

// needName reads a name that can't be left out or blank.
func (p *parser) needName(v value, what string) string {
	if v.present() && v.node.Kind == yaml.ScalarNode && strings.TrimSpace(v.node.Value) == "" {
		v.node = nil
	}
	return p.name(p.need(v, what))
}

func (p *parser) recipes(root value) {
	if root.node.Kind != yaml.MappingNode {
		p.fail(root, "a plan maps each recipe's key to its settings, but this file holds %s: is it a master config?", describe(root))
		return
	}
	for _, f := range p.fields(root) {
		switch {
		case strings.HasPrefix(f.key, ".") || strings.HasPrefix(f.key, "x-") && f.present() && f.node.Anchor != "":
			// By the conventions of GitLab and Compose, these only hold anchors.
		case f.key == "" || utf8.RuneCountInString(f.key) > model.MaxNameLength:
			p.fail(f.value, "a recipe's key must have from 1 to %d characters", model.MaxNameLength)
		case p.places[f.key] != "":
			p.fail(f.value, "this recipe is at %s already: remove or rename one of them", p.places[f.key])
		default:
			p.places[f.key] = strings.TrimSpace(fmt.Sprintf("%s line %d", p.file, f.line))
			if m, ok := p.mapping(f.value); ok {
				p.plan.Recipes = append(p.plan.Recipes, p.recipe(f.key, m))
			}
		}
	}
}

func (p *parser) recipe(key string, m *mapping) Recipe {
	checkpoint, prefix := m.take("model"), m.take("model-prefix")
	recipe := Recipe{
		Key:        key,
		Checkpoint: p.text(checkpoint, maxPath),
		Image:      p.text(m.take("image"), maxPath),
		Runner:     p.needName(m.take("runner"), "the label of the machines, which starts with their GPU, such as b200"),
		Framework:  p.needName(m.take("framework"), "the server, such as vllm"),
		Precision:  p.needName(m.take("precision"), "a precision, such as fp8"),
		Variant:    p.name(m.take("variant")),
		Multinode:  p.flag(m.take("multinode")),
	}
	if recipe.Model = p.name(prefix); recipe.Model == "" {
		recipe.Model = p.needName(checkpoint, "a checkpoint, or the model's name as model-prefix")
	}

	disagg := m.take("disagg")
	serving := serving{recipe: key, disagg: p.flag(disagg), stated: disagg.present()}
	old, scenarios := m.take("seq-len-configs"), m.take("scenarios")
	recipe.Scenarios = p.scenarios(old, "", serving)
	if !old.present() {
		p.need(scenarios, "fixed-seq-len or agentic-coding under it")
	}
	if scenarios.present() {
		kinds, _ := p.mapping(scenarios)
		recipe.Scenarios = append(recipe.Scenarios, p.scenarios(kinds.take("fixed-seq-len"), "", serving)...)
		recipe.Scenarios = append(recipe.Scenarios, p.scenarios(kinds.take("agentic-coding"), model.Agentic, serving)...)
		for _, f := range kinds.rest {
			p.warn(f.value, "unknown_scenario", f.key, "scenarios of this kind make no jobs: the kinds are fixed-seq-len and agentic-coding")
		}
	}
	recipe.Settings = p.settings(m)
	return recipe
}

// scenarios reads a list of scenarios of one workload, or with none, of the lengths that each states.
func (p *parser) scenarios(list value, workload string, serving serving) []Scenario {
	var scenarios []Scenario
	for _, item := range p.items(list) {
		m, ok := p.mapping(item)
		if !ok {
			continue
		}
		scenario := Scenario{Workload: workload}
		if workload == "" {
			scenario.Workload = model.Workload(p.length(m.take("isl"), "input"), p.length(m.take("osl"), "output"))
		}
		for _, line := range p.items(p.need(m.take("search-space"), "a list of layouts with their concurrencies")) {
			if entry, ok := p.mapping(line); ok && p.points <= MaxPoints {
				scenario.Entries = append(scenario.Entries, p.entry(entry, serving))
			}
		}
		scenario.Settings = p.settings(m)
		scenarios = append(scenarios, scenario)
	}
	return scenarios
}

func (p *parser) length(v value, side string) int {
	if !p.need(v, "the "+side+" length in tokens").present() {
		return 0
	}
	tokens, ok := model.ParseLength(v.node.Value)
	if !ok {
		p.fail(v, "expected a number of tokens, such as 1024 or 8k, but found %s", describe(v))
	}
	return tokens
}

// offload spells an entry's KV offloading as results do: where to, and by which backend.
func (p *parser) offload(m *mapping) string {
	backend := m.take("kv-offload-backend")
	if backend.present() && backend.node.Kind == yaml.MappingNode {
		details, _ := p.mapping(backend)
		backend = details.take("name")
	}
	tier := strings.ToLower(cmp.Or(p.name(m.take("kv-offloading")), p.name(m.take("offloading"))))
	if tier == "none" || tier == "off" || tier == "false" {
		return ""
	}
	return strings.Trim(tier+"-"+strings.ToLower(p.name(backend)), "-")
}
