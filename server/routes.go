package server

import (
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"paretoboard/internal/export"
	"paretoboard/internal/model"
)

// api is the path of the API, and inferenceXAPI that of InferenceX's read routes, for scripts that were written for it.
const (
	api           = "/api/v1"
	inferenceXAPI = "/inferencex" + api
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

	read, candidate, publish, admin = model.ScopeRead, model.ScopeCandidate, model.ScopePublish, model.ScopeAdmin
)

// routes lists everything that the server answers.
func (s *Server) routes() []route {
	return slices.Concat(s.pageRoutes(), s.apiRoutes(), s.inferenceXRoutes(), s.monitorRoutes())
}

// pageRoutes are the pages, with their images, files and forms.
func (s *Server) pageRoutes() []route {
	return []route{
		{get, "/", read, s.cached(s.getChartPage)},
		{get, "/chart.svg", read, s.cached(s.getChartImage)},
		{get, "/chart.csv", read, s.cached(s.getChartCSV)},
		{get, "/results/:id", read, s.cached(s.getResultPage)},
		{get, "/assets/:name", anyone, s.getAsset},

		{get, "/ranking", read, s.cached(s.getRankingPage)},
		{get, "/ranking.svg", read, s.cached(s.getRankingImage)},
		{get, "/history", read, s.cached(s.getHistoryPage)},
		{get, "/history.svg", read, s.cached(s.getHistoryImage)},
		{get, "/models", read, s.cached(s.getModelsPage)},
		{get, "/models/:key", read, s.cached(s.getModelPage)},
		{post, "/models/:key/deprecate", admin, s.postDeprecationForm},
		{post, "/models/:key/undeprecate", admin, s.postUndeprecationForm},
		{get, "/prices", read, s.cached(s.getPricesPage)},
		{post, "/prices", admin, s.postPricesForm},
		{get, "/accuracy", read, s.cached(s.getAccuracyPage)},
		{get, "/coverage", read, s.cached(s.getCoveragePage)},
		{get, "/coverage/plans", read, s.cached(s.getPlansPage)},

		{get, "/runs", read, s.cached(s.getRunsPage)},
		{get, "/runs.atom", read, s.cached(s.getFeed)},
		{get, "/runs/:id", read, s.cached(s.getRunPage)},
		{get, "/runs/:id/comparison.svg", read, s.cached(s.comparisonAsImage(s.compareRun))},
		{post, "/runs/:id/publish", publish, s.runForm(s.publishByForm)},
		{post, "/runs/:id/retract", publish, s.runForm(s.retractByForm)},
		{post, "/runs/:id/restore", publish, s.runForm(s.restoreByForm)},
		{post, "/runs/:id/mode", candidate, s.runForm(s.setModeByForm)},
		{get, "/comparison", read, s.cached(s.getDatesPage)},
		{get, "/comparison.svg", read, s.cached(s.comparisonAsImage(s.compareDates))},

		{get, "/upload", read, s.cached(s.getUploadPage)},
		{post, "/upload", candidate, s.postUploadForm},
		{post, "/uploads/:id/withdraw", candidate, s.postWithdrawalForm},
		{get, "/catalog", admin, s.cached(s.getCatalogPage)},
		{post, "/catalog/aliases", admin, s.postAliasForm},
		{post, "/catalog/aliases/remove", admin, s.postAliasRemovalForm},
		{get, "/events", admin, s.cached(s.getEventsPage)},

		{get, "/signin", anyone, s.getSignIn},
		{post, "/signin", anyone, s.postSignIn},
		{post, "/signout", anyone, s.postSignOut},
		{get, "/account", read, s.getAccount},
	}
}

// apiRoutes are those that the OpenAPI document describes.
func (s *Server) apiRoutes() []route {
	return []route{
		{get, api + "/openapi.json", read, s.getOpenAPI},
		{get, api + "/metrics", read, s.getRegistry},

		{post, api + "/results", candidate, s.postResults},
		{get, api + "/results", read, s.getResults},
		{get, api + "/results.csv", read, s.exportResults(export.CSV)},
		{get, api + "/results.jsonl", read, s.exportResults(export.JSONLines)},
		{get, api + "/results.xlsx", read, s.exportResults(export.XLSX)},
		{get, api + "/results.parquet", read, s.exportResults(export.Parquet)},
		{get, api + "/uploads", read, s.cached(s.getUploads)},
		{post, api + "/uploads/:id/withdraw", candidate, s.postWithdrawal},

		{get, api + "/frontiers", read, s.cached(s.getFrontiers)},
		{get, api + "/ranking", read, s.cached(answerAsJSON(s.ranking))},
		{get, api + "/ranking.csv", read, s.cached(answerAsCSV(s, "ranking", s.ranking))},
		{get, api + "/history", read, s.cached(answerAsJSON(s.history))},
		{get, api + "/history.csv", read, s.cached(answerAsCSV(s, "history", s.history))},
		{get, api + "/models", read, s.cached(answerAsJSON(s.overview))},
		{get, api + "/models.csv", read, s.cached(answerAsCSV(s, "models", s.overview))},

		{get, api + "/runs", read, s.cached(s.getRuns)},
		{get, api + "/runs/:id", read, s.cached(s.getRun)},
		{get, api + "/runs/:id/comparison", read, s.cached(comparisonAsJSON(s.compareRun))},
		{get, api + "/runs/:id/comparison.md", read, s.cached(comparisonAsMarkdown(s.compareRun))},
		{post, api + "/runs/:id/publish", publish, s.postPublication},
		{post, api + "/runs/:id/retract", publish, s.postRetraction},
		{post, api + "/runs/:id/restore", publish, s.postRestoration},
		{post, api + "/runs/:id/mode", candidate, s.postMode},
		{get, api + "/comparison", read, s.cached(comparisonAsJSON(s.compareDates))},
		{get, api + "/comparison.md", read, s.cached(comparisonAsMarkdown(s.compareDates))},

		{get, api + "/plans", read, s.cached(s.getPlans)},
		{post, api + "/plans", publish, s.postPlan},
		{get, api + "/plans/:id/source", read, s.cached(s.getPlanSource)},
		{del, api + "/plans/:id", admin, s.deletePlan},
		{get, api + "/coverage", read, s.cached(s.getCoverage)},
		{get, api + "/coverage.csv", read, s.cached(s.getCoverageCSV)},
		{get, api + "/coverage/backtest", read, s.getBacktest},

		{get, api + "/accuracy", read, s.cached(answerAsJSON(s.accuracy))},
		{get, api + "/accuracy.csv", read, s.cached(answerAsCSV(s, "accuracy", s.accuracy))},
		{get, api + "/evals", read, s.cached(answerAsJSON(s.evals))},
		{get, api + "/evals.csv", read, s.cached(answerAsCSV(s, "evals", s.evals))},
		{get, api + "/job-success", read, s.cached(answerAsJSON(s.jobSuccess))},
		{get, api + "/job-success.csv", read, s.cached(answerAsCSV(s, "job-success", s.jobSuccess))},
		{get, api + "/job-counts", read, s.cached(answerAsJSON(s.jobCounts))},
		{get, api + "/job-counts.csv", read, s.cached(answerAsCSV(s, "job-counts", s.jobCounts))},

		{get, api + "/catalog", read, s.cached(s.getCatalog)},
		{post, api + "/catalog", admin, s.postCatalogEntry},
		{post, api + "/aliases", admin, s.postAlias},
		{del, api + "/aliases", admin, s.deleteAlias},
		{get, api + "/deprecations", read, s.cached(s.getDeprecations)},
		{post, api + "/deprecations", admin, s.postDeprecation},
		{del, api + "/deprecations", admin, s.deleteDeprecation},
		{get, api + "/price-books", read, s.cached(s.getPriceBooks)},
		{post, api + "/price-books", admin, s.postPriceBook},

		{get, api + "/tokens", admin, s.getTokens},
		{post, api + "/tokens", admin, s.postToken},
		{del, api + "/tokens/:id", admin, s.deleteToken},
		{get, api + "/events", admin, s.cached(s.getEvents)},
	}
}

// inferenceXRoutes give the data in the shapes of InferenceX's API.
func (s *Server) inferenceXRoutes() []route {
	return []route{
		{get, inferenceXAPI + "/benchmarks", read, s.streamRows(s.gates.exports, s.inferenceXBenchmarks)},
		{get, inferenceXAPI + "/benchmarks/history", read, s.streamRows(s.gates.fullExports, s.inferenceXHistory)},
		{get, inferenceXAPI + "/availability", read, s.streamRows(s.gates.exports, s.inferenceXAvailability)},
		{get, inferenceXAPI + "/evaluations", read, s.streamRows(s.gates.exports, s.inferenceXEvaluations)},
		{get, inferenceXAPI + "/reliability", read, s.streamRows(s.gates.exports, s.inferenceXReliability)},
		{get, inferenceXAPI + "/workflow-info", read, s.cached(s.getInferenceXWorkflows)},
	}
}

// monitorRoutes are for load balancers and Prometheus.
func (s *Server) monitorRoutes() []route {
	return []route{
		{get, "/healthz", anyone, s.getHealth},
		{get, "/livez", anyone, s.getLiveness},
		{get, "/metrics", read, echo.WrapHandler(s.meters.handler)},
	}
}
