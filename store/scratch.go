package store

import (
	"slices"

	"github.com/jackc/pgx/v5/pgtype"
)

// scratch is a target for an array without NULLs that keeps its memory from row to row.
type scratch[T any] []T

func (s *scratch[T]) SetDimensions(dimensions []pgtype.ArrayDimension) error {
	length := min(len(dimensions), 1)
	for _, dimension := range dimensions {
		length *= int(dimension.Length)
	}
	*s = slices.Grow((*s)[:0], length)[:length]
	return nil
}

func (s *scratch[T]) ScanIndex(i int) any { return &(*s)[i] }
func (*scratch[T]) ScanIndexType() any    { return new(T) }
