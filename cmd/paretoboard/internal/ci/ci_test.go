package ci

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestDetect(t *testing.T) {
	const (
		actions   = "GITHUB_ACTIONS=true GITHUB_RUN_ID=77 GITHUB_RUN_ATTEMPT=2 GITHUB_SHA=aaa GITHUB_SERVER_URL=https://git.example.com GITHUB_REPOSITORY=o/r "
		onMain    = actions + "GITHUB_REF=refs/heads/main "
		pipeline  = "GITLAB_CI=true CI_PIPELINE_ID=77 CI_COMMIT_SHA=aaa CI_DEFAULT_BRANCH=main CI_PIPELINE_URL=https://ci.example.com/77 "
		kite      = "BUILDKITE=true BUILDKITE_BUILD_ID=77 BUILDKITE_BUILD_URL=https://ci.example.com/77 "
		pullEvent = `{"pull_request": {"number": 12, "head": {"ref": "faster", "sha": "bbb"}}}`
	)
	for name, test := range map[string]struct {
		variables, event string
		// want is the attempt, branch, commit and pull request.
		want     string
		unmerged bool
	}{
		"GitHub push":                {actions + "GITHUB_REF=refs/heads/team/main", `{"ref": "x"}`, "2|team/main|aaa|", false},
		"GitHub tag":                 {actions + "GITHUB_REF=refs/tags/v1", "", "2||aaa|", false},
		"GitHub pull request":        {actions + "GITHUB_REF=refs/pull/12/merge GITHUB_HEAD_REF=faster", pullEvent, "2|faster|bbb|12", true},
		"GitHub without the event":   {actions + "GITHUB_REF=refs/pull/12/merge GITHUB_HEAD_REF=faster", "", "2|faster|aaa|12", true},
		"GitHub target":              {onMain + "GITHUB_HEAD_REF=faster GITHUB_EVENT_NAME=pull_request_target", pullEvent, "2|faster|bbb|12", true},
		"GitHub target, no event":    {onMain + "GITHUB_HEAD_REF=faster GITHUB_EVENT_NAME=pull_request_target", "", "2|faster||", true},
		"GitHub comment":             {onMain, `{"issue": {"number": 12, "pull_request": {"url": "x"}}}`, "2|||12", true},
		"GitHub comment on an issue": {onMain, `{"issue": {"number": 12}}`, "2|main|aaa|", false},
		"GitHub merge queue":         {actions + "GITHUB_EVENT_NAME=merge_group", "", "2||aaa|", true},
		"GitHub after a fork's run":  {onMain, `{"workflow_run": {"event": "pull_request", "head_branch": "faster", "head_sha": "bbb"}}`, "2|faster|bbb|", true},
		"GitHub after a push's run":  {onMain, `{"workflow_run": {"event": "push", "head_branch": "main", "head_sha": "bbb", "pull_requests": [{"number": 3}]}}`, "2|main|bbb|", false},
		"GitLab retry":               {pipeline + "CI_COMMIT_BRANCH=main CI_JOB_RETRY_COUNT=1 CI_OPEN_MERGE_REQUESTS=o/r!3", "", "2|main|aaa|", false},
		"GitLab merge request":       {pipeline + "CI_MERGE_REQUEST_IID=12 CI_MERGE_REQUEST_SOURCE_BRANCH_NAME=faster CI_MERGE_REQUEST_SOURCE_BRANCH_SHA=bbb", "", "|faster|bbb|12", true},
		"GitLab proposed branch":     {pipeline + "CI_COMMIT_BRANCH=faster CI_JOB_RETRY_COUNT=0 CI_OPEN_MERGE_REQUESTS=o/r!12,o/s!3", "", "1|faster|aaa|12", true},
		"Buildkite":                  {kite + "BUILDKITE_BRANCH=main BUILDKITE_COMMIT=HEAD BUILDKITE_RETRY_COUNT=0 BUILDKITE_PULL_REQUEST=false", "", "1|main||", false},
		"Buildkite pull request":     {kite + "BUILDKITE_BRANCH=faster BUILDKITE_COMMIT=abcdef01 BUILDKITE_RETRY_COUNT=2 BUILDKITE_PULL_REQUEST=12", "", "3|faster|abcdef01|12", true},
	} {
		variables := map[string]string{"GITHUB_EVENT_PATH": filepath.Join(t.TempDir(), "event.json")}
		for word := range strings.FieldsSeq(test.variables) {
			name, value, _ := strings.Cut(word, "=")
			variables[name] = value
		}
		if test.event != "" {
			if err := os.WriteFile(variables["GITHUB_EVENT_PATH"], []byte(test.event), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		build, ok := Detect(func(name string) string { return variables[name] })
		got := strings.Join([]string{build.Attempt, build.Branch, build.Commit, build.PullRequest}, "|")
		if !ok || got != test.want || build.Unmerged != test.unmerged || build.Run != "77" || !strings.HasSuffix(build.URL, "/77") {
			t.Errorf("%s: got %+v, want %s and unmerged %t", name, build, test.want, test.unmerged)
		}
	}
}

func TestOtherSystemsAreNotGuessedAt(t *testing.T) {
	variables := map[string]string{"CI": "true", "CI_PIPELINE_ID": "77", "GITHUB_RUN_ID": "77"}
	if build, ok := Detect(func(name string) string { return variables[name] }); ok {
		t.Errorf("got %+v", build)
	}
}
