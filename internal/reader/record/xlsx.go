package record

import (
	"fmt"
	"io"
)

// XLSX reads a workbook.
func XLSX(workbook *io.SectionReader, isHeader IsHeader, yield func(*Record) error) error {
	return &SyntaxError{Message: fmt.Sprint("save the workbook as CSV")}
}
