package reader

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"paretoboard/internal/model"
)

// workload decides the row's workload, which may be named or follow from two lengths. It reports whether the row is
// a failed benchmark that tells of none, which among other files is no reason to refuse them.
func (r *row) workload() (unknown bool) {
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
	case r.file.packed && r.failed():
		if r.inferWorkloadFromName(); !name.present() {
			name.text, unknown = unknownWorkload, true
		}
	default:
		r.workloadOfMeans()
	}
	if name.origin == inferred && len(r.reader.ownWorkloads) < 2 && !slices.Contains(r.reader.ownWorkloads, name.text) {
		r.reader.ownWorkloads = append(r.reader.ownWorkloads, r.reader.intern(name.text))
	}
	return unknown
}

func (r *row) namedWorkload(name, isl, osl *value) {
	l := r.reader.lengthsOf(name.text)
	switch {
	case !l.fixed():
		// A dataset has no fixed lengths, so the row's own can only be its means.
		r.useAsMean(model.InputTokensMean, isl)
		r.useAsMean(model.OutputTokensMean, osl)
		return
	case !l.contradict(isl, osl):
	case name.origin == stated && max(isl.origin, osl.origin) == given:
		r.overruled(fieldWorkload, name.String(), "isl and osl")
	default:
		r.problem(r.nameOf(fieldWorkload), contradictedLengths, name)
	}
	name.text = model.Workload(l.input, l.output)
}

func (r *row) useAsMean(mean *model.Metric, length *value) {
	if length.origin == stated && !r.metrics.Has(mean) {
		r.metrics.Set(mean, length.number)
	}
}

// workloadOfMeans takes the mean lengths for the workload if they are whole, or nearly round. Near-equal means would scatter one sweep
// over many workloads, so others are only quoted.
func (r *row) workloadOfMeans() {
	input, _ := r.metrics.Get(model.InputTokensMean)
	output, _ := r.metrics.Get(model.OutputTokensMean)
	switch isl, osl := intendedLength(input), intendedLength(output); {
	case isl > 0 && osl > 0:
		r.values[fieldWorkload] = value{text: model.Workload(isl, osl), origin: inferred}
	case input > 0 && output > 0:
		r.reportMissing(fieldWorkload, fmt.Sprintf("the mean lengths are %.1f tokens in and %.1f out, so name the workload that was meant, like 1k1k or sharegpt",
			input, output))
	default:
		r.reportMissing(fieldWorkload, "")
	}
}

// intendedLength returns the length that a mean stands for, or 0. Clients leave out special tokens and servers stop a
// little early, so a mean within a token or so of a round length is that length: 1023 is 1024, and 127.96 is 128.
func intendedLength(mean float64) int {
	if !(mean >= 0.9 && mean < 1e9-1) {
		return 0
	}
	for _, step := range []float64{8192, 10_000, 1024, 1000, 512, 500, 256, 128, 100, 64, 50, 32} {
		// A long length is round only in a large step, or most means would be near one.
		if round := math.Round(mean/step) * step; round > 0 && round <= 20*step && math.Abs(mean-round) <= 1+round/1000 {
			return int(round)
		}
	}
	if off := math.Abs(mean - math.Round(mean)); off < 1e-6 || mean < 32 && off < 0.05 {
		return int(math.Round(mean))
	}
	return 0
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
		in.workloads[in.intern(workload)] = l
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

// unknownWorkload is that of a failed benchmark whose file doesn't tell it.
const unknownWorkload = "unknown"

// inferFailedWorkloads gives failed benchmarks the workload that the rest of their sweep has, if there is only one and they
// fill a gap in it.
func (in *uploadReader) inferFailedWorkloads() {
	if len(in.noWorkload) == 0 {
		return
	}
	type job struct {
		model.Series
		model.Point
	}
	sweepOf := func(result *model.Result) model.Series {
		series := result.Series
		series.Workload = ""
		return series
	}
	workloads, measured := map[model.Series]string{}, map[job]bool{}
	for _, result := range in.upload.Results {
		if sweep := sweepOf(result); !result.Failed {
			if other, ok := workloads[sweep]; ok && other != result.Series.Workload {
				workloads[sweep] = unknownWorkload
			} else {
				workloads[sweep] = result.Series.Workload
			}
			measured[job{sweep, result.Point}] = true
		}
	}
	for _, result := range in.noWorkload {
		if workload, ok := workloads[sweepOf(result)]; ok && !measured[job{sweepOf(result), result.Point}] {
			result.Series.Workload = workload
		}
		if result.Series.Workload == unknownWorkload {
			in.warnings.add("failed_result", unknownWorkload, place{}, "a failed benchmark doesn't tell its workload, so it is listed under %q", unknownWorkload)
		}
	}
}
