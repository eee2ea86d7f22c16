package params

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"paretoboard/internal/model"
)

// ttftCap is another name of the bound max.ttft_p99_s.
const ttftCap = "max_ttft_s"

// SLO reads the bounds, over those of the saved SLO that slo names. A saved target stands in for an absent
// interactivity, so this must come before that is read.
func (q *Query) SLO(saved []model.SLO) (slo model.SLO) {
	if name := strings.ToLower(q.Text("slo")); name != "" {
		if i := slices.IndexFunc(saved, func(s model.SLO) bool { return s.Name == name }); i >= 0 {
			slo = saved[i]
		} else {
			q.Fail("slo", "no SLO is saved as %q: /slos lists them, and an admin can add one there", name)
		}
	}
	if slo.Interactivity > 0 && strings.TrimSpace(strings.Join(q.Values["interactivity"], "")) == "" {
		q.Values.Set("interactivity", strconv.FormatFloat(slo.Interactivity, 'g', -1, 64))
		q.read = append(q.read, "interactivity") // a report with no target ignores it
	}
	slo.Bounds = slo.Bounds.With(q.bounds()...)
	return slo
}

func (q *Query) bounds() (bounds model.Bounds) {
	q.read = append(q.read, model.MaxPrefix+"METRIC", model.MinPrefix+"METRIC") // for the list in an error
	for _, name := range slices.Sorted(maps.Keys(q.Values)) {
		if !model.IsBound(name) || q.Full() {
			continue
		}
		if text := q.Text(name); text == "" {
			continue
		} else if limit, err := strconv.ParseFloat(text, 64); err != nil {
			q.Fail(name, "%q is not a number: give it with no unit, such as 0.05 for 50 ms", text)
		} else {
			bounds = bounds.With(checkBound(&q.Checks, name, limit)...)
		}
	}
	if limit := q.Positive(ttftCap); limit > 0 {
		capped := model.Bound{Metric: model.TTFT[model.P99], Limit: limit}
		if other, twice := bounds.Limits()[capped.Name()]; twice && other != limit {
			q.Fail(ttftCap, "is another name for %s, which is given as %v: give one", capped.Name(), other)
		}
		bounds = bounds.With(capped)
	}
	return bounds
}

// checkBound gives none where it fails.
func checkBound(checks *model.Checks, name string, limit float64) []model.Bound {
	bound, err := model.NewBound(strings.ToLower(name), limit)
	if err != nil {
		checks.Fail(name, "%v", err)
		return nil
	}
	if limit == 0 && !bound.Min && bound.Metric.Axis != model.NoAxis {
		checks.Fail(name, "must be above 0, or no point can meet it: leave it empty for no limit")
		return nil
	}
	return []model.Bound{bound}
}

// NewSLO is an SLO as a user states it.
type NewSLO struct {
	model.SLOFields

	checked model.SLO
}

// Example implements [JSONBody].
func (NewSLO) Example() string {
	return `{"name": "chat", "interactivity": 50, "bounds": {"max.tpot_p99_s": 0.05}}`
}

// Check implements [Checker].
func (p *NewSLO) Check(checks *model.Checks) {
	p.checked = model.SLO{Name: strings.ToLower(strings.TrimSpace(p.Name))}
	if !plainName.MatchString(p.checked.Name) || len(p.checked.Name) > model.MaxNameLength {
		checks.Fail("name", "must be 1 to %d letters, digits, dots, hyphens or underscores, such as chat", model.MaxNameLength)
	}
	if p.Interactivity != nil {
		if p.checked.Interactivity = *p.Interactivity; p.checked.Interactivity <= 0 {
			checks.Fail("interactivity", "must be above 0, in tokens/s per user, or be left out")
		}
	} else if len(p.Bounds) == 0 {
		checks.Fail("bounds", "is empty, and there is no interactivity: give at least one")
	}
	for _, name := range slices.Sorted(maps.Keys(p.Bounds)) {
		p.checked.Bounds = p.checked.Bounds.With(checkBound(checks, name, p.Bounds[name])...)
	}
}

// SLO returns what [NewSLO.Check] has made of the fields.
func (p *NewSLO) SLO() model.SLO { return p.checked }

// SLOForm reads an SLO from a form, where its bounds are named as in a URL.
func (q *Query) SLOForm() model.SLO {
	p := NewSLO{SLOFields: model.SLO{Name: q.Text("name"), Interactivity: q.Positive("interactivity"), Bounds: q.bounds()}.Fields()}
	p.Check(&q.Checks)
	return p.checked
}

// SLOName names a saved SLO.
type SLOName struct {
	Name string `path:"name"`
}
