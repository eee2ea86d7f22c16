package server

import (
	"net/http"
	"slices"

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

// apiRoutes are those under /api/v1. A report is served as JSON, and as CSV and Markdown where it has them.
func apiRoutes(h *api.Handlers) (routes []route) {
	for _, r := range h.WithOpenAPI(slices.Concat(reports(h), downloads(h), actions(h))) {
		routes = append(routes, route{r.Method, v1 + r.Path, r.Scope, r.Handler})
	}
	return routes
}

func reports(h *api.Handlers) []api.Route {
	return slices.Concat(
		api.Report(h, "getFrontiers", "/frontiers", read, report.GetFrontiers,
			"The current curve of each matching series, on two axes. It has every point that has both metrics."),
		api.Report(h, "getRanking", "/ranking", read, report.GetRanking,
			"What each series costs at a target interactivity. Within each model and workload the cheapest come first, then those with no price, "+
				"then the unreachable."),
		api.Report(h, "getHistory", "/history", read, report.GetHistory,
			"Each series at a target interactivity, after each of its published runs. Steps are oldest first. One price book serves all dates."),
		api.Report(h, "getVersus", "/versus", read, report.GetVersus,
			"Two sides at the same interactivity. Each is the best of the series that its filter picks, which must be of one model and workload."),
		api.Report(h, "getMatrix", "/matrix", read, report.GetMatrix,
			"Every model and workload on every GPU, at a target. A cell is the series of the highest throughput there."),
		api.Report(h, "getPointHistory", "/results/:id/history", read, report.GetPointHistory,
			"A result's layout and load across the published runs of its series, oldest first."),
		api.Report(h, "listModels", "/models", read, report.GetModels,
			"The models that have published results, with the leader of each workload. Deprecated ones are listed too."),

		api.Report(h, "listRuns", "/runs", read, report.GetRuns,
			"Runs with their verdicts, newest first. With a filter: the runs that have a result in a matching series, and the counts of those series alone."),
		api.Report(h, "getRun", "/runs/:id", read, report.GetRun, "One run, with its changelog and its latest 200 uploads and events."),
		api.Report(h, "compareRun", "/runs/:id/comparison", read, report.CompareRun,
			"Whether a run moved each frontier, and why. The default base is the curve that the run replaced, or for a candidate the current one. "+
				"With as_of, it is the curve at that date."),
		api.Report(h, "listChanges", "/changes", read, report.GetChanges,
			"The shifts in each series' published history, newest first, with their likely causes. With as_of, they are as the runs up to then left them."),
		api.Report(h, "getChange", "/changes/:id", read, report.GetChange, "One change, with the runs around it."),
		api.Report(h, "compareDates", "/comparison", read, report.CompareDates, "How each frontier moved between two dates."),

		api.Report(h, "listPlans", "/plans", read, report.GetPlans, "Every version of every sweep plan, by name and then newest first."),
		api.Report(h, "getCoverage", "/coverage", read, report.GetCoverage, "The planned and the measured points of each series, with advice."),
		api.SlowReport(h, "backtestAdvice", "/coverage/backtest", read, report.GetBacktest,
			"What the advice would have saved and lost, had it always been taken. "+
				"A trial is the advice after one run, and the next run if that measured a dropped point again."),
		api.Report(h, "getSuggestions", "/suggestions", read, report.GetSuggestions, "The jobs that each series' next run could skip, and those to add."),
		h.NextJobs("suggestJobs", "/suggestions", candidate,
			"The jobs of a sweep plan that are worth running next, within a budget. The body is the plan, and nothing is stored."),
		api.Report(h, "getEffects", "/effects", read, report.GetEffects,
			"What each flag, variable and image did, from pairs of results that differ in it alone. It looks at each series' last 20 runs."),
		api.Report(h, "getRecipes", "/recipes", read, report.GetRecipes,
			"For each model, workload and GPU, the recipe that wins each band of interactivity, with its command."),

		api.Report(h, "getAccuracy", "/accuracy", read, report.GetAccuracy,
			"Each series' accuracy on each task, in its latest published run. Evals have no workload. No filter but as_of changes a flag."),
		h.Evals("Evals, by series, task and date. The CSV can be uploaded again."),
		api.Report(h, "getJobSuccess", "/job-success", read, report.GetJobSuccess, "Job counts added up by hardware and period."),
		api.Report(h, "listJobCounts", "/job-counts", read, report.GetJobCounts,
			"Job counts as they were uploaded, oldest first. The CSV can be uploaded again."),

		api.Report(h, "listUploads", "/uploads", read, report.GetUploads, "Uploads, newest first."),
		api.Report(h, "getCatalog", "/catalog", read, report.GetCatalog, "Display names, aliases, vendors and power."),
		api.Report(h, "listDeprecations", "/deprecations", read, report.GetDeprecations, "The deprecations. One counts from its date, which may be yet to come."),
		api.Report(h, "listPriceBooks", "/price-books", read, report.GetPriceBooks, "The price books, newest first."),
		api.Report(h, "listSLOs", "/slos", read, report.GetSLOs, "The saved SLOs, by name."),
		api.Report(h, "listWebhooks", "/webhooks", admin, report.GetWebhooks, "The webhooks, without their URLs and secrets."),
		api.Report(h, "listEvents", "/events", admin, report.GetEvents, "Who changed what and when, newest first."),
	)
}

func downloads(h *api.Handlers) []api.Route {
	return slices.Concat(
		h.ResultPages("listResults", "/results", "A page of results, by series, then run, then id."),
		h.ResultFile("exportResultsCSV", export.CSV, "All the matching results as CSV, with the fields of a Result as columns."),
		h.ResultFile("exportResultsJSONLines", export.JSONLines, "All the matching results, a Result on each line."),
		h.ResultFile("exportResultsXLSX", export.XLSX, "All the matching results as a workbook. Rows past the 1,048,576 of a sheet go on to further sheets."),
		h.ResultFile("exportResultsParquet", export.Parquet, "All the matching results as Parquet, with typed columns."),
		api.Download[api.IDParams]("getPlanSource", "/plans/:id/source", api.PlanFile, h.Reader.Cached(h.GetPlanSource),
			"The file that a version was uploaded as, byte for byte."),
	)
}

func actions(h *api.Handlers) []api.Route {
	return slices.Concat(
		api.Action("upload", "POST /results", candidate, h.Upload,
			"Upload results. The body is a file in any known format, recognised by its content. It is stored whole or not at all, and sending it "+
				"again changes nothing. A parameter fills what a row lacks, and never overrides what a row states. "+
				"A run that is not a candidate takes the scope publish."),
		api.Action("withdrawUpload", "POST /uploads/:id/withdraw", candidate, h.Withdraw,
			"Take back an upload. The results that no other live upload sent stop counting, and stay on record. Uploading them again brings them back. "+
				"An upload that is not of candidate runs alone takes the scope publish."),

		api.Action("publishRun", "POST /runs/:id/publish", publish, h.PublishRun,
			"Put a candidate on the charts. The run keeps its date, so runs of later dates supersede it, and a warning says where. "+
				"If any series would be narrowed, the reply is a 409 that names it."),
		api.Action("retractRun", "POST /runs/:id/retract", publish, h.RetractRun, "Take a run off the charts, so that the earlier curves return."),
		api.Action("restoreRun", "POST /runs/:id/restore", publish, h.RestoreRun, "Give a retracted run the status that it had."),
		api.Action("acceptChange", "POST /changes/:id/accept", publish, h.AcceptChange, "Say that a change is intended, so that it is no longer open."),
		api.Action("reopenChange", "POST /changes/:id/reopen", publish, h.ReopenChange, "Undo the acceptance of a change."),
		api.Action("setRunMode", "POST /runs/:id/mode", candidate, h.SetRunMode, "Correct a run's mode. A run that is not a candidate takes the scope publish."),

		api.Action("uploadPlan", "POST /plans", publish, h.UploadPlan,
			"Store a version of a sweep plan. Versions may come in any order, and the same file again changes nothing. Another file with the "+
				"same name and date replaces the first. A malformed plan is a 422 whose problems have its line and key."),
		api.Action("deletePlanVersion", "DELETE /plans/:id", admin, h.DeletePlanVersion, "Remove a version, which brings the one before it back into force."),

		api.Action("saveCatalogEntry", "POST /catalog", admin, h.SaveCatalogEntry,
			`Set the display name, vendor or power of a key. A field that is absent or null stays as it is, and "" or 0 clears it.`),
		api.Action("removeCatalogEntry", "DELETE /catalog", admin, h.RemoveCatalogEntry,
			"Remove a key with its aliases. One that has results, evals, job counts or a deprecation is a 409."),
		api.Action("previewAlias", "POST /aliases/preview", admin, h.PreviewAlias, "Say what an alias would move and narrow, and change nothing."),
		api.Action("addAlias", "POST /aliases", admin, h.AddAlias, "Make a name mean a key, in earlier results too."),
		api.Action("removeAlias", "DELETE /aliases", admin, h.RemoveAlias, "Undo an alias, so that the results uploaded under it get that name back."),
		api.Action("deprecate", "POST /deprecations", admin, h.Deprecate,
			"Deprecate a model, a workload, or a model with a workload or precision. It replaces one of the same scope. The date is by default today."),
		api.Action("undeprecate", "DELETE /deprecations", admin, h.Undeprecate, "Remove the deprecation of exactly this scope."),
		api.Action("addPriceBook", "POST /price-books", admin, h.AddPriceBook,
			"Add a price book, in $ per GPU-hour. A book never changes: sending the same one again is fine, and a different one of that name is a 409."),
		api.Action("setDefaultPriceBook", "POST /price-books/default", admin, h.SetDefaultPriceBook, "Pick the book for requests that name none."),
		api.Action("saveSLO", "POST /slos", admin, h.SaveSLO, "Save bounds and a target under a name. It replaces an SLO of the same name."),
		api.Action("removeSLO", "DELETE /slos/:name", admin, h.RemoveSLO, "Remove a saved SLO."),

		api.Action("addWebhook", "POST /webhooks", admin, h.AddWebhook,
			"Add a webhook. The format json posts {type, timestamp, data, link} with the headers and signature of Standard Webhooks."),
		api.Action("removeWebhook", "DELETE /webhooks/:id", admin, h.RemoveWebhook, "Remove a webhook, with its log and whatever it has yet to be sent."),
		api.Action("testWebhook", "POST /webhooks/:id/test", admin, h.TestWebhook, "Send a test message at once. The reply says what came of it."),
		api.Action("listDeliveries", "GET /webhooks/:id/deliveries", admin, h.ListDeliveries, "The latest 1,000 deliveries of a webhook, newest first."),

		api.Action("listMetrics", "GET /metrics", read, h.ListMetrics, "The registry of metrics."),

		api.Action("listTokens", "GET /tokens", admin, h.ListTokens, "The tokens that aren't revoked, without their secrets."),
		api.Action("createToken", "POST /tokens", admin, h.CreateToken, "Make a token."),
		api.Action("revokeToken", "DELETE /tokens/:id", admin, h.RevokeToken, "Revoke a token."),
	)
}

// pageRoutes are the pages, with their images, files and forms.
func pageRoutes(h *pages.Handlers, actions *api.Handlers) []route {
	cached := h.Reader.Cached
	return []route{
		{get, "/", read, cached(h.Chart)},
		{get, "/chart.svg", read, cached(h.ChartImage)},
		{get, "/chart.csv", read, cached(h.ChartCSV)},
		{get, "/results/:id", read, cached(h.Result)},
		{get, "/assets/:name", anyone, h.Asset},

		{get, "/ranking", read, cached(h.Ranking)},
		{get, "/ranking.svg", read, cached(h.RankingImage)},
		{get, "/versus", read, cached(h.Versus)},
		{get, "/versus.svg", read, cached(h.VersusImage)},
		{get, "/matrix", read, cached(h.Matrix)},
		{get, "/history", read, cached(h.History)},
		{get, "/history.svg", read, cached(h.HistoryImage)},
		{get, "/models", read, cached(h.Models)},
		{get, "/models/:key", read, cached(h.Model)},
		{post, "/models/:key/deprecate", admin, h.Deprecate},
		{post, "/models/:key/undeprecate", admin, h.Undeprecate},
		{get, "/prices", read, cached(h.Prices)},
		{post, "/prices", admin, h.AddPriceBook},
		{post, "/prices/default", admin, h.SetDefaultPriceBook},
		{get, "/slos", read, cached(h.SLOs)},
		{post, "/slos", admin, h.SaveSLO},
		{post, "/slos/:name/remove", admin, h.RemoveSLO},
		{get, "/accuracy", read, cached(h.Accuracy)},
		{get, "/recipes", read, cached(h.Recipes)},
		{get, "/effects", read, cached(h.Effects)},
		{get, "/coverage", read, cached(h.Coverage)},
		{get, "/coverage/plans", read, cached(h.Plans)},

		{get, "/runs", read, cached(h.Runs)},
		{get, "/runs.atom", read, cached(h.Feed)},
		{get, "/runs/:id", read, cached(h.Run)},
		{get, "/runs/:id/comparison.svg", read, cached(h.RunComparisonImage)},
		{post, "/runs/:id/publish", publish, pages.RunForm(h, actions.PublishRun)},
		{post, "/runs/:id/retract", publish, pages.RunForm(h, actions.RetractRun)},
		{post, "/runs/:id/restore", publish, pages.RunForm(h, actions.RestoreRun)},
		{post, "/runs/:id/mode", candidate, pages.RunForm(h, actions.SetRunMode)},
		{get, "/changes", read, cached(h.Changes)},
		{get, "/changes.atom", read, cached(h.ChangeFeed)},
		{get, "/changes/:id", read, cached(h.Change)},
		{post, "/changes/accept", publish, h.AcceptChanges},
		{post, "/changes/reopen", publish, h.ReopenChanges},
		{get, "/comparison", read, cached(h.DateComparison)},
		{get, "/comparison.svg", read, cached(h.DateComparisonImage)},

		{get, "/upload", read, cached(h.UploadPage)},
		{get, "/upload/template.csv", read, h.UploadTemplate},
		{post, "/upload", candidate, h.Upload},
		{post, "/uploads/:id/withdraw", candidate, h.Withdraw},
		{get, "/catalog", admin, cached(h.Catalog)},
		{get, "/catalog/entry", admin, cached(h.CatalogEntry)},
		{post, "/catalog/entry", admin, h.EditCatalogEntry},
		{post, "/catalog/entry/remove", admin, h.RemoveCatalogEntry},
		{post, "/catalog/aliases", admin, h.AddAlias},
		{post, "/catalog/aliases/remove", admin, h.RemoveAlias},
		{get, "/webhooks", admin, h.Webhooks},
		{post, "/webhooks", admin, h.AddWebhook},
		{post, "/webhooks/:id/test", admin, h.TestWebhook},
		{post, "/webhooks/:id/remove", admin, h.RemoveWebhook},
		{get, "/tokens", admin, h.Tokens},
		{post, "/tokens", admin, h.CreateToken},
		{post, "/tokens/:id/revoke", admin, h.RevokeToken},
		{get, "/events", admin, cached(h.Events)},

		{get, "/signin", anyone, h.SignInPage},
		{post, "/signin", anyone, h.SignIn},
		{get, "/signin/provider", anyone, h.SignInWithProvider},
		{get, auth.CallbackPath, anyone, h.SignInCallback},
		{post, "/signout", anyone, h.SignOut},
		{get, "/account", read, h.Account},
	}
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
func monitorRoutes(m *transport.Monitor, series echo.HandlerFunc) []route {
	return []route{
		{get, "/healthz", anyone, m.Health},
		{get, "/livez", anyone, m.Liveness},
		{get, "/metrics", read, echo.WrapHandler(m.Metrics)},
		{get, "/metrics/series", read, series},
	}
}
