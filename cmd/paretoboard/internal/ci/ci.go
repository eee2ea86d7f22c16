// Package ci tells from a job's variables which CI run it is part of.
package ci

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
)

// Build is what a CI system says of the run that the program is in. Whatever it doesn't say is empty.
type Build struct {
	// System names the CI system for people.
	System string
	// Run is the same for all the jobs of the build, and for their retries.
	Run string
	// Attempt counts from 1.
	Attempt string
	Branch  string
	Commit  string
	URL     string
	// PullRequest is a number.
	PullRequest string
	// Unmerged is true for the build of a change that is only proposed: a pull request's, or a merge queue's.
	Unmerged bool
}

// Detect reads the variables of GitHub Actions, GitLab CI or Buildkite. It reports false outside all of them.
func Detect(getenv func(string) string) (Build, bool) {
	var build Build
	switch {
	case getenv("BUILDKITE") == "true":
		build = buildkite(getenv)
	case getenv("GITLAB_CI") == "true":
		build = gitLab(getenv)
	case getenv("GITHUB_ACTIONS") == "true":
		build = gitHub(getenv)
	default:
		return Build{}, false
	}
	build.Unmerged = build.Unmerged || build.PullRequest != ""
	return build, true
}

func gitLab(getenv func(string) string) Build {
	build := Build{
		System: "GitLab CI", Run: getenv("CI_PIPELINE_ID"), URL: getenv("CI_PIPELINE_URL"),
		// Before GitLab 19.3 nothing counts a job's retries.
		Attempt:     attemptAfter(getenv("CI_JOB_RETRY_COUNT")),
		Branch:      cmp.Or(getenv("CI_MERGE_REQUEST_SOURCE_BRANCH_NAME"), getenv("CI_EXTERNAL_PULL_REQUEST_SOURCE_BRANCH_NAME"), getenv("CI_COMMIT_BRANCH")),
		PullRequest: cmp.Or(getenv("CI_MERGE_REQUEST_IID"), getenv("CI_EXTERNAL_PULL_REQUEST_IID")),
		// The first is set only where the second is a temporary merge commit.
		Commit: cmp.Or(getenv("CI_MERGE_REQUEST_SOURCE_BRANCH_SHA"), getenv("CI_COMMIT_SHA")),
	}
	// Unless a project asks for merge request pipelines, a merge request is built by its branch's pipeline.
	if build.PullRequest == "" && build.Branch != getenv("CI_DEFAULT_BRANCH") {
		first, _, _ := strings.Cut(getenv("CI_OPEN_MERGE_REQUESTS"), ",")
		_, build.PullRequest, _ = strings.Cut(first, "!")
	}
	return build
}

var commitHash = regexp.MustCompile(`^[0-9a-f]{7,64}$`)

func buildkite(getenv func(string) string) Build {
	build := Build{
		// A build's number would read better, but two pipelines can have the same one.
		System: "Buildkite", Run: getenv("BUILDKITE_BUILD_ID"), URL: getenv("BUILDKITE_BUILD_URL"),
		Attempt: attemptAfter(getenv("BUILDKITE_RETRY_COUNT")),
		Branch:  getenv("BUILDKITE_BRANCH"),
		// It may be a name such as HEAD, which says nothing a day later.
		Commit: commitHash.FindString(getenv("BUILDKITE_COMMIT")),
	}
	if number := getenv("BUILDKITE_PULL_REQUEST"); number != "false" {
		build.PullRequest = number
	}
	build.Unmerged = strings.HasPrefix(build.Branch, mergeQueueBranch)
	return build
}

// attemptAfter gives the attempt that follows a number of retries.
func attemptAfter(retries string) string {
	count, err := strconv.Atoi(retries)
	if err != nil || count < 0 {
		return ""
	}
	return strconv.Itoa(count + 1)
}
