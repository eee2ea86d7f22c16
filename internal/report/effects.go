package report

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"paretoboard/internal/analysis"
	"paretoboard/internal/curve"
	"paretoboard/internal/judge"
	"paretoboard/internal/model"
	"paretoboard/internal/present"
	"paretoboard/internal/recipe"
	"paretoboard/internal/tuning"
)

// EffectRuns is the number of a series' latest runs in which effects are looked for.
const EffectRuns = 20

// EffectParams are the parameters of [GetEffects].
type EffectParams struct {
	Filter model.Filter
	Run    string `query:"run" doc:"Only the pairs within this run, and between it and its base. It may be a candidate."`
}

// Effects is what each change of a flag, a variable or the image did in each series.
type Effects struct {
	Synthetic bool `json:"synthetic"`
	// Effects of one change are next to each other.
	Effects []Effect `json:"effects"`
}

// Effect is what one change did in one series.
type Effect struct {
	model.Series
	Setting  string    `json:"setting" doc:"A flag, a variable, or image. Several that only ever changed together are joined by a plus."`
	From     *string   `json:"from" doc:"Null where it wasn't set, and empty for a switch."`
	To       *string   `json:"to"`
	Settings []Setting `json:"settings"`

	PairedPoints        int      `json:"paired_points" doc:"The pairs of results that differ in nothing else."`
	PairedChange        *float64 `json:"paired_change" doc:"Their median change of throughput, as a fraction."`
	InteractivityChange *float64 `json:"interactivity_change"`
	TTFTChange          *float64 `json:"ttft_p99_change"`
	TPOTChange          *float64 `json:"tpot_p99_change"`

	Performance judge.Answer  `json:"performance" enum:"faster,slower,mixed,same,unknown"`
	Latency     judge.Answer  `json:"latency" enum:"better,worse,mixed,same,unknown"`
	Noise       float64       `json:"noise" doc:"The least median change of speed that counts."`
	WithinNoise *bool         `json:"within_noise" doc:"Of speed. Null where there are too few pairs to tell."`
	Shifts      []model.Shift `json:"shifts" doc:"The moves that count, and where each holds."`
	Summary     string        `json:"summary"`
	AcrossGPUs  *string       `json:"across_gpus" doc:"What the same change did on each GPU, where those differ."`

	Separate *SeparatingJob `json:"separate" doc:"For several settings, the job that would tell the first from the rest."`
	Pairs    []EffectPair   `json:"pairs"`
}

// Setting is one of the settings of an [Effect].
type Setting struct {
	Part recipe.Part `json:"part" enum:"image,checkpoint,program,flag,env"`
	Name string      `json:"name"`
	From *string     `json:"from"`
	To   *string     `json:"to"`
}

// SeparatingJob is a result to measure again with one setting changed.
type SeparatingJob struct {
	analysis.Place
	Result  int64   `json:"result" doc:"The id of the result whose recipe to start from."`
	Setting string  `json:"setting"`
	To      *string `json:"to"`
}

// EffectPair is two results of one job.
type EffectPair struct {
	analysis.Place
	From   int64    `json:"from_result"`
	To     int64    `json:"to_result"`
	Change *float64 `json:"change" doc:"Of throughput."`
}

// compareChange orders effects by their model and what was changed.
func (e *Effect) compareChange(other *Effect) int {
	text := func(value *string) string {
		if value == nil {
			return ""
		}
		return "=" + *value
	}
	return cmp.Or(cmp.Compare(e.Model, other.Model), cmp.Compare(e.Setting, other.Setting),
		cmp.Compare(text(e.From), text(other.From)), cmp.Compare(text(e.To), text(other.To)))
}

// GetEffects pairs the results of the matching series that differ in one setting alone.
func GetEffects(ctx context.Context, src Source, p EffectParams) (Effects, error) {
	all := Effects{Synthetic: src.Synthetic}
	add := func(curves []*curve.Curve, noise judge.Noise) {
		for _, effect := range tuning.Effects(resultsOf(curves), p.Run, noise) {
			all.Effects = append(all.Effects, describeEffect(&effect))
		}
	}
	if p.Run == "" {
		if err := src.RecentCurves(ctx, p.Filter, EffectRuns, add); err != nil {
			return all, err
		}
	} else {
		pairs, err := src.RunPairs(ctx, p.Run, "", p.Filter)
		if err != nil {
			return all, err
		}
		for _, pair := range pairs {
			add([]*curve.Curve{pair.Base, pair.Head}, pair.Noise)
		}
	}
	slices.SortStableFunc(all.Effects, func(a, b Effect) int { return cmp.Or(a.compareChange(&b), a.Compare(b.Series)) })
	for _, group := range all.Groups() {
		answers := map[string][]judge.Answer{}
		for _, e := range group {
			name := src.Catalog.Name(model.DimHardware, e.Hardware)
			answers[name] = append(answers[name], e.Performance)
		}
		for i, sentence := 0, model.OrNil(present.AcrossGPUs(answers)); i < len(group); i++ {
			group[i].AcrossGPUs = sentence
		}
	}
	return all, nil
}

// Groups cuts the effects into those of each change.
func (e Effects) Groups() (groups [][]Effect) {
	for rest := e.Effects; len(rest) > 0; {
		n := 1
		for n < len(rest) && rest[n].compareChange(&rest[0]) == 0 {
			n++
		}
		groups, rest = append(groups, rest[:n]), rest[n:]
	}
	return groups
}

// resultsOf lists the results that stand in some curves, and those of their repeats that had another recipe.
func resultsOf(curves []*curve.Curve) (results []*model.Result) {
	for _, c := range curves {
		if c == nil {
			continue
		}
		for _, point := range c.Points {
			results = append(results, point.Result)
			for _, repeat := range point.Repeats {
				if repeat.Recipe != point.Recipe {
					results = append(results, repeat)
				}
			}
		}
	}
	return results
}

func describeEffect(e *tuning.Effect) Effect {
	change := func(measure judge.Measure) *float64 {
		if change, ok := e.Pairs.Change(measure); ok {
			return &change
		}
		return nil
	}
	effect := Effect{
		Series: e.Series, PairedPoints: len(e.Pairs), PairedChange: change(judge.Throughput), InteractivityChange: change(judge.Interactivity),
		TTFTChange: change(judge.TTFT), TPOTChange: change(judge.TPOT), Performance: e.Performance, Latency: e.Latency, Noise: e.Limits.Speed,
	}
	if e.Performance != judge.Unknown {
		effect.WithinNoise = new(e.Performance == judge.Same)
	}
	for _, shift := range e.Shifts {
		effect.Shifts = append(effect.Shifts, shift.Describe(e.Layouts))
	}
	effect.Summary = present.Effect(effect.Performance, effect.Shifts)

	var names, from, to []string
	for _, c := range e.Changes {
		effect.Settings = append(effect.Settings, Setting{c.Part, c.String(), c.From, c.To})
		names, from, to = append(names, c.String()), append(from, present.SettingValue(c.Part, c.From)), append(to, present.SettingValue(c.Part, c.To))
	}
	effect.Setting, effect.From, effect.To = strings.Join(names, " + "), e.Changes[0].From, e.Changes[0].To
	if pair, ok := e.ToSeparate(); ok {
		effect.From, effect.To = new(strings.Join(from, " + ")), new(strings.Join(to, " + "))
		effect.Separate = &SeparatingJob{analysis.PlaceOf(pair.From, pair.From.Layout.String()), pair.From.ID, names[0], e.Changes[0].To}
	}

	for _, paired := range e.Pairs {
		results := e.Results[paired.Head.Job]
		pair := EffectPair{Place: analysis.PlaceOf(results.To, results.To.Layout.String()), From: results.From.ID, To: results.To.ID}
		if move := paired.Move(judge.Throughput); !math.IsNaN(move) {
			pair.Change = new(math.Expm1(move))
		}
		effect.Pairs = append(effect.Pairs, pair)
	}
	return effect
}
