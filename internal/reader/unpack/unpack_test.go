package unpack

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"strconv"
	"strings"
	"testing"

	"github.com/klauspost/compress/gzip"
)

// endless is a file that never ends, so a walk of it ends only by refusing it.
type endless struct{}

func (endless) Read(p []byte) (int, error) { return len(p), nil }

func refusal(t *testing.T, body io.Reader) (message string, visits int) {
	t.Helper()
	err := Walk(t.Context(), body, "", "", func(File) error { visits++; return nil })
	refused, ok := errors.AsType[*Error](err)
	if !ok {
		t.Fatalf("got %v, want a refusal", err)
	}
	return refused.Message, visits
}

func TestSizeIsLimitedAfterDecompression(t *testing.T) {
	var member bytes.Buffer
	w := gzip.NewWriter(&member)
	if _, err := w.Write(make([]byte, 1<<20)); err != nil || w.Close() != nil {
		t.Fatal(err)
	}
	var header bytes.Buffer
	if err := tar.NewWriter(&header).WriteHeader(&tar.Header{Name: "a", Size: 1 << 30}); err != nil {
		t.Fatal(err)
	}
	for name, body := range map[string]io.Reader{
		"plain": endless{},
		"gzip":  bytes.NewReader(bytes.Repeat(member.Bytes(), 257)),
		"tar":   io.MultiReader(&header, endless{}),
	} {
		if message, _ := refusal(t, body); !strings.Contains(message, "256 MiB") {
			t.Errorf("%s: got %q, want the limit", name, message)
		}
	}
	if err := Walk(t.Context(), io.LimitReader(endless{}, MaxBytes), "", "", func(File) error { return nil }); err != nil {
		t.Errorf("at the limit: %v", err)
	}
}

// zipOf makes an archive of empty files that declare a size.
func zipOf(t *testing.T, files int, size uint64) io.Reader {
	var file bytes.Buffer
	w := zip.NewWriter(&file)
	for i := range files {
		if _, err := w.CreateRaw(&zip.FileHeader{Name: strconv.Itoa(i), UncompressedSize64: size}); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return &file
}

func TestAZipIsRefusedByItsDirectory(t *testing.T) {
	for want, body := range map[string]io.Reader{"256 MiB": zipOf(t, 3, 100<<20), "10,000 files": zipOf(t, MaxFiles+1, 0)} {
		if message, visits := refusal(t, body); !strings.Contains(message, want) || visits != 0 {
			t.Errorf("got %q after %d files, want %q at once", message, visits, want)
		}
	}
}

func TestFilesAreLimitedInATar(t *testing.T) {
	var header bytes.Buffer
	if err := tar.NewWriter(&header).WriteHeader(&tar.Header{Name: "a"}); err != nil {
		t.Fatal(err)
	}
	if message, visits := refusal(t, bytes.NewReader(bytes.Repeat(header.Bytes(), MaxFiles+1))); !strings.Contains(message, "10,000 files") || visits != MaxFiles {
		t.Errorf("got %q after %d files, want the limit after all that are allowed", message, visits)
	}
}
