package web

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/PuerkitoBio/goquery"
	"github.com/a-h/templ"

	"paretoboard/internal/model"
)

// PageField names the page of a form that is shown at the address to which it was posted, where Referer can't.
const PageField = "_page"

// Refusal is what a visitor sent, and why the server didn't take it.
type Refusal struct {
	// Action is the link to which a form was posted. It is empty for the parameters of a page.
	Action string
	Values url.Values
	// Message says it all. Fields has its parts that are about one field each, if it has such parts.
	Message string
	Fields  []model.FieldProblem
}

// ShownOn is a page with the values back in their fields, and each message beside its field. It edits the finished HTML,
// so that no template has to pass values and messages on to its fields.
func (r Refusal) ShownOn(page []byte) templ.Component {
	return templ.ComponentFunc(func(_ context.Context, w io.Writer) error {
		document, err := goquery.NewDocumentFromReader(bytes.NewReader(page))
		if err != nil {
			return fmt.Errorf("parse the page: %w", err)
		}
		if r.Action == "" {
			r.showAtControls(document)
		} else {
			r.showAtForm(document)
		}
		return goquery.Render(w, document.Selection)
	})
}

// showAtControls marks the controls of a view that is drawn without the refused values.
func (r Refusal) showAtControls(document *goquery.Document) {
	const notApplied = "Not applied. "
	forms := document.Find("form[data-live]")
	for _, form := range forms.EachIter() {
		fillIn(form, r.Values)
	}
	if rest := r.markFields(forms, notApplied); rest != "" {
		addNotice(document.Find("main").Children().First(), notApplied+rest)
	}
}

// showAtForm marks the form that was posted. It may be gone, as when someone else has published the run since.
func (r Refusal) showAtForm(document *goquery.Document) {
	posted := document.Find("form[method=post]")
	posted.AppendHtml(`<input type="hidden" name="`+PageField+`">`).
		ChildrenFiltered("[name="+PageField+"]").SetAttr("value", document.Find("body").AttrOr("data-url", ""))

	form := posted.FilterFunction(func(_ int, form *goquery.Selection) bool { return r.isOf(form) }).First()
	fillIn(form, r.Values)
	form.Find("[type=checkbox]").FilterFunction(func(_ int, box *goquery.Selection) bool { return !r.Values.Has(nameOf(box)) }).RemoveAttr("checked")
	form.ParentsFiltered("details").SetAttr("open", "")

	rest := asSentence(r.Message)
	if len(r.Fields) > 0 {
		rest = r.markFields(form, "")
	}
	if rest != "" {
		place := form
		if form.Length() == 0 || form.Closest("[popover], table").Length() > 0 {
			place = document.Find("main").Children().First()
		}
		addNotice(place, "Nothing was changed. "+rest)
	}
	// The focus brings the message into view.
	document.Find("[autofocus]").RemoveAttr("autofocus")
	document.Find("#refusal, [aria-invalid]").First().SetAttr("autofocus", "")
}

// isOf reports whether a form is the one that was posted. Those that share an action differ in their hidden fields.
func (r Refusal) isOf(form *goquery.Selection) bool {
	for _, field := range form.Find("[type=hidden]").EachIter() {
		if name := nameOf(field); name != PageField && r.Values.Has(name) && !slices.Contains(r.Values[name], field.AttrOr("value", "")) {
			return false
		}
	}
	action, err := url.Parse(form.AttrOr("action", ""))
	return err == nil && action.EscapedPath() == r.Action
}

// visibleFields selects the fields that a visitor fills in.
const visibleFields = "input:not([type=hidden]), select, textarea"

func nameOf(field *goquery.Selection) string { return field.AttrOr("name", "") }

// fillIn gives a form's fields the values of their names, and leaves the other fields as they are.
func fillIn(form *goquery.Selection, values url.Values) {
	filled := map[string]int{}
	for _, field := range form.Find(visibleFields).Not("[type=password], [type=file]").EachIter() {
		name := nameOf(field)
		switch given := values[name]; {
		case len(given) == 0:
		case field.Is("[type=checkbox], [type=radio]"):
			setFlag(field, "checked", slices.Contains(given, field.AttrOr("value", "on")))
		case field.Is("select[multiple]"):
			choose(field, given)
		case filled[name] < len(given):
			setValue(field, given[filled[name]])
			filled[name]++
		}
	}
}

func setValue(field *goquery.Selection, value string) {
	switch day, err := model.ParseDay(value); {
	case field.Is("select"):
		choose(field, []string{value})
	case field.Is("textarea"):
		field.SetText(value)
	case field.Is("[type=date]") && err == nil:
		field.SetAttr("value", string(day))
	default:
		field.SetAttr("value", value)
	}
}

// choose selects the options that have some values, if there are any.
func choose(field *goquery.Selection, values []string) {
	options := field.Find("option")
	chosen := options.FilterFunction(func(_ int, o *goquery.Selection) bool { return slices.Contains(values, o.AttrOr("value", o.Text())) })
	if chosen.Length() > 0 {
		options.RemoveAttr("selected")
		chosen.SetAttr("selected", "")
	}
}

func setFlag(element *goquery.Selection, name string, on bool) {
	if element.RemoveAttr(name); on {
		element.SetAttr(name, "")
	}
}

// markFields puts each message beside its field, and returns those that have no field in the forms.
func (r Refusal) markFields(forms *goquery.Selection, prefix string) string {
	var rest []string
	for i, problem := range r.Fields {
		field := forms.Find(visibleFields).FilterFunction(func(_ int, f *goquery.Selection) bool { return nameOf(f) == problem.Field }).First()
		if field.Length() == 0 || field.Closest("[popover]").Length() > 0 {
			rest = append(rest, sentence(problem.Field+": "+problem.Message))
			continue
		}
		if field.Is("[aria-invalid]") {
			continue
		}
		id, label := "field-error-"+strconv.Itoa(i), field.Closest("label")
		field.SetAttr("aria-invalid", "true").SetAttr("aria-describedby", id).ParentsFiltered("details").SetAttr("open", "")
		const message = `<small class="field-error" role="alert"></small>`
		var added *goquery.Selection
		if label.Length() > 0 {
			added = label.AppendHtml(message).Children().Last()
		} else {
			added = field.AfterHtml(message).Next()
		}
		added.SetAttr("id", id).SetText(prefix + fieldSentence(label.ChildrenFiltered("span:not(.dot)").First().Text(), problem))
	}
	return strings.Join(rest, " ")
}

// lacksSubject matches a message that goes on from the name of its field.
var lacksSubject = regexp.MustCompile(`^(is|are|must|has|needs|doesn't|can't|and) `)

// fieldSentence words a problem for the reader of a page, who knows a field by its label.
func fieldSentence(label string, problem model.FieldProblem) string {
	if !lacksSubject.MatchString(problem.Message) {
		return asSentence(problem.Message)
	}
	subject, _, _ := strings.Cut(label, ",") // a unit may follow
	if subject == "" {
		subject = problem.Field
	}
	return sentence(capitalized(subject) + " " + problem.Message)
}

func addNotice(before *goquery.Selection, text string) {
	before.BeforeHtml(`<p class="notice bad" id="refusal" role="alert" tabindex="-1"></p>`).Prev().SetText(text)
}
