package store

import (
	"context"
	"encoding/binary"
	"fmt"
	"math"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"paretoboard/internal/model"
)

// metricsCodec adds *[model.Metrics] to the types that pgx reads and writes as a float8[] with NULLs. pgx's own way,
// through an interface for each element, would take a tenth of a chart's time.
//
// The binary form is that of array_send in Postgres: a header, then each element's size and bytes.
type metricsCodec struct{ pgtype.Codec }

const (
	arrayHeaderSize = 20 // of one dimension: their number, whether there are NULLs, the type, the length, the first index
	nullSize        = math.MaxUint32
)

func registerMetricsCodec(_ context.Context, conn *pgx.Conn) error {
	array, _ := conn.TypeMap().TypeForOID(pgtype.Float8ArrayOID)
	conn.TypeMap().RegisterType(&pgtype.Type{Name: array.Name, OID: array.OID, Codec: metricsCodec{array.Codec}})
	return nil
}

func (c metricsCodec) PlanEncode(m *pgtype.Map, oid uint32, format int16, value any) pgtype.EncodePlan {
	if _, ok := value.(*model.Metrics); ok && format == pgtype.BinaryFormatCode {
		return c
	}
	return c.Codec.PlanEncode(m, oid, format, value)
}

func (c metricsCodec) PlanScan(m *pgtype.Map, oid uint32, format int16, target any) pgtype.ScanPlan {
	if _, ok := target.(*model.Metrics); ok && format == pgtype.BinaryFormatCode {
		return c
	}
	return c.Codec.PlanScan(m, oid, format, target)
}

func (metricsCodec) Encode(value any, out []byte) ([]byte, error) {
	metrics := value.(*model.Metrics)
	for _, word := range [...]uint32{1, 1, pgtype.Float8OID, uint32(metrics.Span()), 1} {
		out = binary.BigEndian.AppendUint32(out, word)
	}
	for slot := range metrics.Span() {
		if value, ok := metrics.Slot(slot); ok {
			out = binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint32(out, 8), math.Float64bits(value))
		} else {
			out = binary.BigEndian.AppendUint32(out, nullSize)
		}
	}
	return out, nil
}

func (metricsCodec) Scan(in []byte, target any) error {
	metrics := target.(*model.Metrics)
	*metrics = model.Metrics{}
	if len(in) < arrayHeaderSize { // an empty array has no dimension
		return nil
	}
	dimensions, length := binary.BigEndian.Uint32(in), binary.BigEndian.Uint32(in[12:])
	if dimensions > 1 || length > model.Slots {
		return fmt.Errorf("a result has %d metrics in %d dimensions, and this paretoboard knows %d: run the newer release that stored it",
			length, dimensions, model.Slots)
	}
	in = in[arrayHeaderSize:]
	for slot := range int(length) {
		size := binary.BigEndian.Uint32(in)
		if in = in[4:]; size != nullSize {
			metrics.SetSlot(slot, math.Float64frombits(binary.BigEndian.Uint64(in)))
			in = in[size:]
		}
	}
	return nil
}
