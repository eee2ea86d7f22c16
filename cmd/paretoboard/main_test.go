package main

import (
	"testing"

	"paretoboard/internal/postgres/postgrestest"
)

func TestMain(m *testing.M) { postgrestest.Main(m) }
