// Package model holds the nouns of Paretoboard and the registry of metrics. It imports nothing else of the project.
//
// A [Run] is one CI execution. It measures points: a [Series] (one line on a chart) at a [Layout] (how the model sits
// on GPUs) under a load. Each measurement is a [Result], whose [Metrics] are never changed once stored. An [Upload] is
// one request's worth of results.
package model
