package server

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"paretoboard/internal/export"
	"paretoboard/internal/model"
	"paretoboard/internal/report"
	"paretoboard/server/internal/api"
	"paretoboard/server/internal/auth"
	"paretoboard/server/internal/pages"
	"paretoboard/server/internal/transport"
)

type route struct {
	method, path string
	// scope is the least that a token needs. Only a private server asks for one of scope read.
	scope   model.Scope
	handler echo.HandlerFunc
}

// Short names for the tables below.
const (
	get, post, del = http.MethodGet, http.MethodPost, http.MethodDelete

	anyone, read, candidate, publish, admin = auth.Anyone, model.ScopeRead, model.ScopeCandidate, model.ScopePublish, model.ScopeAdmin

	v1 = transport.API
)

// reports are the API's routes that read. Each is served as JSON, and as CSV and Markdown where it has them.
var reports = []api.Report{
	api.NewReport("getFrontiers", "/frontiers", report.GetFrontiers,
		"The current curve of each matching series, on two axes. It has every point that has both metrics."),
	api.NewReport("getRanking", "/ranking", report.GetRanking,
		"What each series costs at a target interactivity. Within each model and workload the cheapest come first, then those with no price, "+
			"then the unreachable."),
	api.NewReport("getHistory", "/history", report.GetHistory,
		"Each series at a target interactivity, after each of its published runs. Steps are oldest first. One price book serves all dates."),
	api.NewReport("listModels", "/models", report.GetModels,
		"The models that have published results, with the leader of each workload. Deprecated ones are listed too."),

	api.NewReport("listRuns", "/runs", report.GetRuns,
		"Runs with their verdicts, newest first. With a filter: the runs that have a result in a matching series, and the counts of those series alone."),
	api.NewReport("getRun", "/runs/:id", report.GetRun, "One run, with its changelog and its latest 200 uploads and events."),
	api.NewReport("compareRun", "/runs/:id/comparison", report.CompareRun,
		"Whether a run moved each frontier, and why. The default base is the curve that the run replaced, or for a candidate the current one. "+
			"With as_of, it is the curve at that date."),
	api.NewReport("compareDates", "/comparison", report.CompareDates, "How each frontier moved between two dates."),

	api.NewReport("listPlans", "/plans", report.GetPlans, "Every version of every sweep plan, by name and then newest first."),
	api.NewReport("getCoverage", "/coverage", report.GetCoverage, "The planned and the measured points of each series, with advice."),
	api.NewReport("backtestAdvice", "/coverage/backtest", report.GetBacktest,
		"What later runs would have lost, had the advice to drop points always been taken. "+
			"A trial is the advice after one run, and one of the next five runs that measured a dropped point again.").OfAllHistory(),

	api.NewReport("getAccuracy", "/accuracy", report.GetAccuracy,
		"Each series' accuracy on each task, in its latest published run. Evals have no workload. No filter but as_of changes a flag."),
	api.NewReport("listEvals", "/evals", report.GetEvals, "Evals, by series, task and date. The CSV can be uploaded again."),
	api.NewReport("getJobSuccess", "/job-success", report.GetJobSuccess, "Job counts added up by hardware and period."),
	api.NewReport("listJobCounts", "/job-counts", report.GetJobCounts, "Job counts as they were uploaded, oldest first. The CSV can be uploaded again."),

	api.NewReport("listUploads", "/uploads", report.GetUploads, "Uploads, newest first."),
	api.NewReport("getCatalog", "/catalog", report.GetCatalog, "Display names, aliases, vendors and power."),
	api.NewReport("listDeprecations", "/deprecations", report.GetDeprecations, "The deprecations in force."),
	api.NewReport("listPriceBooks", "/price-books", report.GetPriceBooks, "The price books, newest first."),
	api.NewReport("listEvents", "/events", report.GetEvents, "Who changed what and when, newest first. Needs the scope admin.").ForAdmins(),
}

// pageRoutes are the pages, with their images, files and forms.
func pageRoutes(h *pages.Handlers) []route {
	cached := h.Reader.Cached
	return []route{
		{get, "/", read, cached(h.Chart)},
		{get, "/chart.svg", read, cached(h.ChartImage)},
		{get, "/chart.csv", read, cached(h.ChartCSV)},
		{get, "/results/:id", read, cached(h.Result)},
		{get, "/assets/:name", anyone, h.Asset},

		{get, "/ranking", read, cached(h.Ranking)},
		{get, "/ranking.svg", read, cached(h.RankingImage)},
		{get, "/history", read, cached(h.History)},
		{get, "/history.svg", read, cached(h.HistoryImage)},
		{get, "/models", read, cached(h.Models)},
		{get, "/models/:key", read, cached(h.Model)},
		{post, "/models/:key/deprecate", admin, h.Deprecate},
		{post, "/models/:key/undeprecate", admin, h.Undeprecate},
		{get, "/prices", read, cached(h.Prices)},
		{post, "/prices", admin, h.AddPriceBook},
		{get, "/accuracy", read, cached(h.Accuracy)},
		{get, "/coverage", read, cached(h.Coverage)},
		{get, "/coverage/plans", read, cached(h.Plans)},

		{get, "/runs", read, cached(h.Runs)},
		{get, "/runs.atom", read, cached(h.Feed)},
		{get, "/runs/:id", read, cached(h.Run)},
		{get, "/runs/:id/comparison.svg", read, cached(h.RunComparisonImage)},
		{post, "/runs/:id/publish", publish, h.PublishRun},
		{post, "/runs/:id/retract", publish, h.RetractRun},
		{post, "/runs/:id/restore", publish, h.RestoreRun},
		{post, "/runs/:id/mode", candidate, h.SetRunMode},
		{get, "/comparison", read, cached(h.DateComparison)},
		{get, "/comparison.svg", read, cached(h.DateComparisonImage)},

		{get, "/upload", read, cached(h.UploadPage)},
		{post, "/upload", candidate, h.Upload},
		{post, "/uploads/:id/withdraw", candidate, h.Withdraw},
		{get, "/catalog", admin, cached(h.Catalog)},
		{post, "/catalog/aliases", admin, h.AddAlias},
		{post, "/catalog/aliases/remove", admin, h.RemoveAlias},
		{get, "/events", admin, cached(h.Events)},

		{get, "/signin", anyone, h.SignInPage},
		{post, "/signin", anyone, h.SignIn},
		{post, "/signout", anyone, h.SignOut},
		{get, "/account", read, h.Account},
	}
}

// apiRoutes are those that the OpenAPI document describes.
func apiRoutes(h *api.Handlers) []route {
	routes := []route{
		{get, v1 + "/openapi.json", read, h.GetOpenAPI},
		{get, v1 + "/metrics", read, h.GetMetrics},

		{post, v1 + "/results", candidate, h.Upload},
		{get, v1 + "/results", read, h.Reader.Streamed(h.Reader.Exports, h.ListResults)},
		{get, v1 + "/results.csv", read, h.ExportResults(export.CSV)},
		{get, v1 + "/results.jsonl", read, h.ExportResults(export.JSONLines)},
		{get, v1 + "/results.xlsx", read, h.ExportResults(export.XLSX)},
		{get, v1 + "/results.parquet", read, h.ExportResults(export.Parquet)},
		{post, v1 + "/uploads/:id/withdraw", candidate, h.Withdraw},

		{post, v1 + "/runs/:id/publish", publish, h.PublishRun},
		{post, v1 + "/runs/:id/retract", publish, h.RetractRun},
		{post, v1 + "/runs/:id/restore", publish, h.RestoreRun},
		{post, v1 + "/runs/:id/mode", candidate, h.SetRunMode},

		{post, v1 + "/plans", publish, h.UploadPlan},
		{get, v1 + "/plans/:id/source", read, h.Reader.Cached(h.GetPlanSource)},
		{del, v1 + "/plans/:id", admin, h.DeletePlanVersion},

		{post, v1 + "/catalog", admin, h.SaveCatalogEntry},
		{post, v1 + "/aliases", admin, h.AddAlias},
		{del, v1 + "/aliases", admin, h.RemoveAlias},
		{post, v1 + "/deprecations", admin, h.Deprecate},
		{del, v1 + "/deprecations", admin, h.Undeprecate},
		{post, v1 + "/price-books", admin, h.AddPriceBook},

		{get, v1 + "/tokens", admin, h.ListTokens},
		{post, v1 + "/tokens", admin, h.CreateToken},
		{del, v1 + "/tokens/:id", admin, h.RevokeToken},
	}
	for _, r := range h.Reports {
		for path, handler := range h.Routes(r) {
			routes = append(routes, route{get, v1 + path, r.Scope, handler})
		}
	}
	return routes
}

// inferenceXRoutes give the data in the shapes of InferenceX's API, for scripts that were written for it.
func inferenceXRoutes(h *api.Handlers) []route {
	const base = "/inferencex" + v1
	return []route{
		{get, base + "/benchmarks", read, h.Reader.Streamed(h.Reader.Exports, api.JSONArray(h.InferenceXBenchmarks))},
		{get, base + "/benchmarks/history", read, h.Reader.Streamed(h.Reader.FullExports, api.JSONArray(h.InferenceXHistory))},
		{get, base + "/availability", read, h.Reader.Streamed(h.Reader.Exports, api.JSONArray(h.InferenceXAvailability))},
		{get, base + "/evaluations", read, h.Reader.Streamed(h.Reader.Exports, api.JSONArray(h.InferenceXEvaluations))},
		{get, base + "/reliability", read, h.Reader.Streamed(h.Reader.Exports, api.JSONArray(h.InferenceXReliability))},
		{get, base + "/workflow-info", read, h.Reader.Cached(h.InferenceXWorkflows)},
	}
}

// monitorRoutes are for load balancers and Prometheus.
func monitorRoutes(m *transport.Monitor) []route {
	return []route{
		{get, "/healthz", anyone, m.Health},
		{get, "/livez", anyone, m.Liveness},
		{get, "/metrics", read, echo.WrapHandler(m.Metrics)},
	}
}
