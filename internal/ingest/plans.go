package ingest

import (
	"bytes"
	"time"

	"paretoboard/internal/model"
	"paretoboard/internal/plan"
)

// StoredPlan is what is stored under the name of an uploaded sweep plan.
type StoredPlan struct {
	// Previous is the version that the upload may repeat, or nil: that of its date, or with none, the one in force.
	// Source is its file.
	Previous *plan.Version
	Source   []byte
	// HasCurrent is true where an earlier version that is no archive is in force at the upload's date.
	HasCurrent bool
}

// Check says whether a file of some date repeats the previous version, and if it doesn't, warns of what it displaces.
func (s StoredPlan) Check(upload plan.Upload, date time.Time) (unchanged bool, warnings []model.Warning) {
	switch {
	case s.Previous != nil && bytes.Equal(s.Source, upload.File.Source):
		return true, nil
	case s.Previous != nil && s.Previous.Date.Equal(date):
		return false, []model.Warning{warning("replaced_version", "another file had this name and date, and is replaced: give a time of day to keep both")}
	case upload.Archived && s.HasCurrent:
		return false, []model.Warning{warning("plan_ended", "this archive ends the current plan %q, whose name it has: "+
			"if that plan lives on, upload its new version with the same date", upload.Name)}
	default:
		return false, nil
	}
}
