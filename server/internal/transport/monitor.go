package transport

import (
	"cmp"
	"context"
	"net/http"
	"strconv"
	"time"

	"github.com/labstack/echo/v4"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"paretoboard/internal/model"
	"paretoboard/store"
)

// Monitor answers load balancers and Prometheus. No label takes its value from a request's own text, so their number
// is bounded, and they tell nothing of the data.
type Monitor struct {
	// Metrics serves Prometheus.
	Metrics http.Handler

	store     *store.Store
	requests  *prometheus.CounterVec
	durations *prometheus.HistogramVec
	inFlight  prometheus.Gauge
	rows      *prometheus.CounterVec
}

// NewMonitor returns the monitor of a server.
func NewMonitor(st *store.Store, version string) *Monitor {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	own := promauto.With(prometheus.WrapRegistererWithPrefix("paretoboard_", registry))

	own.NewGauge(prometheus.GaugeOpts{
		Name: "build_info", Help: "Always 1, with the program's version.", ConstLabels: prometheus.Labels{"version": version},
	}).Set(1)
	own.NewGaugeFunc(prometheus.GaugeOpts{Name: "database_connections_in_use", Help: "Connections to Postgres that are in use."},
		func() float64 { return float64(st.Connections().InUse) })
	own.NewGaugeFunc(prometheus.GaugeOpts{Name: "database_connections_max", Help: "The most connections that the server opens."},
		func() float64 { return float64(st.Connections().Max) })
	own.NewCounterFunc(prometheus.CounterOpts{Name: "database_wait_seconds_total", Help: "Time that requests waited for a connection."},
		func() float64 { return st.Connections().Waited.Seconds() })

	return &Monitor{
		store:   st,
		Metrics: promhttp.HandlerFor(registry, promhttp.HandlerOpts{DisableCompression: true}), // the server compresses
		requests: own.NewCounterVec(prometheus.CounterOpts{Name: "http_requests_total", Help: "Requests answered."},
			[]string{"method", "route", "status"}),
		durations: own.NewHistogramVec(prometheus.HistogramOpts{
			Name: "http_request_duration_seconds", Help: "Time from a request's headers to the end of its reply.",
			Buckets: []float64{0.001, 0.005, 0.025, 0.1, 0.25, 1, 5, 30, 120},
		}, []string{"method", "route"}),
		inFlight: own.NewGauge(prometheus.GaugeOpts{Name: "http_requests_in_flight", Help: "Requests being answered."}),
		rows: own.NewCounterVec(prometheus.CounterOpts{Name: "uploaded_rows_total", Help: "Rows of accepted uploads, by what became of them."},
			[]string{"outcome"}),
	}
}

func (m *Monitor) countRequest(c echo.Context, elapsed time.Duration) {
	method, route, status := knownMethod(c.Request()), cmp.Or(c.Path(), "none"), c.Response().Status
	if c.Get(failureKey) != nil {
		status = max(status, http.StatusInternalServerError) // an export may fail after it has sent 200
	}
	m.requests.WithLabelValues(method, route, strconv.Itoa(status)).Inc()
	m.durations.WithLabelValues(method, route).Observe(elapsed.Seconds())
}

// CountUpload counts the rows of an upload that was stored.
func (m *Monitor) CountUpload(receipt *model.Receipt) {
	if receipt.DryRun {
		return
	}
	m.rows.WithLabelValues("added").Add(float64(receipt.Added))
	m.rows.WithLabelValues("unchanged").Add(float64(receipt.Unchanged))
	m.rows.WithLabelValues("skipped").Add(float64(receipt.Skipped))
}

// knownMethod is a request's method, or "other" for one that no route takes: a client can make up any word.
func knownMethod(request *http.Request) string {
	switch request.Method {
	case http.MethodGet, http.MethodHead, http.MethodPost, http.MethodDelete, http.MethodOptions:
		return request.Method
	default:
		return "other"
	}
}

// Health answers 200 if the server can serve, which takes its database.
func (m *Monitor) Health(c echo.Context) error {
	const timeout = 3 * time.Second
	ctx, cancel := context.WithTimeout(c.Request().Context(), timeout)
	defer cancel()
	if err := m.store.Ping(ctx); err != nil {
		return err
	}
	return c.String(http.StatusOK, "ok\n")
}

// Liveness answers 200 whatever the database does, since restarting the server would not mend that.
func (*Monitor) Liveness(c echo.Context) error { return c.String(http.StatusOK, "ok\n") }
