package server_test

import (
	"net/http"
	"strings"
	"testing"

	"paretoboard/server"
	"paretoboard/server/servertest"
)

func TestCoveragePages(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, server.Config{})
	s.Get("/coverage").Want(http.StatusOK, "No sweep plan is in force")
	s.Get("/coverage/plans").Want(http.StatusOK, "There is no plan yet")

	s.Upload("run=1&date=2026-05-01", heronResults("2,4,60,700,false", "2,8,50,1000,false", "4,8,50,800,false"))
	s.Upload("run=2&date=2026-06-01", heronResults("2,4,60,700,false", "2,8,50,1000,false", "4,8,50,750,false", "4,16,,,true"))
	source := heronPlan("{tp: 2, conc-list: [4, 8]}", "{tp: 4, conc-list: [4, 8, 16]}") +
		strings.NewReplacer("heron-fp8", "<b>ibis", "Heron", "Ibis").Replace(heronPlan("{tp: 1, conc-list: [1]}"))
	s.Post("/api/v1/plans?name=<i>main&date=2026-04-01", "{}").Want(http.StatusOK)
	s.Post("/api/v1/plans?name=<i>main&date=2026-05-01", source).Want(http.StatusOK)

	overview := s.Get("/coverage").Want(http.StatusOK, "3 of 6 planned points measured").HTML()
	wantTexts(t, overview, "tbody th", "heron", "ibis")
	wantTexts(t, overview, "tbody tr:first-child .num", "1", "5", "2", "1", "0", "1", "1", "≈0.68")

	page := s.Get("/coverage?model=heron").Want(http.StatusOK).HTML()
	wantTexts(t, page, ".coverage-grid .missing", "4: Missing")
	wantTexts(t, page, ".coverage-grid a.failed", "16: Failed, ≈0.23 GPU-hours")
	wantTexts(t, page, ".coverage-grid a.drop", "8: Dominated, 750 tok/s per GPU at 50.0 tok/s per user, 25.0% below the frontier, ≈0.23 GPU-hours, could be dropped")
	wantTexts(t, page, ".coverage-advice strong", "Drop TP4 at 8.")
	// Predictions wait for the ends of every layout.
	s.Upload("run=3&date=2026-06-02&mode=append", heronResults("4,4,70,400,false"))
	page = s.Get("/coverage?model=heron").Want(http.StatusOK).HTML()
	wantTexts(t, page, ".coverage-advice strong", "Drop TP4 at 8.", "Try TP2 at 16.")
	wantTexts(t, page, ".coverage-advice pre", "- { tp: 4, conc-list: [4, 16] } # drops 8 - { tp: 2, conc-start: 4, conc-end: 16 } # adds 16")

	wantTexts(t, s.Get("/coverage?model=ibis").Want(http.StatusOK).HTML(), ".coverage-unmeasured code", "<b>ibis-b200-vllm")
	s.Get("/coverage?model=stork").Want(http.StatusNotFound, "Nothing that matches")

	plans := s.Get("/coverage/plans").Want(http.StatusOK).HTML()
	wantTexts(t, plans, "tbody th", "<i>main", "<i>main")
	wantTexts(t, plans, "tbody td:nth-child(3)", "current", "replaced")
}
