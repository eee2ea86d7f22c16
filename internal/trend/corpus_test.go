package trend_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"paretoboard/internal/curve"
	"paretoboard/internal/judge"
	"paretoboard/internal/judge/judgetest"
	"paretoboard/internal/model"
	"paretoboard/internal/trend"
)

// The figures of these tests are those of docs/concepts.md, and it must change with them.

// share counts how often something happened.
type share struct{ times, of int }

func (s *share) add(happened bool) {
	if s.of++; happened {
		s.times++
	}
}

func (s share) String() string { return fmt.Sprintf("%d/%d", s.times, s.of) }

// quietStretches cuts histories wherever interactivity really moved, by 3% at the median, or too few jobs were paired.
func quietStretches(histories [][]judgetest.Run) (stretches [][]curve.Summary) {
	for _, history := range histories {
		for i, run := range history {
			var pairs judge.Pairs
			if i > 0 {
				pairs = judge.Judge(judgetest.Whole(history[i-1].Marks), judgetest.Whole(run.Marks), judge.Options{}).Pairs
			}
			if len(pairs) < judge.MinPoints || math.Abs(pairs.Shift(judge.Interactivity).Move) > 0.03 {
				stretches = append(stretches, nil)
			}
			stretches[len(stretches)-1] = append(stretches[len(stretches)-1], run.Marks)
		}
	}
	return stretches
}

// planted edits the runs from first up to end.
func planted(runs []curve.Summary, first, end int, edit func(*curve.Mark)) []curve.Summary {
	runs = slices.Clone(runs)
	for i := first; i < end; i++ {
		runs[i] = rerun(runs[i], edit)
	}
	return runs
}

// widestLayout gives the layout with the most points, if it has enough and isn't the only one.
func widestLayout(marks curve.Summary) (widest int32, ok bool) {
	counts := map[int32]int{}
	for _, m := range marks {
		if counts[m.Layout]++; counts[m.Layout] > counts[widest] {
			widest = m.Layout
		}
	}
	return widest, len(counts) > 1 && counts[widest] >= judge.MinPoints
}

func TestVerdictsOnRealReruns(t *testing.T) {
	for name, test := range map[string]struct {
		histories [][]judgetest.Run
		want      string
	}{
		"whole sweeps": {judgetest.Reruns(t), "alarms 0/63; caught 3% slower 61/63, one layout 10% slower 30/30, TTFT doubled 61/63"},
		"three points": {judgetest.Nightlies(t), "alarms 6/154; caught 3% slower 144/154, one layout 10% slower 0/0, TTFT doubled 152/154"},
	} {
		var alarms, slower, layout, latency share
		for _, runs := range quietStretches(test.histories) {
			for i := 1; i < len(runs); i++ {
				judged := func(edit func(*curve.Mark)) judge.Judgement {
					_, judgements, _ := replay(t, model.Replace, planted(runs[:i+1], i, i+1, edit))
					return judgements[i]
				}
				j := judged(times(1))
				alarms.add(j.Performance != judge.Same || j.Latency != judge.Same)
				slower.add(judged(times(0.97)).Performance.Bad())
				latency.add(judged(func(m *curve.Mark) { m.TTFT *= 2 }).Latency.Bad())
				if widest, ok := widestLayout(runs[i]); ok {
					layout.add(judged(func(m *curve.Mark) {
						if m.Layout == widest {
							times(0.9)(m)
						}
					}).Performance.Bad())
				}
			}
		}
		got := fmt.Sprintf("alarms %s; caught 3%% slower %s, one layout 10%% slower %s, TTFT doubled %s", alarms, slower, layout, latency)
		if t.Log(name, got); got != test.want {
			t.Errorf("%s: want %s", name, test.want)
		}
	}
}

func TestChangesOnRealHistory(t *testing.T) {
	for name, test := range map[string]struct {
		histories [][]judgetest.Run
		want      string
	}{
		"whole sweeps": {judgetest.Reruns(t), "confirmed: quiet reruns 0/35, 5% steps 35/35, 5% dips 0/35"},
		"three points": {judgetest.Nightlies(t), "confirmed: quiet reruns 2/117, 5% steps 115/117, 5% dips 0/117"},
	} {
		var quiet, steps, dips share
		for _, runs := range quietStretches(test.histories) {
			for i := 1; i+1 < len(runs); i++ {
				confirmed := func(runs []curve.Summary, kinds ...model.ChangeKind) bool {
					changes, _, _ := replay(t, model.Replace, runs)
					return slices.ContainsFunc(changes, func(c trend.Change) bool {
						return int(c.Run) == i && c.ConfirmedBy != 0 && slices.Contains(kinds, c.Kind)
					})
				}
				quiet.add(confirmed(runs, model.ChangeKinds...))
				steps.add(confirmed(planted(runs[:i+2], i, i+2, times(0.95)), model.Slower))
				dips.add(confirmed(planted(runs, i, i+1, times(0.95)), model.Slower))
			}
		}
		got := fmt.Sprintf("confirmed: quiet reruns %s, 5%% steps %s, 5%% dips %s", quiet, steps, dips)
		if t.Log(name, got); got != test.want {
			t.Errorf("%s: want %s", name, test.want)
		}
	}
}
