package main

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"paretoboard/internal/model"
	"paretoboard/server"
)

func TestATokensLife(t *testing.T) {
	s := serveForCommands(t, server.Config{})
	secret := strings.TrimSpace(command(t, "token create ci --scope publish").want(0, "only this once").stdout)
	commandWithInput(t, twoPoints, "upload - --token", secret).want(0)
	if listing := command(t, "token list").want(0, "ci    publish").stdout; strings.Contains(listing, secret) {
		t.Errorf("the list has the secret:\n%s", listing)
	}

	cutFirstReply(t, s)
	command(t, "token create ci --scope read").want(exitUnavailable, "may have gone through")
	command(t, "token revoke ci").want(exitConflict, "2 tokens have that name")
	command(t, "token revoke 2").want(0)
	command(t, "token revoke ci").want(0, "Revoked token 1")
	commandWithInput(t, twoPoints, "upload - --token", secret).want(exitBadToken)
}

func TestATokenWithAnExpiry(t *testing.T) {
	serveForCommands(t, server.Config{})
	command(t, "token create a --scope admin --expires 2999-01-31").want(0)
	command(t, "token create b --scope read --expires 90d").want(0)
	command(t, "token create c --scope read --expires 90").want(exitBadData, "is not a date")
	rows := strings.Split(command(t, "token list").want(0, "2999-01-31 23:59:59").stdout, "\n")
	cells := strings.Fields(rows[2])
	if days := model.Day(cells[5]).Start().Sub(model.Day(cells[3]).Start()).Hours() / 24; days != 90 && days != 89 { // 89 across midnight
		t.Errorf("90d gave %q", rows[2])
	}
	command(t, "token revoke a").want(0, "last admin token", "Revoked token 1")
}

func TestDeprecateAndUndo(t *testing.T) {
	s := serveForCommands(t, server.Config{})
	s.Upload("run=1", twoPoints)
	// These are for uploads, and neither narrow nor date a deprecation.
	setVariables(t, "PARETOBOARD_WORKLOAD=8k1k PARETOBOARD_PRECISION=fp4 PARETOBOARD_DATE=2020-01-01")

	got := command(t, "deprecate DeepSeek-R1 --date 2026-06-20 --successor dsv4 --reason", "Superseded by V4").want(0, "Deprecated dsr1 as of 2026-06-20")
	if !strings.Contains(got.stderr, `no published results of "dsv4"`) || strings.Contains(got.stderr, "dsr1") {
		t.Errorf("want a remark on the successor alone: %s", got.stderr)
	}
	command(t, "deprecate --workload 1k8k --reason Unused").want(0, "1k8k of every model")
	command(t, "deprecate --reason Everything").want(exitUsage, "name a model")
	command(t, "deprecate list").want(0, "2026-06-20  dsv4       Superseded by V4")
	wantRows(t, stored(s, "deprecated_on"), "2026-06-20", "2026-06-20")

	command(t, "deprecate undo dsr1 --workload 1k1k").want(exitNotFound)
	command(t, "deprecate undo dsr1").want(0)
	wantRows(t, stored(s, "deprecated_on"), "", "")
}

func TestAnAliasMendsATypo(t *testing.T) {
	s := serveForCommands(t, server.Config{})
	s.Upload("run=1", strings.ReplaceAll(twoPoints, "vllm", "vlm"))
	command(t, "alias add framework vlm vllm --dry-run").want(0, "moves 2 results of 1 series from vlm to vllm", "2 and 0 become 2")
	wantRows(t, stored(s, "framework"), "vlm", "vlm")
	command(t, "alias add framework VLM vLLM").want(0, `"vlm" now means "vllm"`)
	command(t, "alias list").want(0, "vlm")
	wantRows(t, stored(s, "framework"), "vllm", "vllm")
	command(t, "alias remove framework vlm").want(0)
	wantRows(t, stored(s, "framework"), "vlm", "vlm")
}

func TestWebhookCommands(t *testing.T) {
	serveForCommands(t, server.Config{WebhookAllowPrivate: true})
	receiver := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	defer receiver.Close()
	command(t, "webhook add --events run.published --hardware b200 --kind slower", receiver.URL).want(0, "whsec_")
	command(t, "webhook list").want(0, "run.published", "hardware=b200&kind=slower")
	command(t, "webhook test 1").want(0, "was delivered")
	command(t, "webhook deliveries 1").want(0, "webhook.test", "delivered")
	command(t, "webhook remove 1").want(0, "Removed")
	command(t, "webhook test 1").want(exitNotFound, "no webhook 1")
}
