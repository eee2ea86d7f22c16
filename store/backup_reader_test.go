package store

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/klauspost/compress/gzip"

	"paretoboard/internal/model"
)

// FuzzBackupReader holds that the tables read are exactly the text after the manifest, up to a fault that is reported.
func FuzzBackupReader(f *testing.F) {
	f.Add(`{"schema":6,"tables":[{"name":"runs","columns":["id"],"sequences":{"id":2}}]}` + "\n1\ta\\\\.\n2\t\\N\n" + endOfTable + endOfTable)
	f.Fuzz(func(t *testing.T, text string) {
		var file bytes.Buffer
		archive, _ := gzip.NewWriterLevel(&file, gzip.NoCompression)
		if _, err := io.WriteString(archive, backupSignature+text); errors.Join(err, archive.Close()) != nil {
			t.Fatal("the text can't be compressed")
		}
		backup, err := openBackup(&file)
		_, rest, _ := strings.Cut(text, "\n")
		for err == nil {
			backup.nextTable()
			var rows []byte
			if rows, err = io.ReadAll(backup); err == nil {
				var whole bool
				if rest, whole = strings.CutPrefix(rest, string(rows)+endOfTable); !whole {
					t.Fatalf("read the rows %q from %q", rows, rest)
				}
			}
		}
		if _, explained := errors.AsType[*model.Error](err); !explained {
			t.Fatalf("got the error %v", err)
		}
		if backup != nil && strings.Contains("\n"+rest, "\n"+endOfTable) {
			t.Fatalf("stopped before the whole table in %q", rest)
		}
	})
}
