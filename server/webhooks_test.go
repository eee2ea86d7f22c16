package server_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"paretoboard/internal/webhook"
	"paretoboard/server"
	"paretoboard/server/servertest"
	"paretoboard/store"
	"paretoboard/store/storetest"
)

// receiver is a webhook's receiver on loopback. Its URL has the word "hidden", which no page or log may show.
type receiver struct {
	url    string
	bodies chan string
}

func newReceiver(t *testing.T, status int) receiver {
	r := receiver{bodies: make(chan string, 1000)}
	running := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		r.bodies <- string(body)
		http.Error(w, request.URL.Path, status)
	}))
	t.Cleanup(running.Close)
	r.url = running.URL + "/hidden"
	return r
}

// nightly is a file of a sweep on some GPUs, at some speed.
func nightly(speed float64, hardware ...string) string {
	var file strings.Builder
	file.WriteString("model,workload,hardware,framework,precision,tp,concurrency,total_tok_s_per_gpu,tpot_median_s\n")
	for _, gpu := range hardware {
		for c := 1.0; c <= 32; c *= 2 {
			fmt.Fprintf(&file, "dsr1,1k1k,%s,vllm,fp8,4,%v,%v,%v\n", gpu, c, speed*c/(0.02+0.002*c), (0.01+0.001*c)/speed)
		}
	}
	return file.String()
}

// wantQueued checks a webhook's deliveries, oldest first, each written as "TYPE×EVENTS STATE".
func wantQueued(t *testing.T, s *servertest.Server, id string, want ...string) {
	t.Helper()
	var list struct {
		Deliveries []webhook.Delivery `json:"deliveries"`
	}
	s.Get("/api/v1/webhooks/" + id + "/deliveries").Want(http.StatusOK).Decode(&list)
	var got []string
	for _, d := range list.Deliveries {
		got = append([]string{fmt.Sprintf("%s×%d %s", d.Type, d.Events, d.State)}, got...)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("the deliveries of webhook %s (-want +got):\n%s", id, diff)
	}
}

func daysAgo(n int) string { return time.Now().UTC().AddDate(0, 0, -n).Format(time.DateOnly) }

func TestOnlyNewsIsQueuedAndOnlyOnce(t *testing.T) {
	t.Parallel()
	database := storetest.URL(t)
	s := servertest.StartOn(t, storetest.Open(t, store.Options{URL: database}), server.Config{WebhookAllowPrivate: true})
	to := newReceiver(t, http.StatusOK).url
	s.Post("/api/v1/webhooks", map[string]any{"url": to, "events": []string{"run.published"}, "filter": map[string]any{"hardware": "H200"}}).Want(http.StatusOK)

	s.Upload("run=old&date="+daysAgo(30), nightly(1, "h200"))
	s.Upload("run=imported&notify=false", nightly(1, "h200"))
	s.Upload("run=preview&dry_run=true", nightly(1, "h200"))
	s.Upload("run=pr&status=candidate&date="+daysAgo(20), nightly(1, "h200"))
	s.Upload("model=dsr1&workload=1k1k&hardware=h200&framework=vllm&precision=fp8&tp=4&concurrency=4",
		"run,date,total_tok_s_per_gpu\nfirst,"+daysAgo(90)+",100\nlast,"+daysAgo(1)+",100\n")
	s.Upload("run=tonight", nightly(1, "b200"))
	wantQueued(t, s, "1")

	s.Upload("run=tonight", nightly(1, "h200"))
	s.Upload("run=tonight", nightly(1.01, "h200"))
	s.Post("/api/v1/runs/pr/publish", nil).Want(http.StatusOK)
	wantQueued(t, s, "1", "run.published×1 pending", "run.published×1 pending")

	var backup bytes.Buffer
	restored := storetest.URL(t)
	_, err := store.Backup(t.Context(), database, &backup)
	if err == nil {
		_, err = store.Restore(t.Context(), restored, &backup)
	}
	if err != nil {
		t.Fatal(err)
	}
	wantQueued(t, servertest.StartOn(t, storetest.Open(t, store.Options{URL: restored}), server.Config{}), "1",
		"run.published×1 cancelled", "run.published×1 cancelled")
}

func TestOfSeveralServersOneSendsEachMessageAndNoCacheEnds(t *testing.T) {
	t.Parallel()
	database, config := storetest.URL(t), server.Config{WebhookAllowPrivate: true, Logger: servertest.Logger(t)}
	s, r := servertest.StartOn(t, storetest.Open(t, store.Options{URL: database}), config), newReceiver(t, http.StatusOK)
	s.Post("/api/v1/webhooks", map[string]any{"url": r.url}).Want(http.StatusOK)
	const runs = 20
	for run := range runs {
		s.Upload(fmt.Sprint("run=", run), nightly(1, "b200"))
	}
	revision, _ := s.Store.Revision(t.Context())

	ctx, stop := context.WithCancel(t.Context())
	var workers sync.WaitGroup
	for range 3 {
		other := server.New(storetest.Open(t, store.Options{URL: database}), config)
		workers.Go(func() { other.DeliverWebhooks(ctx) })
	}
	heard := map[string]bool{}
	for range runs {
		heard[<-r.bodies] = true
	}
	stop()
	workers.Wait()
	if after, _ := s.Store.Revision(t.Context()); len(heard) != runs || len(r.bodies) > 0 || after != revision {
		t.Errorf("%d different messages came, and %d more; the revision went from %s to %s", len(heard), len(r.bodies), revision, after)
	}
	wantQueued(t, s, "1", strings.Split(strings.Repeat(",run.published×1 delivered", runs), ",")[1:]...)
}

func TestAnAdminManagesWebhooksAndTheirURLsStaySecret(t *testing.T) {
	t.Parallel()
	var log bytes.Buffer
	s := servertest.Start(t, server.Config{WebhookAllowPrivate: true, Logger: slog.New(slog.NewTextHandler(&log, nil))})
	browser, failing := s.SignIn(servertest.AdminToken), newReceiver(t, http.StatusInternalServerError)
	form := url.Values{"url": {failing.url}, "name": {"Ours"}, "events": {"run.published"}, "filter": {"gpu=b200"}}
	refused := browser.Submit("/webhooks", form).Want(http.StatusBadRequest, "is not one of model", `value="Ours"`)
	form.Set("filter", "hardware=b2o0")
	secret := browser.Submit("/webhooks", form).Want(http.StatusOK, "matches 0 series").HTML().Find(".code pre").Text()
	if !strings.HasPrefix(secret, "whsec_") {
		t.Errorf("the secret is %q", secret)
	}

	tested := s.Post("/api/v1/webhooks/1/test", nil).Want(http.StatusOK, `"state":"failed"`, `"status":500`)
	if body := <-failing.bodies; !strings.Contains(body, `"type":"webhook.test"`) {
		t.Errorf("the test sent %s", body)
	}
	page := browser.Get("/webhooks").Want(http.StatusOK, "the receiver answered 500")
	for _, shown := range [][]byte{refused.Body, tested.Body, page.Body, s.Get("/api/v1/webhooks").Body, s.Get("/api/v1/events").Body, log.Bytes()} {
		if bytes.Contains(shown, []byte("/hidden")) || bytes.Contains(shown, []byte(secret)) {
			t.Errorf("a secret is in %s", shown)
		}
	}

	s.Do(http.MethodDelete, "/api/v1/webhooks/1", nil).Want(http.StatusNoContent)
	s.Get("/api/v1/webhooks/1/deliveries").Want(http.StatusNotFound)
	servertest.StartOn(t, s.Store, server.Config{}).Post("/api/v1/webhooks", map[string]any{"url": failing.url}).
		Want(http.StatusBadRequest, "--webhook-allow-private")
}

func TestChangesAreToldOfAndARunIsOneSlackMessage(t *testing.T) {
	t.Parallel()
	s, to := servertest.Start(t, server.Config{WebhookAllowPrivate: true}), newReceiver(t, http.StatusOK).url
	night := func(n int, speed float64) {
		for _, gpu := range []string{"b200", "h200", "h100"} { // a job at a time
			s.Upload(fmt.Sprintf("run=%d&date=%s", n, daysAgo(6-n)), nightly(speed, gpu))
		}
	}
	night(1, 1)
	night(2, 1)
	s.Post("/api/v1/webhooks", map[string]any{"url": to, "format": "slack"}).Want(http.StatusOK)
	s.Post("/api/v1/webhooks", map[string]any{
		"url": to, "events": []string{"change.suspected", "change.confirmed", "change.recovered"}, "filter": "hardware=b200",
	}).Want(http.StatusOK)
	night(3, 0.9)
	night(4, 0.9)
	night(5, 1)
	s.Post("/api/v1/aliases", map[string]any{"kind": "hardware", "alias": "h100", "key": "other"}).Want(http.StatusOK)
	wantQueued(t, s, "1", "change.suspected×4 pending", "change.confirmed×4 pending", "change.recovered×4 pending")
	wantQueued(t, s, "2", "change.suspected×1 pending", "change.confirmed×1 pending", "change.recovered×1 pending")
}

func TestSeriesMetrics(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, server.Config{SeriesMetrics: true})
	for n, speed := range []float64{1, 1, 0.5} {
		s.Upload(fmt.Sprintf("run=%d&variant=a%%22b&date=%s", n, daysAgo(4-n)), nightly(speed, "b200"))
	}
	const series = `model="dsr1",precision="fp8",spec="none",variant="a\"b",workload="1k1k"} `
	// At 1 token/s, the point of concurrency 32 stands: 0.5 × 32 / 0.084 tokens/s, at $3.60 an hour.
	s.Get("/metrics/series?interactivity=1&price.b200=3.6").Want(http.StatusOK,
		`interactivity="1",`+series+"190.476", `price_book="override",spec="none",variant="a\"b",workload="1k1k"} 5.25`,
		`kind="slower",`+series+"1\n", `kind="faster",`+series+"0\n", `age_days{disagg="false",framework="vllm",hardware="b200",`+series+"2\n")
	if unreachable := s.Get("/metrics/series?interactivity=900").Want(http.StatusOK, "age_days"); bytes.Contains(unreachable.Body, []byte("tok_s")) {
		t.Errorf("an unreachable target has a number:\n%s", unreachable.Body)
	}
	s.Get("/metrics/series?gpu=b200").Want(http.StatusBadRequest, "gpu")
	servertest.StartOn(t, s.Store, server.Config{}).Get("/metrics/series").Want(http.StatusNotFound, "--series-metrics")
}
