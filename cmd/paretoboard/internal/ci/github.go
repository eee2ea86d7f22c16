package ci

import (
	"cmp"
	"os"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
)

// mergeQueueBranch starts the name of the temporary branches that GitHub's merge queue builds.
const mergeQueueBranch = "gh-readonly-queue/"

// gitHubEvent is the part of a workflow's event that tells which change is built.
type gitHubEvent struct {
	PullRequest *struct {
		numbered
		Head struct {
			Ref string `json:"ref"`
			SHA string `json:"sha"`
		} `json:"head"`
	} `json:"pull_request"`
	// Issue is set for a comment, and has a pull request where the comment is on one.
	Issue struct {
		numbered
		PullRequest *struct{} `json:"pull_request"`
	} `json:"issue"`
	// WorkflowRun is set for a workflow that follows another.
	WorkflowRun *struct {
		Event        string     `json:"event"`
		HeadBranch   string     `json:"head_branch"`
		HeadSHA      string     `json:"head_sha"`
		PullRequests []numbered `json:"pull_requests"`
	} `json:"workflow_run"`
}

// numbered is a pull request or an issue.
type numbered struct {
	Number int `json:"number"`
}

// number is "" where the event gives none.
func (n numbered) number() string {
	if n.Number == 0 {
		return ""
	}
	return strconv.Itoa(n.Number)
}

func gitHub(getenv func(string) string) Build {
	build := Build{System: "GitHub Actions", Run: getenv("GITHUB_RUN_ID"), Attempt: getenv("GITHUB_RUN_ATTEMPT"), Commit: getenv("GITHUB_SHA")}
	if server, repository := getenv("GITHUB_SERVER_URL"), getenv("GITHUB_REPOSITORY"); server != "" && repository != "" && build.Run != "" {
		build.URL = server + "/" + repository + "/actions/runs/" + build.Run
	}
	if branch, ok := strings.CutPrefix(getenv("GITHUB_REF"), "refs/heads/"); ok {
		build.Branch = branch
	}
	if rest, ok := strings.CutPrefix(getenv("GITHUB_REF"), "refs/pull/"); ok {
		build.PullRequest, _, _ = strings.Cut(rest, "/")
	}
	if source := getenv("GITHUB_HEAD_REF"); source != "" {
		build.Branch, build.Unmerged = source, true
	}
	trigger := getenv("GITHUB_EVENT_NAME")
	if trigger == "pull_request_target" {
		build.Commit = "" // It is the base's.
	}

	// In a container the event's file may be out of reach, which leaves what the variables say.
	var event gitHubEvent
	if document, err := os.ReadFile(getenv("GITHUB_EVENT_PATH")); err == nil && json.Unmarshal(document, &event) == nil {
		event.correct(&build)
	}
	build.Unmerged = build.Unmerged || isUnmergedEvent(trigger) || strings.HasPrefix(build.Branch, mergeQueueBranch)
	return build
}

// correct replaces what the variables say of a temporary merge commit, or of the default branch on which GitHub runs
// some workflows, by what the event says of the change itself.
func (e gitHubEvent) correct(build *Build) {
	switch {
	case e.PullRequest != nil:
		build.PullRequest = cmp.Or(e.PullRequest.number(), build.PullRequest)
		build.Branch, build.Commit = cmp.Or(e.PullRequest.Head.Ref, build.Branch), cmp.Or(e.PullRequest.Head.SHA, build.Commit)
	case e.Issue.PullRequest != nil:
		build.PullRequest, build.Branch, build.Commit = e.Issue.number(), "", ""
	case e.WorkflowRun != nil:
		build.Branch, build.Commit, build.Unmerged = e.WorkflowRun.HeadBranch, e.WorkflowRun.HeadSHA, isUnmergedEvent(e.WorkflowRun.Event)
		if build.Unmerged && len(e.WorkflowRun.PullRequests) == 1 {
			build.PullRequest = e.WorkflowRun.PullRequests[0].number()
		}
	}
}

// isUnmergedEvent reports whether the event of this name is about a change that is only proposed.
func isUnmergedEvent(event string) bool {
	return strings.HasPrefix(event, "pull_request") || event == "merge_group"
}
