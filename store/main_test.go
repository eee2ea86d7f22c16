package store_test

import (
	"testing"

	"paretoboard/internal/postgres/postgrestest"
)

func TestMain(m *testing.M) { postgrestest.Main(m) }
