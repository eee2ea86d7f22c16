package unpack

import (
	"archive/zip"
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
)

// maxDirectoryBytes leaves 800 bytes for each of the most files allowed. A directory is held in memory whole, at
// several times its size.
const maxDirectoryBytes = 8 << 20

// zip spools an archive to disk, since its directory comes last.
func (w *walker) zip(body *bufio.Reader, file File, layer int) error {
	spool, err := os.CreateTemp("", "paretoboard-upload-*.zip")
	if err != nil {
		return fmt.Errorf("spooling a zip file: %w", err)
	}
	// Where an open file can be removed, not even a crash leaves it behind.
	if os.Remove(spool.Name()) != nil {
		defer os.Remove(spool.Name())
	}
	defer spool.Close()
	size, err := io.Copy(spool, body)
	if err != nil {
		return fmt.Errorf("spooling a zip file: %w", err)
	}

	members, unpacked, err := w.listZip(spool, size, file.Name)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(members, func(f *zip.File) bool { return f.Name == "xl/workbook.xml" }) {
		w.content += unpacked
		w.files += len(members) - 1
		file.Workbook = io.NewSectionReader(spool, 0, size)
		return w.visit(file)
	}
	for _, member := range members {
		if err := w.zipMember(member, file, layer); err != nil {
			return err
		}
	}
	return nil
}

// listZip returns an archive's files and their size, once they are known to be within the limits. The sizes that it
// declares can be trusted, as the zip package refuses a file that turns out larger.
func (w *walker) listZip(spool io.ReaderAt, size int64, name string) (members []*zip.File, unpacked int64, err error) {
	directory := &limitedReaderAt{source: spool, left: maxDirectoryBytes}
	archive, err := zip.NewReader(directory, size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // no path is ever opened
		return nil, 0, damaged(name, err)
	}
	directory.unlimited = true

	members = slices.DeleteFunc(archive.File, func(f *zip.File) bool { return f.Mode().IsDir() })
	if w.files+len(members) > MaxFiles {
		return nil, 0, errTooManyFiles
	}
	for _, member := range members {
		if unpacked += int64(min(member.UncompressedSize64, MaxBytes+1)); w.content+unpacked > MaxBytes {
			return nil, 0, errTooLarge
		}
	}
	return members, unpacked, nil
}

func (w *walker) zipMember(member *zip.File, archive File, layer int) error {
	const encrypted = 1 // a bit of the flags
	if member.Flags&encrypted != 0 {
		return &Error{File: archive.Name, Message: "the zip file has a password: pack it without one"}
	}
	// Members may overlap, so that a small archive has its bytes decoded many times.
	w.packaging += int64(min(member.CompressedSize64, maxPackagingBytes))
	body, err := member.Open()
	if err != nil {
		return damaged(archive.Name, err)
	}
	defer body.Close()
	return w.member(body, archive, File{Name: member.Name}, layer)
}

// limitedReaderAt lets only so many bytes be read, until its limit is lifted.
type limitedReaderAt struct {
	source    io.ReaderAt
	left      int
	unlimited bool
}

func (r *limitedReaderAt) ReadAt(p []byte, offset int64) (int, error) {
	if r.left -= len(p); r.left < 0 && !r.unlimited {
		return 0, errTooManyFiles
	}
	return r.source.ReadAt(p, offset)
}
