package reader

import (
	"fmt"
	"math"
	"regexp"
	"strings"

	"paretoboard/internal/model"
)

// workload decides the row's workload, which may be named or follow from two lengths.
func (r *row) workload() {
	name, isl, osl := &r.values[fieldWorkload], &r.values[fieldISL], &r.values[fieldOSL]
	switch pair := min(isl.origin, osl.origin); {
	case r.invalid[fieldWorkload] || r.invalid[fieldISL] || r.invalid[fieldOSL]:
	case pair > name.origin:
		if name.origin == given && r.reader.lengthsOf(name.text) != (lengths{isl.count(), osl.count()}) {
			r.overruled(fieldWorkload, model.Workload(isl.count(), osl.count()), name.String())
		}
		*name = value{text: model.Workload(isl.count(), osl.count()), origin: pair}
	case name.present():
		r.namedWorkload(name, isl, osl)
	default:
		r.workloadOfMeans()
	}
}

func (r *row) namedWorkload(name, isl, osl *value) {
	l := r.reader.lengthsOf(name.text)
	switch {
	case !l.fixed():
		// A dataset has no fixed lengths, so the row's own can only be its means.
		r.takeForMean(model.InputTokensMean, isl)
		r.takeForMean(model.OutputTokensMean, osl)
		return
	case !l.contradict(isl, osl):
	case name.origin == stated && max(isl.origin, osl.origin) == given:
		r.overruled(fieldWorkload, name.String(), "isl and osl")
	default:
		r.problem(r.nameOf(fieldWorkload), contradictedLengths, name)
	}
	name.text = model.Workload(l.input, l.output)
}

func (r *row) takeForMean(mean *model.Metric, length *value) {
	if length.origin == stated && !r.metrics.Has(mean) {
		r.metrics.Set(mean, length.number)
	}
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
		r.reportMissing(fieldWorkload, fmt.Sprintf("the mean lengths are %.1f tokens in and %.1f out, so name the workload that was meant, like 1k1k or sharegpt",
			input, output))
	default:
		r.reportMissing(fieldWorkload, "")
	}
}

// lengths are those of a workload, in tokens. They are 0 for one that has none.
type lengths struct{ input, output int }

func (l lengths) fixed() bool { return l.input > 0 }

// contradict reports whether an isl or an osl says otherwise.
func (l lengths) contradict(isl, osl *value) bool {
	return l.fixed() && (isl.present() && isl.count() != l.input || osl.present() && osl.count() != l.output)
}

// lengthsOf is [model.Lengths], which is too slow to call several times for every row.
func (in *uploadReader) lengthsOf(workload string) lengths {
	l, known := in.workloads[workload]
	if !known {
		l.input, l.output, _ = model.Lengths(workload)
		in.workloads[in.keep(workload)] = l
	}
	return l
}

const contradictedLengths = "%s has other lengths than isl and osl: correct one of them"

// lengthsInName finds a workload such as "8k1k" among the words of a path.
var lengthsInName = regexp.MustCompile(`(?:^|[^a-z0-9])(\d{1,4}k\d{1,4}k)(?:[^a-z0-9]|$)`)

// inferWorkloadFromName takes the workload from the file's name, or else from the nearest folder or archive that has one.
func (r *row) inferWorkloadFromName() {
	for _, path := range []string{r.place.file, r.reader.upload.Filename} {
		if matches := lengthsInName.FindAllStringSubmatch(strings.ToLower(path), -1); matches != nil {
			r.set(fieldWorkload, textValue(matches[len(matches)-1][1]), inferred)
			return
		}
	}
}
