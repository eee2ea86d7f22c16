package curve_test

import (
	"math"
	"testing"

	"paretoboard/internal/curve"
	"paretoboard/internal/frontier"
	"paretoboard/internal/model"
)

// What is read off any axes, or from stored marks, must be the one estimate in other units.
func TestEveryViewOfACurveGivesOneEstimate(t *testing.T) {
	on := func(gpus int) change { return func(r *model.Result) { r.Layout.GPUs = gpus } }
	c := &curve.Curve{Points: curve.Resolve([]*model.Result{
		result(1, 100, on(8), at(1), tpot(0.01)), result(2, 300, on(8), at(4), tpot(0.013)), result(3, 700, on(8), at(16), tpot(0.022)),
		result(4, 400, on(4), at(4), tpot(0.02)), result(5, 900, on(4), at(16), tpot(0.035)),
	})}
	const target = 60
	costs := model.Costs{USDPerGPUHour: 3.6}
	estimator := c.Plot(curve.Axes{}, costs).Estimator(frontier.ByLayout)
	want := estimator.At(target)
	fromMarks := c.Outline().Marks.Estimator(frontier.ByLayout)
	if got := fromMarks.At(target); got != want || want.Y <= estimator.Frontier.At(target).Y {
		t.Errorf("the marks give %+v and the results %+v, which must be above the log line", got, want)
	}
	cost := c.Plot(curve.Axes{X: model.TPOT[model.Median], Y: model.CostTotal}, costs).Line(frontier.ByLayout).At(1.0 / target)
	if math.Abs(cost.Y*want.Y-1000)+math.Abs(cost.Low*want.High-1000)+math.Abs(cost.High*want.Low-1000) > 1e-5 {
		t.Errorf("the cost against TPOT is %+v, for a throughput of %+v", cost, want)
	}
	for axes, want := range map[curve.Axes]frontier.Rule{
		{X: model.Interactivity[model.P99], Y: model.EnergyOutput}:           frontier.ByLayout,
		{X: model.TTFT[model.Median], Y: model.TotalThroughput}:              frontier.Log,
		{X: model.Interactivity[model.Median], Y: model.MeasuredEnergyTotal}: frontier.Log,
	} {
		if got := axes.Rule(frontier.ByLayout); got != want {
			t.Errorf("%s against %s is drawn by %s, want %s", axes.Y.Name, axes.X.Name, got, want)
		}
	}
}
