package main

import (
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"paretoboard/internal/prerequisite"
	"paretoboard/server"
	"paretoboard/server/servertest"
)

// The values have at most 15 digits, which is all that a spreadsheet keeps.
const awkwardSweep = `model,workload,hardware,framework,precision,variant,tp,concurrency,total_tok_s_per_gpu,tpot_median_s,image,run,date,commit
dsr1,1k1k,h200,vllm,fp8,=1+1,8,4,100.123456789012,0.0000125,"a:1 <é> & ""b""",007,2026-03-01T23:59:58Z,12e34
dsr1,1k1k,h200,vllm,fp8,=1+1,8,16,200,0.02,"a:1 <é> & ""b""",007,2026-03-01T23:59:58Z,12e34
`

func TestLibreOfficeOpensOurWorkbookAndWeReadItsOwn(t *testing.T) {
	t.Parallel()
	soffice, dir := prerequisite.Program(t, "soffice"), t.TempDir()
	first, second := servertest.Start(t, server.Config{}), servertest.Start(t, server.Config{})
	first.Upload("", awkwardSweep)
	ours := filepath.Join(dir, "results.xlsx")
	writeFile(t, ours, string(first.Get("/api/v1/results.xlsx?scope=all").Want(http.StatusOK).Body))

	output, err := exec.CommandContext(t.Context(), soffice, "--headless", "-env:UserInstallation=file://"+filepath.ToSlash(dir)+"/profile",
		"--convert-to", "xlsx:Calc MS Excel 2007 XML", "--outdir", filepath.Join(dir, "saved"), ours).CombinedOutput()
	if err != nil {
		t.Fatalf("soffice: %v: %s", err, output)
	}
	saved, err := os.ReadFile(filepath.Join(dir, "saved", "results.xlsx"))
	if err != nil {
		t.Fatalf("LibreOffice saved nothing: %v: %s", err, output)
	}

	second.Upload("", saved)
	const all = "/api/v1/results.csv?scope=all"
	if diff := cmp.Diff(first.Get(all).CSV(), second.Get(all).CSV()); diff != "" {
		t.Errorf("the results changed on their way through LibreOffice (-ours +saved):\n%s", diff)
	}
}
