package server

import (
	"cmp"
	"fmt"
	"net/http"

	"github.com/labstack/echo/v4"

	"paretoboard/internal/export"
	"paretoboard/internal/model"
	"paretoboard/internal/plan"
	"paretoboard/store"
)

func (s *Server) postPlan(c echo.Context) error {
	q := newQuery(c)
	upload := plan.Upload{Name: q.text("name"), Archived: q.flag("archived")}
	q.required("name", upload.Name)
	q.name("name", upload.Name)
	if text := q.text("date"); text != "" {
		var err error
		if upload.Date, _, err = model.ParseDate(text); err != nil {
			q.fail("date", "%v", err)
		}
	}
	filename := cmp.Or(q.text("filename"), upload.Name)
	q.name("filename", filename)
	if err := q.err(); err != nil {
		return err
	}

	var receipt plan.Receipt
	err := s.receive(c, func(body *spooled) (err error) {
		if upload.File, err = plan.Read(filename, body.reader()); err != nil {
			return fmt.Errorf("read the plan: %w", err)
		}
		receipt, err = s.store.SavePlan(c.Request().Context(), tokenOf(c), upload)
		return err
	})
	if err != nil {
		return err
	}
	return sendJSON(c, receipt)
}

func (s *Server) getPlans(c echo.Context, snapshot *store.Snapshot) error {
	if err := newQuery(c).err(); err != nil {
		return err
	}
	versions, err := snapshot.PlanVersions(c.Request().Context())
	if err != nil {
		return err
	}
	return sendJSON(c, map[string]any{"plans": versions})
}

// planFile is a plan as it was uploaded. It names no character set, as YAML may be in UTF-16.
var planFile = export.Format{Extension: "yaml", ContentType: "application/yaml"}

func (s *Server) getPlanSource(c echo.Context, snapshot *store.Snapshot) error {
	id, err := planID(c)
	if err != nil {
		return err
	}
	version, err := snapshot.PlanVersion(c.Request().Context(), id)
	if err != nil {
		return err
	}
	source, err := snapshot.PlanSource(c.Request().Context(), version)
	if err != nil {
		return err
	}
	s.attach(c, fmt.Sprintf("plan-%d-%s", version.ID, model.DayOf(version.Date)), planFile)
	return c.Blob(http.StatusOK, planFile.ContentType, source)
}

func (s *Server) deletePlan(c echo.Context) error {
	id, err := planID(c)
	if err != nil {
		return err
	}
	if err := s.store.DeletePlanVersion(c.Request().Context(), tokenOf(c), id); err != nil {
		return err
	}
	return c.NoContent(http.StatusNoContent)
}

// planID reads the path of a route that takes no parameters.
func planID(c echo.Context) (int64, error) {
	if err := newQuery(c).err(); err != nil {
		return 0, err
	}
	return pathID(c, "plan version", 64)
}
