package reader

import (
	"fmt"
	"math"
	"regexp"
	"strings"

	"paretoboard/internal/model"
)

// workload settles the row's workload, which may be named or follow from two lengths.
func (r *row) workload() {
	name, isl, osl := &r.values[fieldWorkload], &r.values[fieldISL], &r.values[fieldOSL]
	switch lengths := min(isl.origin, osl.origin); {
	case r.faulty[fieldWorkload] || r.faulty[fieldISL] || r.faulty[fieldOSL]:
	case lengths > name.origin:
		if name.origin == given && (checkLengths(name, isl, osl) != nil || !hasLengths(name.text)) {
			r.overruled(fieldWorkload, model.Workload(isl.count(), osl.count()), name.String())
		}
		*name = value{text: model.Workload(isl.count(), osl.count()), origin: lengths}
	case name.present():
		r.namedWorkload(name, isl, osl)
	default:
		r.workloadOfMeans()
	}
}

func (r *row) namedWorkload(name, isl, osl *value) {
	input, output, ok := model.Lengths(name.text)
	if !ok {
		// A dataset has no fixed lengths, so the row's own can only be its means.
		for metric, length := range map[*model.Metric]*value{model.InputTokensMean: isl, model.OutputTokensMean: osl} {
			if length.origin == stated && !r.metrics.Has(metric) {
				r.metrics.Set(metric, length.number)
			}
		}
		return
	}
	switch err := checkLengths(name, isl, osl); {
	case err == nil || max(isl.origin, osl.origin) == inferred:
	case name.origin == stated && max(isl.origin, osl.origin) == given:
		r.overruled(fieldWorkload, name.String(), "isl and osl")
	default:
		r.problem(r.nameOf(fieldWorkload), "%v", err)
	}
	name.text = model.Workload(input, output)
}

// workloadOfMeans takes the mean lengths for the workload if they are whole. Near-equal means would scatter one sweep
// over many workloads, so others are only quoted.
func (r *row) workloadOfMeans() {
	input, _ := r.metrics.Get(model.InputTokensMean)
	output, _ := r.metrics.Get(model.OutputTokensMean)
	isLength := func(mean float64) bool { return mean >= 1 && mean < 1e9 && math.Abs(mean-math.Round(mean)) < 1e-6 }
	switch {
	case isLength(input) && isLength(output):
		r.values[fieldWorkload] = value{text: model.Workload(int(math.Round(input)), int(math.Round(output))), origin: inferred}
	case input > 0 && output > 0:
		r.lack(fieldWorkload, fmt.Sprintf("the mean lengths are %.1f tokens in and %.1f out, so name the workload that was meant, like 1k1k or sharegpt",
			input, output))
	default:
		r.lack(fieldWorkload, "")
	}
}

func hasLengths(workload string) bool {
	_, _, ok := model.Lengths(workload)
	return ok
}

// checkLengths returns an error if a workload's name has other lengths than those beside it.
func checkLengths(name, isl, osl *value) error {
	input, output, ok := model.Lengths(name.text)
	if ok && (isl.present() && isl.count() != input || osl.present() && osl.count() != output) {
		return fmt.Errorf("%s means %d tokens in and %d out, but isl or osl says otherwise: correct one of them", name, input, output)
	}
	return nil
}

// lengthsInName finds a workload such as "8k1k" among the words of a path.
var lengthsInName = regexp.MustCompile(`(?:^|[^a-z0-9])(\d{1,4}k\d{1,4}k)(?:[^a-z0-9]|$)`)

// inferWorkloadFromName takes the workload from the file's name, or else from the nearest folder or archive that has one.
func (r *row) inferWorkloadFromName() {
	for _, path := range []string{r.place.file, r.intake.upload.Filename} {
		if matches := lengthsInName.FindAllStringSubmatch(strings.ToLower(path), -1); matches != nil {
			r.set(fieldWorkload, textValue(matches[len(matches)-1][1]), inferred)
			return
		}
	}
}
