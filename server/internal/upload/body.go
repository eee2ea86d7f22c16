package upload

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

// Body is a request's whole body. Receiving it before the upload is parsed keeps a slow sender from holding up other uploads.
type Body struct {
	head []byte
	// file holds the rest of a large body, and is nil for a small one.
	file     *os.File
	fileSize int64
}

// Reader reads the body from its start.
func (b *Body) Reader() io.Reader {
	if b.file == nil {
		return bytes.NewReader(b.head)
	}
	return io.MultiReader(bytes.NewReader(b.head), io.NewSectionReader(b.file, 0, b.fileSize))
}

func readBody(request *http.Request) (*Body, error) {
	if request.ContentLength > maxBody {
		return nil, errBodyTooLarge
	}
	var head bytes.Buffer
	head.Grow(int(min(max(request.ContentLength, 0), largeUpload)) + bytes.MinRead)
	size, err := head.ReadFrom(io.LimitReader(request.Body, largeUpload))
	if err != nil {
		return nil, bodyError(err)
	}
	if size < largeUpload {
		return &Body{head: head.Bytes()}, nil
	}

	file, err := os.CreateTemp("", "paretoboard-upload-")
	if err != nil {
		return nil, bodyError(err)
	}
	_ = os.Remove(file.Name()) // where the system allows it, so that not even a kill leaves the file behind
	body := &Body{head: head.Bytes(), file: file}
	body.fileSize, err = io.Copy(file, io.LimitReader(request.Body, maxBody-size+1))
	switch {
	case err != nil:
		body.close()
		return nil, bodyError(err)
	case size+body.fileSize > maxBody:
		body.close()
		return nil, errBodyTooLarge
	}
	return body, nil
}

func (b *Body) close() {
	if b.file != nil {
		_ = b.file.Close() // its contents are no longer needed
		_ = os.Remove(b.file.Name())
	}
}

var errBodyTooLarge = &model.FileError{Total: 1, Problems: []model.Problem{
	{Message: fmt.Sprintf("the upload is over the limit of %d MiB: send it in parts, under the same run", unpack.MaxBytes>>20)},
}}

func bodyError(err error) error {
	if disk, ok := errors.AsType[*fs.PathError](err); ok {
		return echo.NewHTTPError(http.StatusServiceUnavailable,
			fmt.Sprintf("the server has no room for the upload (%v): try again shortly", disk.Err)).SetInternal(err)
	}
	return echo.NewHTTPError(http.StatusRequestTimeout, "the upload was cut short, and nothing was stored: send it again")
}
