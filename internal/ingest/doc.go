// Package ingest decides what a write changes. Its functions are pure: they take what is stored and a request, such as
// an upload or a retraction, and return the rows to store, or an error for the user. The store loads, calls them, and saves.
package ingest

// RulesVersion numbers the rules by which the derived tables follow from results: which series a name means, which
// results stand, and what a stored curve holds. Raise it with any change to those. A server then rebuilds the tables
// of an older database when it starts, and older servers refuse the database.
const RulesVersion = 8
