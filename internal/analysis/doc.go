// Package analysis answers questions about curves: which is cheapest at a target, how that has changed, and what a run
// did to them. It is pure: pages, JSON and CSV all show its answers, so they can't disagree.
package analysis
