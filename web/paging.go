package web

import "strconv"

// pageParameter numbers the parts of a page's long lists, from 1.
const pageParameter = "page"

// The most items of a list that a page shows: those that take a row each, and those that take a table or a paragraph.
const rowsPerPage, blocksPerPage = 200, 100

// A pager says which part of a long list is shown. Its links lead to the rest.
type pager struct {
	frame Frame
	// page counts from 1. The part is list[from:to] of total items.
	page, from, to, total int
}

// paginate returns the part of a list that the frame asks for, which past the end is the last.
func paginate[T any](f Frame, list []T, size int) ([]T, pager) {
	page, _ := strconv.Atoi(f.Query.Get(pageParameter))
	page = max(1, min(page, (len(list)+size-1)/size))
	p := pager{frame: f, page: page, from: (page - 1) * size, to: min(page*size, len(list)), total: len(list)}
	return list[p.from:p.to], p
}

func (p pager) whole() bool { return p.to-p.from == p.total }

func (p pager) link(page int) string {
	if page == 1 {
		return p.frame.Without(pageParameter).Here()
	}
	return p.frame.With(pageParameter, strconv.Itoa(page)).Here()
}
