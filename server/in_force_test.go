package server_test

import (
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"paretoboard/server"
	"paretoboard/server/servertest"
)

func TestPlansAndDeprecationsCountFromTheirDates(t *testing.T) {
	t.Parallel()
	var daysLater atomic.Int64
	s := servertest.Start(t, server.Config{Now: func() time.Time { return time.Date(2026, 6, 15+int(daysLater.Load()), 12, 0, 0, 0, time.UTC) }})
	s.Upload("run=1&date=2026-05-01", heronResults("2,4,60,700,false"))
	wantDeprecated := func(query, want string) {
		t.Helper()
		for _, route := range []string{"results", "ranking", "models"} {
			if got := s.Get("/api/v1/" + route + ".csv?" + query).Want(http.StatusOK).CSV()[0]["deprecated_on"]; got != want {
				t.Errorf("%s?%s: deprecated on %q, want %q", route, query, got, want)
			}
		}
		if marked := s.Get("/?"+query).HTML().Find(".deprecation").Length() > 0; marked != (want != "") {
			t.Errorf("the chart of %q has a deprecation: %v", query, marked)
		}
	}

	s.Post("/api/v1/plans?name=master&date=2026-04-01", heronPlan("{tp: 2, conc-list: [4]}")).Want(http.StatusOK)
	s.Post("/api/v1/plans?name=master&date=2026-07-01", heronPlan("{tp: 2, conc-list: [8]}")).Want(http.StatusOK)
	s.Post("/api/v1/plans?name=master&date=2026-08-01&archived=true", heronPlan("{tp: 2, conc-list: [8]}")).Want(http.StatusOK)
	wantCoverage(t, s, "", "TP2 4 frontier")
	wantCoverage(t, s, "as_of=2026-07-01", "TP2 4 unplanned", "TP2 8 missing")
	wantTexts(t, s.Get("/coverage/plans").HTML(), ".plans .badge", "upcoming", "upcoming", "current")
	if plans := s.Get("/api/v1/plans").Want(http.StatusOK).Body; strings.Count(string(plans), `"upcoming":true`) != 2 {
		t.Errorf("the plans are %s, want two upcoming", plans)
	}
	wantDeprecated("", "")
	wantDeprecated("as_of=2026-08-01", "2026-08-01")

	// A plan that is yet to come doesn't end today's deprecation either.
	s.Post("/api/v1/plans?name=master&date=2027-01-01", heronPlan("{tp: 2, conc-list: [4]}")).Want(http.StatusOK)
	wantDeprecated("as_of=2026-12-31", "2026-08-01")
	wantDeprecated("as_of=2027-01-01", "")

	s.Post("/api/v1/deprecations", `{"model": "heron", "date": "2026-06-16"}`).Want(http.StatusOK)
	wantDeprecated("", "")
	s.Get("/api/v1/deprecations").Want(http.StatusOK, "2026-06-16")
	s.Get("/models/heron").Want(http.StatusOK, "The model is current", "will be deprecated on 2026-06-16")
	for _, warning := range s.Upload("run=1", heronResults("2,4,60,700,false")).Warnings {
		if strings.Contains(warning.Message, "deprecated") {
			t.Errorf("an upload is warned a day early: %s", warning.Message)
		}
	}
	daysLater.Store(1)
	wantDeprecated("", "2026-06-16")
	wantDeprecated("as_of=2026-06-15", "")
}

func TestAModelThatNeverHadAPlanIsNotUnplanned(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, server.Config{})
	s.Upload("run=1&date=2026-05-01", strings.ReplaceAll(heronResults("2,4,60,700,false"), "heron,", "egret,"))
	s.Post("/api/v1/plans?name=master&date=2026-04-01", heronPlan("{tp: 2, conc-list: [4]}")).Want(http.StatusOK)
	wantCoverage(t, s, "model=egret", "TP2 4 frontier")
}
