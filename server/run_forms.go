package server

import (
	"net/http"
	"net/url"

	"github.com/labstack/echo/v4"

	"paretoboard/internal/model"
	"paretoboard/web"
)

// runForm makes the handler of a form on a run's page. It goes back to that page, unless there are warnings to show.
func (s *Server) runForm(change func(c echo.Context, form *query) (*model.RunChange, error)) echo.HandlerFunc {
	return func(c echo.Context) error {
		form := newForm(c)
		if err := form.err(); err != nil {
			return err
		}
		changed, err := change(c, form)
		if err != nil {
			return err
		}
		page := "/runs/" + url.PathEscape(changed.Run.ID)
		if len(changed.Warnings) == 0 {
			return s.seeOther(c, page, nil)
		}
		frame := s.bareFrame(c)
		frame.Path = page
		return render(c, http.StatusOK, web.RunChangedPage(frame, changed))
	}
}

func (s *Server) publishByForm(c echo.Context, form *query) (*model.RunChange, error) {
	return s.publish(c, form.flag("force"))
}

func (s *Server) retractByForm(c echo.Context, form *query) (*model.RunChange, error) {
	return s.retract(c, form.text("reason"))
}

func (s *Server) restoreByForm(c echo.Context, _ *query) (*model.RunChange, error) {
	return s.restore(c)
}

func (s *Server) setModeByForm(c echo.Context, form *query) (*model.RunChange, error) {
	return s.setMode(c, model.Mode(form.text("mode")))
}
