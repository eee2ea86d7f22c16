package unpack

import (
	"errors"
	"fmt"
	"io"
)

const (
	// MaxBytes is the most that an upload's files may hold together, after decompression.
	MaxBytes = 256 << 20
	// MaxFiles is the most files that an upload may have.
	MaxFiles = 10_000
	// maxArchiveBytes leaves one archive room for its headers.
	maxArchiveBytes = MaxBytes + 32<<20
	// maxPackagingBytes bounds the work on archives that hold little but other archives.
	maxPackagingBytes = 4 * maxArchiveBytes

	maxLayers    = 8
	maxNameBytes = 500
)

var (
	errTooLarge     = &Error{Message: fmt.Sprintf("the upload is over the limit of %d MiB after decompression: send it in parts", MaxBytes>>20)}
	errTooManyFiles = &Error{Message: "the upload is over the limit of 10,000 files: send it in parts"}
)

// request reads a body, and keeps its error apart from those of the decoders above it.
type request struct {
	walker *walker
	body   io.Reader
}

func (r *request) Read(p []byte) (int, error) {
	n, err := r.body.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		return n, r.walker.stop(fmt.Errorf("reading the upload: %w", err))
	}
	return n, err
}

func (w *walker) stop(err error) error {
	if w.stopped == nil {
		w.stopped = err
	}
	return w.stopped
}

// countingReader counts the bytes of a file or an archive against the limits, and keeps its first error.
type countingReader struct {
	walker *walker
	source io.Reader
	size   int64
	// total is the walker's count to which the bytes add, once it is known whether they are content or packaging.
	total *int64
	err   error
}

func (m *countingReader) classify(isArchive bool) error {
	m.total = &m.walker.content
	if isArchive {
		m.total = &m.walker.packaging
	}
	return m.count(m.size)
}

func (m *countingReader) count(bytes int64) error {
	w := m.walker
	if m.total != nil {
		*m.total += bytes
	}
	if w.content > MaxBytes || m.size > maxArchiveBytes || w.packaging > maxPackagingBytes {
		return w.stop(errTooLarge)
	}
	if err := w.ctx.Err(); err != nil {
		return w.stop(err)
	}
	return w.stopped
}

func (m *countingReader) Read(p []byte) (int, error) {
	if m.err != nil {
		return 0, m.err
	}
	n, err := m.source.Read(p)
	m.size += int64(n)
	if limit := m.count(int64(n)); limit != nil {
		n, err = 0, limit
	}
	if err != nil && !errors.Is(err, io.EOF) {
		m.err = err
	}
	return n, err
}
