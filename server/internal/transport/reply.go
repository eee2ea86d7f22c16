package transport

import (
	"bytes"
	"fmt"
	"hash/crc64"
	"net/http"
	"strconv"
	"strings"
	"sync"

	"github.com/klauspost/compress/gzip"
	"github.com/labstack/echo/v4"
)

const (
	headerETag        = "Etag"
	headerIfNoneMatch = "If-None-Match"
	// minCompressed is the size in bytes below which compressing gains nothing.
	minCompressed = 1024
)

// Reply is a whole response, ready to be sent any number of times.
type Reply struct {
	status  int
	header  http.Header
	body    []byte
	etag    string
	gzipped func() []byte
}

var etagTable = crc64.MakeTable(crc64.ECMA)

// NewReply returns a reply.
func NewReply(status int, header http.Header, body []byte) *Reply {
	return &Reply{
		status: status, header: header, body: body,
		// It is weak because the compressed and the plain body share it.
		etag:    fmt.Sprintf(`W/"%x-%x"`, len(body), crc64.Checksum(body, etagTable)),
		gzipped: sync.OnceValue(func() []byte { return compress(body) }),
	}
}

// Send writes the reply, or 304 if the client has it already.
func (r *Reply) Send(c echo.Context) error {
	header := c.Response().Header()
	for name, values := range r.header {
		header[name] = values[:len(values):len(values)]
	}
	if r.status == http.StatusOK && isFresh(c, r.etag) {
		return c.NoContent(http.StatusNotModified)
	}
	body := r.body
	if len(body) >= minCompressed && acceptsGzip(c.Request()) {
		body = r.gzipped()
		header.Set(echo.HeaderContentEncoding, "gzip")
	}
	header.Set(echo.HeaderContentLength, strconv.Itoa(len(body)))
	c.Response().WriteHeader(r.status)
	_, err := c.Response().Write(body)
	return err
}

// isFresh gives the response an ETag, and reports whether the client has that version.
// Unless the response says otherwise, clients may keep it but must ask before they use it again.
func isFresh(c echo.Context, etag string) bool {
	header := c.Response().Header()
	header.Set(headerETag, etag)
	if header.Get(echo.HeaderCacheControl) == "" {
		header.Set(echo.HeaderCacheControl, "private, no-cache")
	}
	return strings.Contains(c.Request().Header.Get(headerIfNoneMatch), strings.TrimPrefix(etag, "W/"))
}

func acceptsGzip(r *http.Request) bool {
	for coding := range strings.SplitSeq(r.Header.Get(echo.HeaderAcceptEncoding), ",") {
		name, weight, weighted := strings.Cut(coding, ";")
		if strings.EqualFold(strings.TrimSpace(name), "gzip") {
			return !weighted || strings.Trim(weight, " q=0.") != ""
		}
	}
	return false
}

var gzipWriters = sync.Pool{New: func() any { return gzip.NewWriter(nil) }}

func compress(body []byte) []byte {
	var out bytes.Buffer
	w, _ := gzipWriters.Get().(*gzip.Writer)
	defer gzipWriters.Put(w)
	w.Reset(&out)
	_, _ = w.Write(body) // neither can fail on a buffer
	_ = w.Close()
	return out.Bytes()
}

// recorder is a response that is written to memory.
type recorder struct {
	bytes.Buffer
	header http.Header
}

func (r *recorder) Header() http.Header { return r.header }
func (*recorder) WriteHeader(int)       {}

// record runs a handler, and returns what it wrote instead of sending it.
func record(c echo.Context, handle func() error) (*Reply, error) {
	client := c.Response()
	defer c.SetResponse(client)

	written := &recorder{header: http.Header{}}
	c.SetResponse(echo.NewResponse(written, c.Echo()))
	if err := handle(); err != nil {
		return nil, err
	}
	return NewReply(c.Response().Status, written.header, written.Bytes()), nil
}
