package reader

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"paretoboard/internal/model"
	"paretoboard/internal/reader/record"
)

// IgnoreColumn is what a column is assigned to if it is not to be read.
const IgnoreColumn = "ignore"

// Template is an empty table to fill in.
const Template = "date,model,hardware,framework,precision,isl,osl,tp,gpus,concurrency," +
	"total_tok_s,output_tok_s,ttft_median_ms,ttft_p99_ms,tpot_median_ms,tpot_p99_ms\n"

// AssignableNames lists, in groups, the names that a form offers for a column. The parameter takes any name that is read.
func AssignableNames() (groups []NameGroup) {
	add := func(label string, names ...string) { groups = append(groups, NameGroup{label, names}) }
	add("Throughput of the whole server", "total_tok_s", "output_tok_s", "input_tok_s")
	add("Throughput per GPU", model.TotalThroughput.Name, model.OutputThroughput.Name, model.InputThroughput.Name)
	add("Speed of one user", "interactivity_median", "interactivity_mean")
	for _, unit := range []NameGroup{{"Latency in milliseconds", []string{"ms"}}, {"Latency in seconds", []string{"s"}}} {
		var names []string
		for _, family := range []string{"ttft", "tpot", "itl", "e2e"} {
			for _, stat := range []string{"median", "mean", "p90", "p95", "p99"} {
				names = append(names, family+"_"+stat+"_"+unit.Names[0])
			}
		}
		add(unit.Label, names...)
	}
	var fields []string
	for _, p := range Parameters {
		if p.Group != "file" {
			fields = append(fields, p.Name)
		}
	}
	add("Fields", append(fields, model.RequestsSuccessful.Name, model.RequestsFailed.Name)...)
	return groups
}

// NameGroup is some names of columns under a label.
type NameGroup struct {
	Label string
	Names []string
}

// assignment is what the parameter "column" says of one column.
type assignment struct {
	title, key string
	used       bool
}

// readAssignments reads lines like "Throughput (tok/s)=total_tok_s".
func (in *uploadReader) readAssignments(text string) error {
	in.assignments = map[string]*assignment{}
	for line := range strings.Lines(text) {
		i := strings.LastIndex(line, "=")
		if strings.TrimSpace(line) == "" {
			continue
		} else if i <= 0 {
			return errors.New(`write the column's title, "=" and what it holds, like "Speed=output_tok_s"`)
		}
		a := &assignment{title: record.CleanText(line[:i]), key: record.Fold(record.CleanText(line[i+1:]))}
		if c, meanings := meaningOf(a.key); a.key != IgnoreColumn && (c == nil || c.role == isUnused && a.key != "layout") {
			if meanings == nil {
				meanings = []string{"one like total_tok_s"}
			}
			return fmt.Errorf("%.60q is not the name of a field or a metric: write %s", a.key,
				listWords(append(meanings, IgnoreColumn), "or"))
		}
		if other := in.assignments[record.Fold(a.title)]; other != nil && other.key != a.key {
			return fmt.Errorf("%.60q is assigned twice: keep one", a.title)
		}
		in.assignments[record.Fold(a.title)] = a
	}
	return nil
}

// assignColumns gives fields the keys that the user has chosen for them.
func (in *uploadReader) assignColumns(fields []record.Field) {
	if len(in.assignments) == 0 {
		return
	}
	for i := range fields {
		if a := in.assignments[fields[i].Key]; a != nil {
			if a.used, fields[i].Key = true, a.key; a.key == IgnoreColumn {
				fields[i].Type = record.Null
			}
		}
	}
}

func (in *uploadReader) warnOfUnusedAssignments() {
	for _, key := range slices.Sorted(maps.Keys(in.assignments)) {
		if a := in.assignments[key]; !a.used {
			in.warnings.add("column_not_found", key, place{}, "no file has a column %.60q to assign: check its title", a.title)
		}
	}
}

// maxColumnsListed is the most columns that a form shows.
const maxColumnsListed = 100

// listColumns adds those of a row to a list, each title once.
func listColumns(list []model.Column, fields []record.Field) []model.Column {
	for _, f := range fields {
		if len(list) == maxColumnsListed {
			break
		}
		title := strings.Join(strings.Fields(f.Name), " ") // a cell may have line breaks
		if title == "" || len(title) > model.MaxNameLength || f.InList || f.Type == record.List ||
			slices.ContainsFunc(list, func(c model.Column) bool { return strings.EqualFold(c.Title, title) }) {
			continue
		}
		c, meanings := meaningOf(record.Fold(title))
		listed := model.Column{Title: title, Example: fmt.Sprintf("%.40s", f.String()), ReadAs: c.name(), Meanings: meanings}
		if f.Key != record.Fold(title) {
			listed.Assigned = f.Key
		}
		list = append(list, listed)
	}
	return list
}
