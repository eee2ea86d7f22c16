package curve

import (
	"cmp"
	"slices"
)

const (
	// FewMarks is the number of inherited marks up to which a curve is stored and read whole.
	FewMarks = 64
	// mostAhead is how many other recipes may beat a mark at its own job before it no longer affects any frontier or estimate.
	mostAhead = 8
)

// Contenders drops the marks that several others beat on both axes at the same layout and load, with their repeats.
// The frontier stays the same. A series that appends a new recipe every week has a curve that grows for ever, and
// this keeps the work for each of its runs from growing too.
func (s Summary) Contenders() Summary {
	order := make([]int32, len(s))
	for i := range order {
		order[i] = int32(i)
	}
	slices.SortFunc(order, func(a, b int32) int {
		if s[a].Job != s[b].Job {
			return cmp.Compare(s[a].Job, s[b].Job)
		}
		return cmp.Or(cmp.Compare(s[b].Y, s[a].Y), cmp.Compare(s[b].X, s[a].X), cmp.Compare(a, b))
	})

	// fastest holds the highest X of the job's marks so far, all of which have at least the Y of the next.
	var fastest []float64
	var kept []int32
	for n, i := range order {
		if n > 0 && s[i].Job != s[order[n-1]].Job {
			fastest = fastest[:0]
		}
		switch {
		case s[i].Repeat:
		case len(fastest) < mostAhead:
			fastest, kept = append(fastest, s[i].X), append(kept, i)
		case s[i].X > slices.Min(fastest):
			fastest[slices.Index(fastest, slices.Min(fastest))], kept = s[i].X, append(kept, i)
		}
	}
	slices.Sort(kept)
	contenders := make(Summary, 0, len(kept))
	for _, i := range kept {
		contenders = append(contenders, s[i])
		for i++; int(i) < len(s) && s[i].Repeat; i++ {
			contenders = append(contenders, s[i])
		}
	}
	return contenders
}

// PointKeys returns the set of the marks' points.
func (s Summary) PointKeys() map[int64]bool {
	keys := make(map[int64]bool, len(s))
	for _, mark := range s {
		keys[mark.Point] = true
	}
	return keys
}

// Split parts the marks of some points from the rest.
func (s Summary) Split(points map[int64]bool) (of, rest Summary) {
	for _, mark := range s {
		if points[mark.Point] {
			of = append(of, mark)
		} else {
			rest = append(rest, mark)
		}
	}
	return of, rest
}
