package reader

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"paretoboard/internal/model"
	"paretoboard/internal/reader/record"
)

// What sets a table that a person has made apart from an export.

// readTitled reads the fields whose names aren't ours. Those that repeat what ours have stated are only extras.
func (r *row) readTitled(fields []record.Field, exported bool) {
	if exported {
		for _, f := range fields {
			r.keepUnknown(f, nil)
		}
		return
	}
	var readable, unknown []record.Field
	var dataset record.Field
	for _, f := range fields {
		switch c := r.reader.column(f.Key).title; {
		case c == nil:
			unknown = append(unknown, f)
		case r.has(c):
			r.keepUnknown(f, nil)
		case f.IsBlank():
		case c.states(fieldHardware) && deviceList.MatchString(f.String()):
			r.keepUnknown(f, []string{fieldGPUs.String()})
		case c.states(fieldWorkload) && !dataset.Present():
			dataset = f
		default:
			readable = append(readable, f)
		}
	}
	for _, f := range readable {
		r.apply(r.reader.column(f.Key).title, f)
	}
	// Lengths say more than the name of their dataset, and "random" says nothing without them.
	if name := strings.ToLower(dataset.String()); !r.values[fieldISL].present() && name != "random" && name != "synthetic" {
		r.state(fieldWorkload, dataset)
	}
	for _, f := range unknown {
		r.keepUnknown(f, r.reader.column(f.Key).meanings)
	}
}

// deviceList matches a count of GPUs or their indexes, under a title that may as well stand over their model.
var deviceList = regexp.MustCompile(`^(?:cuda:)?\d{1,2}(?:\.0|(?:[-, ]+\d{1,2})*)$`)

// has reports whether the row has stated what a column holds.
func (r *row) has(c *column) bool {
	if c.role == statesField {
		return r.values[c.field].present()
	}
	return r.metrics.Has(c.metric)
}

// keepUnknown keeps a field as an extra, and says what it may have meant.
func (r *row) keepUnknown(f record.Field, meanings []string) {
	kept := r.extra(f)
	stated := slices.ContainsFunc(meanings, func(name string) bool {
		c, _ := meaningOf(name)
		return r.has(c)
	})
	switch {
	case len(meanings) > 0 && !stated:
		choices := make([]string, len(meanings))
		for i, name := range meanings {
			choices[i] = Explained(name)
		}
		text := strconv.Quote(f.Name) + " was not read, as its title doesn't tell what it holds: if that is " + listWords(choices, "or") +
			", rename it so, or assign it with --column"
		r.hints = append(r.hints, hint{meanings, text})
		r.warn("unknown_field", f.Key, "%s", text)
	case !kept && !f.InList:
		r.warn("field_not_stored", f.Key, "%.60q is neither a known field nor a number, so it was not stored: "+
			"if it tells rows apart, assign it to variant or fingerprint with --column", f.Name)
	}
}

// hint is advice on a column that may have one of some meanings.
type hint struct {
	meanings []string
	text     string
}

// hintsFor joins the advice on the columns that may hold something which is missing, known by a part of its name.
func (r *row) hintsFor(parts ...string) string {
	var texts []string
	for _, h := range r.hints {
		if slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(h.meanings[0], part) }) {
			texts = append(texts, h.text)
		}
	}
	return strings.Join(texts, "; ")
}

// readOutcome reads a status that tells how a benchmark ended, and reports false for any other.
func (r *row) readOutcome(f record.Field) bool {
	switch strings.ToLower(f.String()) {
	case "fail", "failed", "failure", "error", "oom", "timeout", "crashed":
		r.set(fieldFailed, switchValue(true), inferred)
		return true
	case "ok", "success", "successful", "succeeded", "pass", "passed", "done", "complete", "completed":
		return true
	default:
		return false
	}
}

// countedHardware matches "8xH100" and "H100 × 8".
var countedHardware = regexp.MustCompile(`^(\d{1,4}) ?[xX×*] ?(\pL.+)$|^(.+?)(?: [xX]| ?[×*]) ?(\d{1,4})$|^(\pL\d+)x(\d{1,4})$`)

// splitHardware takes a count of GPUs off the hardware. It may be that of the machine, and not of the GPUs that served,
// so it counts only where the layout doesn't say otherwise.
func (r *row) splitHardware() {
	hardware := &r.values[fieldHardware]
	if !strings.ContainsAny(hardware.text, "xX×*") {
		return
	}
	if match := countedHardware.FindStringSubmatch(hardware.text); match != nil {
		hardware.text = cmp.Or(match[2], match[3], match[5])
		r.hardwareGPUs, _ = strconv.Atoi(cmp.Or(match[1], match[4], match[6]))
	}
}

// applyHardwareCount uses the count of GPUs that came with the hardware.
func (r *row) applyHardwareCount(layout *model.Layout, disagg bool) {
	if r.hardwareGPUs == 0 || layout.GPUs > 0 {
		return
	}
	if resolved, problem := layout.Resolve(disagg); problem != nil {
		layout.GPUs = r.hardwareGPUs
	} else if resolved.GPUs != r.hardwareGPUs {
		r.warn("gpus_assumed", "hardware", "%s says %d GPUs, but the layout %s uses %d, which was taken: if all of them served, withdraw the upload and give gpus",
			r.nameOf(fieldHardware), r.hardwareGPUs, resolved, resolved.GPUs)
	}
}

// groupFields are those that people write once for a group of rows.
var groupFields = append([]field{fieldWorkload, fieldISL, fieldOSL, fieldGPUs, fieldTP}, requiredFields...)

// checkBlankCells looks for cells that may be blank to mean "as above", as merged cells are once saved as CSV.
func (r *row) checkBlankCells() {
	if r.record.Line == 0 {
		return
	}
	for i, f := range groupFields {
		own, above, parameter := &r.values[f], &r.file.above[i], &r.reader.given[f]
		switch {
		case own.present():
			*above = *own
		case !above.present() || r.invalid[f]:
		case parameter.present() && !sameMeaning(f, above, parameter):
			r.warn("blank_cell", f.String(), "%s is blank, so the parameter's %s was used, and not the %s above it: if that was meant, "+
				"withdraw the upload and fill in the cell", above.name, parameter.String(), above.String())
		case !parameter.present() && slices.Contains(requiredFields, f) && (f != fieldModel || !r.values[fieldCheckpoint].present()):
			r.invalid[f] = true
			r.problem(above.name, "is blank, and doesn't take its value from the row above: fill in the cell")
		}
	}
}
