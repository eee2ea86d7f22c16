package main

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"
)

// wholeFile is output that reaches its place complete or not at all. Half a CSV would pass for a whole one.
// It keeps its own draft, as atomic.WriteFile can't start again after a broken download, and makes a new file private.
type wholeFile struct {
	draft *os.File
	// path is where the draft goes. It is renamed to a regular file, and copied to a stream such as a pipe.
	path     string
	isStream bool
	stdout   io.Writer
}

// newWholeFile starts a file, or standard output for the path "-". The caller must discard it, committed or not.
func newWholeFile(path string, stdout io.Writer) (*wholeFile, error) {
	f := &wholeFile{path: path, isStream: path == "-", stdout: stdout}
	mode := os.FileMode(0o666)
	if existing, err := os.Stat(path); err == nil && !f.isStream {
		if existing.IsDir() {
			return nil, fmt.Errorf("%s is a folder: name a file in it", path)
		}
		mode, f.isStream = existing.Mode().Perm(), !existing.Mode().IsRegular()
	}

	var err error
	if f.isStream {
		if f.draft, err = os.CreateTemp("", "paretoboard-*.part"); err == nil {
			_ = os.Remove(f.draft.Name()) // A closed pipe ends the program before it can tidy up.
		}
	} else {
		if target, err := filepath.EvalSymlinks(path); err == nil {
			f.path = target
		}
		// A rename is atomic only within one file system, so the draft lies beside its place.
		name := filepath.Join(filepath.Dir(f.path), ".paretoboard-"+rand.Text()+".part")
		f.draft, err = os.OpenFile(name, os.O_RDWR|os.O_CREATE|os.O_EXCL, mode)
	}
	if err != nil {
		return nil, fmt.Errorf("can't write %s: %w", path, errors.Unwrap(err))
	}
	return f, nil
}

// restart empties the draft, and returns it to be written.
func (f *wholeFile) restart() (io.Writer, error) {
	_, err := f.draft.Seek(0, io.SeekStart)
	return f.draft, errors.Join(err, f.draft.Truncate(0))
}

// hasLines reports whether the draft holds at least so many lines.
func (f *wholeFile) hasLines(lines int) bool {
	text := bufio.NewReader(io.NewSectionReader(f.draft, 0, math.MaxInt64))
	for range lines {
		if _, err := text.ReadString('\n'); err != nil {
			return false
		}
	}
	return true
}

// commit puts the draft in its place, and returns its size.
func (f *wholeFile) commit() (int64, error) {
	size, err := f.draft.Seek(0, io.SeekEnd)
	switch {
	case err != nil:
		return 0, err
	case f.path == "-":
		return io.Copy(f.stdout, io.NewSectionReader(f.draft, 0, size))
	case f.isStream:
		stream, err := os.OpenFile(f.path, os.O_WRONLY, 0)
		if err != nil {
			return 0, err
		}
		_, err = io.Copy(stream, io.NewSectionReader(f.draft, 0, size))
		return size, errors.Join(err, stream.Close())
	}
	if err := errors.Join(f.draft.Sync(), f.draft.Close()); err != nil {
		return 0, err
	}
	return size, atomic.ReplaceFile(f.draft.Name(), f.path)
}

// discard removes the draft, if it is still there.
func (f *wholeFile) discard() {
	_ = f.draft.Close()
	_ = os.Remove(f.draft.Name())
}
