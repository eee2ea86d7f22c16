package main

import (
	"strings"
	"testing"

	"paretoboard/server"
)

func TestChangesFailAJobUntilTheyAreAccepted(t *testing.T) {
	serveForCommands(t, server.Config{})
	uploadShard(t, 4, 1, "--run 1 --date 2026-04-01 --hardware h200")
	command(t, "changes --fail-on slower").want(0, "No change matches")
	uploadShard(t, 4, 0.8, "--run 2 --date 2026-04-02 --hardware h200")
	command(t, "changes --fail-on slower").want(exitVerdict, "Suspected: dsr1 8k1k h200 vllm fp8")
	command(t, "changes --fail-on slower,confirmed").want(0, "suspected")
	uploadShard(t, 4, 0.8, "--run 3 --date 2026-04-03 --hardware h200")
	command(t, "changes --fail-on confirmed").want(exitVerdict, "Confirmed by run 3")
	command(t, "changes --fail-on latency,stale").want(0)
	command(t, "changes --fail-on slow").want(exitUsage, "slower")

	id := strings.Fields(strings.Split(command(t, "changes").want(0).stdout, "\n")[1])[0]
	command(t, "changes accept "+id+" --reason intended").want(0, "Accepted")
	command(t, "changes --state all --fail-on slower").want(0, "accepted")
	command(t, "changes reopen "+id).want(0, "Confirmed")
	command(t, "changes reopen nope").want(exitNotFound, "no change")
}
