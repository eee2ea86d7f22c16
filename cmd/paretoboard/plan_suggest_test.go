package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"testing"

	"paretoboard/server"
)

func TestPlanSuggestRunsASweepInRounds(t *testing.T) {
	s := serveForCommands(t, server.Config{})
	writeFile(t, "master.yaml", planRecipe("r", "b200", "{tp: 2, conc-list: [4, 16, 64]}\n    - {tp: 4, conc-list: [4, 16, 64]}"))
	// TP4 is slower than TP2 on twice the GPUs, and each job takes half an hour.
	round := func(flags string, notes ...string) (names []string) {
		t.Helper()
		var jobs []struct{ TP, Concurrency int }
		if err := json.Unmarshal([]byte(command(t, "plan suggest master.yaml "+flags).want(0, notes...).stdout), &jobs); err != nil {
			t.Fatal(err)
		}
		for _, job := range jobs {
			names = append(names, fmt.Sprint(job.TP, "@", job.Concurrency))
			speed := map[int]int{4: 150, 16: 110, 64: 60}[job.Concurrency] - 5*(job.TP-2)
			if flags == "--run 1" {
				s.Upload("run=1&status=candidate&model=Heron-FP8&workload=8k1k&hardware=b200&framework=trtllm&precision=fp8",
					fmt.Sprintf("tp,concurrency,interactivity_median,total_tok_s_per_gpu,duration_s\n%d,%d,%d,%d,1800\n",
						job.TP, job.Concurrency, speed, 8*speed*job.Concurrency/job.TP))
			}
		}
		return names
	}
	expect := func(got []string, want ...string) {
		t.Helper()
		if !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
	expect(round("--run 1", "Ask again"), "2@4", "2@64", "4@4", "4@64")
	expect(round("--run 1", "4 done"), "2@16")
	expect(round("--run 1", "No further job is worth running"))
	s.Post("/api/v1/runs/1/publish", "").Want(http.StatusOK)
	s.Get("/api/v1/runs/1").Want(http.StatusOK, `"gpu_hours":7,"gpu_hours_estimated":false`)

	expect(round("--run 2 --budget-gpu-hours 2.5", "1 over the budget", "Expect the frontier to move by"), "2@4", "2@64")
	expect(round("--budget-gpu-hours 0.1", "No further job fits the budget"))
	expect(round("--hardware h100", "No job is planned"))
	command(t, "plan suggest master.yaml --budget-gpu-hours 0").want(exitUsage, "above 0")

	writeFile(t, "new.yaml", planRecipe("r", "b200", "{tp: 2, conc-list: [4, 16, 64]}"))
	command(t, "plan diff master.yaml new.yaml").want(0, " → 3.0 GPU-hours", "leave out the start of servers")
	command(t, "plan diff master.yaml new.yaml --token wrong").want(0, "3 dropped)\n", "GPU-hours are left out")
}
