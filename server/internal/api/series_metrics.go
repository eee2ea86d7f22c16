package api

import (
	"net/http"
	"strconv"

	"github.com/labstack/echo/v4"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/common/expfmt"

	"paretoboard/internal/model"
	"paretoboard/internal/report"
	"paretoboard/server/internal/params"
)

// SeriesMetrics returns the handler that gives each series to Prometheus. Unless enabled, it says how to turn it on.
func (h *Handlers) SeriesMetrics(enabled bool) echo.HandlerFunc {
	if !enabled {
		return func(echo.Context) error {
			return model.Errorf(model.NotFound, "the metrics of series are off: start the server with --series-metrics")
		}
	}
	return h.Reader.Cached(func(c echo.Context, src report.Source) error {
		q := params.FromURL(c).Strict()
		p := params.Decode[report.TargetParams](q, src)
		if err := q.Err(); err != nil {
			return err
		}
		statuses, err := report.GetSeriesStatus(c.Request().Context(), src, p)
		if err != nil {
			return err
		}
		families, err := seriesRegistry(statuses, p, src).Gather()
		if err != nil {
			return err
		}
		c.Response().Header().Set(echo.HeaderContentType, string(expfmt.NewFormat(expfmt.TypeTextPlain)))
		c.Response().WriteHeader(http.StatusOK)
		for _, family := range families {
			if _, err := expfmt.MetricFamilyToText(c.Response(), family); err != nil {
				return err
			}
		}
		return nil
	})
}

func seriesRegistry(statuses []report.SeriesStatus, p report.TargetParams, src report.Source) *prometheus.Registry {
	registry := prometheus.NewRegistry()
	gauge := func(name, help string, extra ...string) func(model.Series, float64, ...string) {
		options := prometheus.GaugeOpts{Name: "paretoboard_series_" + name, Help: help}
		if src.Synthetic {
			options.ConstLabels = prometheus.Labels{"synthetic": "true"}
		}
		for _, field := range model.SeriesFields {
			extra = append(extra, string(field.Name))
		}
		vector := promauto.With(registry).NewGaugeVec(options, extra)
		return func(s model.Series, value float64, labels ...string) {
			for _, field := range model.SeriesFields {
				labels = append(labels, field.Of(&s))
			}
			vector.WithLabelValues(labels...).Set(value)
		}
	}
	var (
		throughput = gauge(model.TotalThroughput.Name, "Throughput at the target. Absent where that is unreachable.", "interactivity")
		cost       = gauge(model.CostTotal.Name, "Cost at the target. Absent where that is unreachable, or there is no price.", "interactivity", "price_book")
		lastRun    = gauge("last_run_timestamp_seconds", "The date of the run that made the current curve.")
		age        = gauge("age_days", "Calendar days in UTC since that date.")
		deprecated = gauge("deprecated", "1 where the series is deprecated.")
		open       = gauge("open_changes", "Changes that are suspected or confirmed, and not accepted.", "kind")
	)
	target := strconv.FormatFloat(p.Target, 'g', -1, 64)
	for _, s := range statuses {
		if value, ok := s.PerGPU(); ok {
			throughput(s.Series, value, target)
		}
		if value, ok := s.Cost(); ok {
			cost(s.Series, value, target, p.Pricing.Source(s.Series.Hardware))
		}
		lastRun(s.Series, float64(s.Run.Date.Unix()))
		// Whole days, as a reply is cached until the day or the data changes.
		age(s.Series, model.DayOf(src.Now).Start().Sub(model.DayOf(s.Run.Date).Start()).Hours()/24)
		deprecated(s.Series, map[bool]float64{true: 1}[s.Deprecated])
		for _, kind := range model.ChangeKinds {
			open(s.Series, float64(s.OpenChanges[kind]), string(kind))
		}
	}
	return registry
}
