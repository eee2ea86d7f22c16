package store

import (
	"fmt"

	"github.com/jackc/pgx/v5/pgtype"

	"paretoboard/internal/model"
)

// metricsArray lets pgx read and write metrics as a float8[] with NULLs, without allocating for each element.
// pgx asks for an element and uses it before it asks for the next, so one cursor serves them all.
type metricsArray struct {
	metrics *model.Metrics
	cursor  metricsCursor
}

// metricsCursor is the element of a metricsArray that pgx is at.
type metricsCursor struct {
	metrics *model.Metrics
	slot    int
}

func (a *metricsArray) Dimensions() []pgtype.ArrayDimension {
	if a.metrics.Span() == 0 {
		return []pgtype.ArrayDimension{}
	}
	return []pgtype.ArrayDimension{{Length: int32(a.metrics.Span()), LowerBound: 1}}
}

func (a *metricsArray) SetDimensions(dimensions []pgtype.ArrayDimension) error {
	if len(dimensions) > 1 || len(dimensions) == 1 && dimensions[0].Length > model.Slots {
		return fmt.Errorf("a result has metrics of shape %v, and this paretoboard knows %d: run the newer release that stored it",
			dimensions, model.Slots)
	}
	*a.metrics = model.Metrics{}
	return nil
}

func (a *metricsArray) Index(slot int) any {
	a.cursor = metricsCursor{a.metrics, slot}
	return &a.cursor
}

func (a *metricsArray) ScanIndex(slot int) any { return a.Index(slot) }
func (*metricsArray) IndexType() any           { return &metricsCursor{} }
func (*metricsArray) ScanIndexType() any       { return &metricsCursor{} }

func (c *metricsCursor) Float64Value() (pgtype.Float8, error) {
	value, ok := c.metrics.Slot(c.slot)
	return pgtype.Float8{Float64: value, Valid: ok}, nil
}

func (c *metricsCursor) ScanFloat64(element pgtype.Float8) error {
	if element.Valid {
		c.metrics.SetSlot(c.slot, element.Float64)
	}
	return nil
}
