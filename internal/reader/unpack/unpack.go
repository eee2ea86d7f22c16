// Package unpack finds the files within a request's body: gzip, zip, tar and multipart, nested in any order and told
// by their content. It holds the limits on an upload's size, and keeps no file in memory.
package unpack

import (
	"archive/tar"
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"mime"
	"mime/multipart"
	"path"
	"regexp"
	"strings"

	"github.com/klauspost/compress/gzip"
)

// PeekSize is how far into a file its format may be looked for.
const PeekSize = 256 << 10

// File is a file that holds no others.
type File struct {
	// Name is the file's path within its archives. It may be empty.
	Name string
	// Packed is true for one of the files of an archive or a form, and false for a body that is one file.
	Packed bool
	// FormField is the name of a part of a form that has no file name.
	FormField string
	// Exactly one of Body and Workbook is set. Neither is valid once the visit is over.
	Body     *bufio.Reader
	Workbook *io.SectionReader
}

// Error says why an upload can't be unpacked: it is damaged, or past a limit.
type Error struct {
	File    string
	Message string
}

func (e *Error) Error() string { return e.Message }

// Walk calls visit for each file in a body. The content type matters only for the boundary of a form.
//
// It returns an [*Error], or the error of the context, of the body or of visit. Those of the context, the body and the
// limits are returned whatever visit has made of them.
func Walk(ctx context.Context, body io.Reader, name, contentType string, visit func(File) error) error {
	w := &walker{ctx: ctx, visit: visit}
	if _, params, err := mime.ParseMediaType(contentType); err == nil {
		w.boundary = params["boundary"]
	}
	err := w.walk(&request{walker: w, body: body}, File{Name: name}, 0)
	return cmp.Or(w.stopped, err)
}

type walker struct {
	ctx      context.Context
	visit    func(File) error
	boundary string

	files int
	// content counts the bytes of files, and packaging those of the archives around them.
	content, packaging int64
	// stopped is the first error that ends the walk from below a decoder, which may hide or reword it.
	stopped error
	// buffers has one for each layer of packaging, since an archive may hold thousands of small files.
	buffers [maxLayers + 1]*bufio.Reader
}

// formStart matches a boundary and the first header of a part.
var formStart = regexp.MustCompile(`^\s*--([^\r\n]{1,70}?)[ \t]*\r?\n(?i:content-[a-z-]+):`)

func (w *walker) walk(source io.Reader, file File, layer int) error {
	if layer > maxLayers {
		return &Error{File: file.Name, Message: fmt.Sprintf("archives are nested over the limit of %d deep: unpack some", maxLayers)}
	}
	if w.buffers[layer] == nil {
		w.buffers[layer] = bufio.NewReaderSize(nil, PeekSize)
	}
	counter := &countingReader{walker: w, source: source}
	body := w.buffers[layer]
	body.Reset(counter)
	head, _ := body.Peek(512) // the counter keeps the error

	var open func(*bufio.Reader, File, int) error
	switch {
	case bytes.HasPrefix(head, []byte("\x1f\x8b")):
		open = w.gzip
	case bytes.HasPrefix(head, []byte("PK\x03\x04")), bytes.HasPrefix(head, []byte("PK\x05\x06")):
		open = w.zip
	case len(head) > 262 && string(head[257:262]) == "ustar" && bytes.IndexByte(head[:257], 0) >= 0:
		open = w.tar
	case formStart.Match(head), layer == 0 && w.boundary != "" && bytes.Contains(head, []byte("--"+w.boundary)):
		open = w.form
	}
	if err := counter.classify(open != nil); err != nil {
		return err
	}
	if open == nil {
		open = w.plain
	}
	err := open(body, file, layer)
	if err == nil {
		// What wasn't read counts towards the limit too, and a checksum comes last.
		_, err = io.Copy(io.Discard, body)
	}
	if counter.err != nil {
		return damaged(file.Name, counter.err)
	}
	return err
}

func (w *walker) plain(body *bufio.Reader, file File, _ int) error {
	file.Body = body
	return w.visit(file)
}

// member walks a file of an archive or a form.
func (w *walker) member(source io.Reader, archive, file File, layer int) error {
	if w.files++; w.files > MaxFiles {
		return errTooManyFiles
	}
	file.Name, file.Packed = strings.TrimPrefix(file.Name, "./"), true
	if archive.Packed {
		file.Name = archive.Name + "/" + file.Name
	}
	if over := len(file.Name) - maxNameBytes; over > 0 {
		file.Name = "…" + strings.ToValidUTF8(file.Name[over:], "")
	}
	return w.walk(source, file, layer+1)
}

func (w *walker) gzip(body *bufio.Reader, file File, layer int) error {
	text, err := gzip.NewReader(body)
	if err != nil {
		return damaged(file.Name, err)
	}
	if strings.EqualFold(path.Ext(file.Name), ".gz") {
		file.Name = file.Name[:len(file.Name)-len(".gz")]
	}
	file.Name = cmp.Or(file.Name, text.Name)
	return w.walk(text, file, layer+1)
}

func (w *walker) tar(body *bufio.Reader, file File, layer int) error {
	archive := tar.NewReader(body)
	for {
		header, err := archive.Next()
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil && !errors.Is(err, tar.ErrInsecurePath): // no path is ever opened
			return damaged(file.Name, err)
		case header.Typeflag == tar.TypeDir, header.Typeflag == tar.TypeXGlobalHeader:
			continue
		case header.Typeflag == tar.TypeLink:
			continue // it is a second name of a file that has been read
		}
		if err := w.member(archive, file, File{Name: header.Name}, layer); err != nil {
			return err
		}
	}
}

func (w *walker) form(body *bufio.Reader, file File, layer int) error {
	boundary := w.boundary
	head, _ := body.Peek(512) // as in walk
	if match := formStart.FindSubmatch(head); match != nil {
		boundary = string(match[1])
	}
	form := multipart.NewReader(io.MultiReader(body, strings.NewReader("\r\n"), unexpectedEOF{}), boundary)
	for {
		part, err := form.NextPart()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return damaged(file.Name, err)
		}
		// Part.FileName would drop the folders, which tell apart the files of a sweep.
		_, params, _ := mime.ParseMediaType(part.Header.Get("Content-Disposition"))
		member := File{Name: params["filename"]}
		if member.Name == "" {
			member = File{Name: params["name"], FormField: params["name"]}
		}
		if err := w.member(part, file, member, layer); err != nil {
			return err
		}
	}
}

// unexpectedEOF follows a form, whose last boundary should end the reading first. The multipart package takes a plain end
// within a part's headers for that boundary.
type unexpectedEOF struct{}

func (unexpectedEOF) Read([]byte) (int, error) { return 0, io.ErrUnexpectedEOF }

func damaged(name string, cause error) error {
	if known, ok := errors.AsType[*Error](cause); ok {
		return known
	}
	return &Error{File: name, Message: fmt.Sprintf("the archive is damaged or cut short (%v): pack or download it again", cause)}
}
