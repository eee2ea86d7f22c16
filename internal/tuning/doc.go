// Package tuning says which settings made a difference, and which jobs of a sweep are worth their GPU time.
//
// [Effects] pairs results that differ in one setting alone. [Choose] picks jobs: it skips those whose last result was far
// from the frontier, predicts those that were never measured from their layout's others, and orders the rest by how far
// they move the frontier for their GPU-hours. [Bands] names the winning recipe at each interactivity.
// All of it is on the default axes: the workload's interactivity, and total throughput per GPU.
package tuning
