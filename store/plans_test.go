package store_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"paretoboard/internal/model"
	"paretoboard/internal/plan"
	"paretoboard/store"
	"paretoboard/store/storetest"
)

// planOf makes a version with a recipe for each "model workload".
func planOf(name string, day model.Day, archived bool, scopes ...string) plan.Upload {
	var recipes []string
	for _, scope := range scopes {
		name, workload, _ := strings.Cut(scope, " ")
		isl, osl, _ := model.Lengths(workload)
		recipes = append(recipes, fmt.Sprintf(`%s-%s: {model: %[1]s, runner: b200, framework: vllm, precision: fp8,
			seq-len-configs: [{isl: %[3]d, osl: %d, search-space: [{tp: 2, conc-list: [4]}]}]}`, name, workload, isl, osl))
	}
	source := strings.ReplaceAll("{"+strings.Join(recipes, ", ")+"}", "\t", " ")
	return plan.Upload{Name: name, Date: day.Start(), Archived: archived, File: plan.File{Source: []byte(source)}}
}

func savePlan(t *testing.T, s *store.Store, upload plan.Upload) plan.Receipt {
	t.Helper()
	receipt, err := s.SavePlan(t.Context(), storetest.Admin, upload)
	if err != nil {
		t.Fatal(err)
	}
	return receipt
}

func wantArchived(t *testing.T, s *store.Store, want ...string) {
	t.Helper()
	var got []string
	err := s.Read(t.Context(), func(snapshot *store.Snapshot) error {
		for _, d := range snapshot.Deprecations {
			got = append(got, fmt.Sprintf("%s/%s %s", d.Model, d.Workload, d.Date))
		}
		return nil
	})
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Errorf("deprecations: %v\n%s", err, diff)
	}
}

func TestPlansDeprecateInAnyOrder(t *testing.T) {
	t.Parallel()
	versions := []plan.Upload{
		planOf("main", "2026-04-01", false, "heron 8k1k", "ibis 8k1k", "ibis 1k8k", "stork 8k1k", "crane 8k1k"),
		planOf("main", "2026-06-01", false, "ibis 8k1k", "stork 8k1k", "crane 8k1k"),
		planOf("main", "2026-06-01", true, "heron 8k1k", "ibis 1k8k"),
		planOf("main", "2026-08-01", false, "ibis 8k1k"),
		planOf("main", "2026-08-01", true, "heron 8k1k", "ibis 1k8k", "stork 8k1k", "crane 8k1k"),
		planOf("other", "2026-01-01", false, "crane 8k1k"),
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 4 {
		s := storetest.Open(t, store.Options{})
		twice := slices.Concat(versions, versions)
		random.Shuffle(len(twice), func(i, j int) { twice[i], twice[j] = twice[j], twice[i] })
		unchanged := 0
		for _, version := range twice {
			if savePlan(t, s, version).Unchanged {
				unchanged++
			}
		}
		if unchanged != len(versions) {
			t.Errorf("%d uploads were unchanged, want %d", unchanged, len(versions))
		}
		// heron keeps the date of the first archive that held it, and crane is still in another plan.
		wantArchived(t, s, "heron/ 2026-06-01", "ibis/1k8k 2026-06-01", "stork/ 2026-08-01")
	}
}

func TestDeprecationsFollowAliasesAndDeletions(t *testing.T) {
	t.Parallel()
	s := storetest.Open(t, store.Options{})
	savePlan(t, s, planOf("old", "2026-06-01", true, "grey-heron 8k1k"))
	current := savePlan(t, s, planOf("main", "2026-06-01", false, "heron 8k1k"))
	wantArchived(t, s, "grey-heron/ 2026-06-01")

	if _, err := s.AddAlias(t.Context(), storetest.Admin, model.DimModel, "grey-heron", "heron"); err != nil {
		t.Fatal(err)
	}
	wantArchived(t, s)

	if err := s.DeletePlanVersion(t.Context(), storetest.Admin, current.ID); err != nil {
		t.Fatal(err)
	}
	wantArchived(t, s, "heron/ 2026-06-01")
	err := s.Read(t.Context(), func(snapshot *store.Snapshot) error {
		recipes, err := snapshot.ArchivedRecipes(t.Context(), "heron")
		if len(recipes) != 1 || recipes[0].Key != "grey-heron-8k1k" || recipes[0].On != "2026-06-01" {
			t.Errorf("archived recipes: %+v", recipes)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestPlanVersions(t *testing.T) {
	t.Parallel()
	s := storetest.Open(t, store.Options{})
	expect := func(upload plan.Upload, want string) {
		t.Helper()
		receipt := savePlan(t, s, upload)
		words := []string{fmt.Sprintf("unchanged=%t in_force=%t", receipt.Unchanged, receipt.InForce)}
		for _, warning := range receipt.Warnings {
			words = append(words, warning.Code)
		}
		if got := strings.Join(words, " "); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	expect(planOf("main", "2026-06-01", false, "heron 8k1k"), "unchanged=false in_force=true")
	expect(planOf("main", "", false, "heron 8k1k"), "unchanged=true in_force=true")
	expect(planOf("main", "2026-05-01", false, "heron 8k1k"), "unchanged=false in_force=false")
	expect(planOf("main", "2026-06-01", false, "heron 1k1k"), "unchanged=false in_force=true replaced_version")
	expect(planOf("other", "2026-06-02", false, "Heron 1k1k"), "unchanged=false in_force=true shared_series")
	expect(planOf("other", "2026-06-03", false), "unchanged=false in_force=true")
	expect(planOf("main", "2026-07-01", true, "heron 1k1k"), "unchanged=false in_force=true plan_ended")
	wantArchived(t, s, "heron/ 2026-07-01")
}
