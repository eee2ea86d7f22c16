package server

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"

	"github.com/labstack/echo/v4"

	"paretoboard/internal/model"
	"paretoboard/internal/reader/unpack"
)

const (
	// largeUpload is the size in bytes from which a body is kept on disk, and is read one at a time.
	largeUpload = 4 << 20
	// maxBody is the limit on an upload after decompression, with room for the framing of an archive or a form.
	maxBody = unpack.MaxBytes + 16<<20
)

// spooled is a request's whole body. Taking it in before its turn keeps a slow sender from holding up other uploads.
type spooled struct {
	head []byte
	// file holds the rest of a large body, and is nil for a small one.
	file     *os.File
	fileSize int64
}

// reader reads the body from its start.
func (s *spooled) reader() io.Reader {
	if s.file == nil {
		return bytes.NewReader(s.head)
	}
	return io.MultiReader(bytes.NewReader(s.head), io.NewSectionReader(s.file, 0, s.fileSize))
}

func spool(request *http.Request) (*spooled, error) {
	if request.ContentLength > maxBody {
		return nil, errBodyTooLarge
	}
	var head bytes.Buffer
	head.Grow(int(min(max(request.ContentLength, 0), largeUpload)) + bytes.MinRead)
	size, err := head.ReadFrom(io.LimitReader(request.Body, largeUpload))
	if err != nil {
		return nil, spoolError(err)
	}
	if size < largeUpload {
		return &spooled{head: head.Bytes()}, nil
	}

	file, err := os.CreateTemp("", "paretoboard-upload-")
	if err != nil {
		return nil, spoolError(err)
	}
	_ = os.Remove(file.Name()) // where the system allows it, so that not even a kill leaves the file behind
	body := &spooled{head: head.Bytes(), file: file}
	body.fileSize, err = io.Copy(file, io.LimitReader(request.Body, maxBody-size+1))
	switch {
	case err != nil:
		body.close()
		return nil, spoolError(err)
	case size+body.fileSize > maxBody:
		body.close()
		return nil, errBodyTooLarge
	}
	return body, nil
}

func (s *spooled) close() {
	if s.file != nil {
		_ = s.file.Close() // its contents are no longer needed
		_ = os.Remove(s.file.Name())
	}
}

var errBodyTooLarge = &model.FileError{Total: 1, Problems: []model.Problem{
	{Message: fmt.Sprintf("the upload is over the limit of %d MiB: send it in parts, under the same run", unpack.MaxBytes>>20)},
}}

func spoolError(err error) error {
	if disk, ok := errors.AsType[*fs.PathError](err); ok {
		return echo.NewHTTPError(http.StatusServiceUnavailable,
			fmt.Sprintf("the server has no room for the upload (%v): try again shortly", disk.Err)).SetInternal(err)
	}
	return echo.NewHTTPError(http.StatusRequestTimeout, "the upload was cut short, and nothing was stored: send it again")
}
