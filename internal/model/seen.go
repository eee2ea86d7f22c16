package model

// Seen marks a moment in the life of a database, so that a link can show the data of that moment. It is the id that the
// next event would get at the least. Zero is no mark.
type Seen int

// ChangesSince says what has happened to some series since a [Seen].
type ChangesSince struct {
	// Newer is true where results have been published, or a run's date or mode has changed.
	Newer bool
	// Retracted names the runs that were published then, and are retracted now.
	Retracted []string
	// Withdrawn is true where results that counted then have been withdrawn.
	Withdrawn bool
}

// Any reports whether anything has happened.
func (c ChangesSince) Any() bool { return c.Newer || c.Withdrawn || len(c.Retracted) > 0 }
