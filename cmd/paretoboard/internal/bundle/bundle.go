// Package bundle packs what the upload command names into one compressed body.
//
// One body is one upload, which the server stores whole or not at all, and which can be withdrawn whole. It is kept in
// a temporary file, so that memory doesn't grow with it and every retry sends the same bytes, even those of a pipe.
package bundle

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zip"

	"paretoboard/internal/model"
	"paretoboard/internal/number"
)

// Stdin is the path that stands for standard input.
const Stdin = "-"

// Limits are those of one upload. Checking them here spares packing and sending what the server would refuse.
type Limits struct {
	Files int
	// Bytes bounds the files' sizes, added up.
	Bytes int64
}

// Bundle is the body of an upload: a gzip of one file, or a zip of several under their paths.
type Bundle struct {
	Body *io.SectionReader
	// Name is the one file's name, from which the server may read a workload. For a zip it describes the files.
	Name string
	// Files counts the files in the body, and Hidden lists those of folders that were left out.
	Files  int
	Hidden []string

	spool *os.File
}

// Pack bundles files, folders with all that is in them, and [Stdin]. The caller must close the bundle.
func Pack(ctx context.Context, paths []string, stdin io.Reader, limits Limits) (*Bundle, error) {
	found := &finder{limits: limits, seen: map[string]bool{}}
	for _, path := range paths {
		if err := found.add(path); err != nil {
			return nil, err
		}
	}
	if len(found.files) == 0 {
		return nil, model.Errorf(model.Invalid, "there are no files in %s: check that the benchmark wrote its results there", strings.Join(paths, ", "))
	}

	spool, err := os.CreateTemp("", "paretoboard-upload-")
	if err != nil {
		return nil, fmt.Errorf("make room to pack the upload, perhaps by setting TMPDIR: %w", err)
	}
	_ = os.Remove(spool.Name()) // Where an open file can be removed, not even a kill leaves it behind.
	b := &Bundle{Name: nameOf(found.files[0]), Files: len(found.files), Hidden: found.hidden, spool: spool}
	p := &packer{stdin: stdin, limit: limits.Bytes}
	if b.Files == 1 && !found.hasFolder {
		err = p.gzip(ctx, spool, found.files[0])
	} else {
		b.Name, err = describe(found.files), p.zip(ctx, spool, found.files)
	}
	size, seekErr := spool.Seek(0, io.SeekCurrent)
	if err != nil || seekErr != nil {
		b.Close()
		return nil, errors.Join(err, seekErr)
	}
	b.Body = io.NewSectionReader(spool, 0, size)
	return b, nil
}

// Close removes the body.
func (b *Bundle) Close() {
	_ = b.spool.Close()
	_ = os.Remove(b.spool.Name())
}

// nameOf gives the name under which the server reports on a file, which is the path as it was typed.
func nameOf(path string) string {
	if path == Stdin {
		return "stdin"
	}
	return strings.ToValidUTF8(filepath.ToSlash(path), "?")
}

// describe names a zip by its count of files and the folder that holds them all. It names no file, as the server would
// take a workload in that name for the other files' too.
func describe(files []string) string {
	folder := path.Dir(nameOf(files[0]))
	for _, file := range files {
		for folder != path.Dir(folder) && !strings.HasPrefix(nameOf(file), folder+"/") {
			folder = path.Dir(folder)
		}
	}
	if folder == path.Dir(folder) {
		return number.Count(len(files), "file")
	}
	return number.Count(len(files), "file") + " in " + folder
}

// packer copies files while it counts their bytes.
type packer struct {
	stdin         io.Reader
	limit, copied int64
}

func (p *packer) gzip(ctx context.Context, w io.Writer, path string) error {
	compressor := gzip.NewWriter(w)
	if err := p.copy(ctx, compressor, path); err != nil {
		return err
	}
	return compressor.Close()
}

// zip is chosen over tar, which would need the size of a pipe in advance.
func (p *packer) zip(ctx context.Context, w io.Writer, paths []string) error {
	archive := zip.NewWriter(w)
	for _, path := range paths {
		member, err := archive.Create(nameOf(path))
		if err != nil {
			return err
		}
		if err := p.copy(ctx, member, path); err != nil {
			return err
		}
	}
	return archive.Close()
}

func (p *packer) copy(ctx context.Context, w io.Writer, path string) error {
	source, err := p.open(path)
	if err != nil {
		return unreadable(path, err)
	}
	// A read of a terminal or a pipe can't be interrupted, so it is left behind instead.
	pipe, feed := io.Pipe()
	defer pipe.Close()
	defer context.AfterFunc(ctx, func() { feed.CloseWithError(context.Cause(ctx)) })()
	go func() {
		defer source.Close()
		if _, err := io.Copy(feed, source); err != nil {
			feed.CloseWithError(unreadable(path, err))
		}
		feed.CloseWithError(nil)
	}()

	n, err := io.Copy(w, io.LimitReader(pipe, p.limit-p.copied+1))
	if p.copied += n; p.copied > p.limit {
		return tooLarge("with %s the files pass %d MiB, which is the limit of one upload: name only result files, or send them in parts",
			nameOf(path), p.limit>>20)
	}
	return err
}

func (p *packer) open(path string) (io.ReadCloser, error) {
	if path == Stdin {
		return io.NopCloser(p.stdin), nil
	}
	return os.Open(path)
}

func tooLarge(format string, args ...any) error { return model.Errorf(model.TooLarge, format, args...) }
