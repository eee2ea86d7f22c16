package model

import (
	"regexp"
	"strings"
)

// PullRequest identifies a pull request, however it was written.
type PullRequest struct {
	// Project is the host and path of its repository in lower case, or empty where only a number was given.
	Project string
	// Number is empty for a text that names no pull request.
	Number string
}

var pullRequestPattern = regexp.MustCompile(`^(?:[#!]?|https?://(\S+?)(?:/-)?/(?:pulls?|merge_requests)/)0*([1-9]\d{0,17})(?:[/?#]\S*)?$`)

// ParsePullRequest reads a number, such as "7" or "#7", or the address of a pull or merge request.
func ParsePullRequest(text string) PullRequest {
	match := pullRequestPattern.FindStringSubmatch(strings.ToLower(strings.TrimSpace(text)))
	if match == nil {
		return PullRequest{}
	}
	return PullRequest{Project: match[1], Number: match[2]}
}

// Is reports whether two are the same pull request, as far as they tell.
func (p PullRequest) Is(other PullRequest) bool {
	return p.Number != "" && p.Number == other.Number && (p.Project == "" || other.Project == "" || p.Project == other.Project)
}
