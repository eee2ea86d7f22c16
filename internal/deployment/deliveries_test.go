//go:build linux

package deployment

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
)

// news publishes small runs of today, and receives the webhook that tells of them.
type news struct {
	*server

	mu       sync.Mutex
	requests int
	// ids holds the webhook-ids under which each run came, with true for those that were answered with success.
	ids map[string]map[string]bool
}

func startNews(t *testing.T, s *server) *news {
	n := &news{server: s, ids: map[string]map[string]bool{}}
	receiver := httptest.NewServer(n)
	t.Cleanup(receiver.Close)
	s.ok(s.do(http.MethodPost, "/api/v1/webhooks", fmt.Sprintf(`{"url": %q, "events": ["run.published"], "filter": "model=news"}`, receiver.URL)))
	return n
}

func (n *news) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var event struct{ Data struct{ ID string } }
	if json.NewDecoder(r.Body).Decode(&event) != nil {
		return // the server was killed while it sent
	}
	time.Sleep(10 * time.Millisecond) // so that faults meet attempts under way
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.ids[event.Data.ID] == nil {
		n.ids[event.Data.ID] = map[string]bool{}
	}
	ids, id := n.ids[event.Data.ID], r.Header.Get("webhook-id")
	n.requests++
	fails := n.requests%20 == 1
	if ids[id] = ids[id] || !fails; fails {
		w.WriteHeader(http.StatusInternalServerError)
	}
}

func (n *news) publish(stop *atomic.Bool) {
	for run := 0; !stop.Load(); run++ {
		n.upload(fmt.Sprintf("run,model,workload,hardware,framework,precision,tp,concurrency,total_tok_s_per_gpu\nnews-%d,news,1k1k,b200,vllm,fp8,4,4,100", run))
		time.Sleep(100 * time.Millisecond)
	}
}

// check waits for the queue to empty. Each stored run must then have been received under one id, and no other run at all.
func (n *news) check(t *testing.T, db *database) {
	conn := db.connect(t)
	eventually(t, "every message is delivered", func() bool {
		// This spares the test the waits of the backoff, and of the attempts that a fault cut short.
		pending, err := conn.Exec(t.Context(), `UPDATE webhook_deliveries SET next_attempt_at = now() WHERE state = 'pending'`)
		must(t, err)
		return pending.RowsAffected() == 0
	})
	rows, _ := conn.Query(t.Context(), `SELECT name FROM runs WHERE name LIKE 'news-%'`)
	stored, err := pgx.CollectRows(rows, pgx.RowTo[string])
	must(t, err)

	n.mu.Lock()
	defer n.mu.Unlock()
	for _, run := range stored {
		received := false
		for _, succeeded := range n.ids[run] {
			received = succeeded
		}
		if len(n.ids[run]) != 1 || !received {
			t.Errorf("the run %s came as %v", run, n.ids[run])
		}
	}
	if len(n.ids) != len(stored) || n.requests <= len(stored) {
		t.Errorf("%d runs are stored, and %d were heard of in %d requests", len(stored), len(n.ids), n.requests)
	}
	t.Logf("%d published runs were each received under one id, in %d requests", len(stored), n.requests)
}
