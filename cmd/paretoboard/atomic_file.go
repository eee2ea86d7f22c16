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

// atomicFile is output that reaches its place complete or not at all. Half a CSV would pass for a whole one.
// It keeps its own temporary file, as atomic.WriteFile can't start again after a broken download, and makes a new file private.
type atomicFile struct {
	temp *os.File
	// path is where the temporary file goes. It is renamed to a regular file, and copied to a stream such as a pipe.
	path     string
	isStream bool
	stdout   io.Writer
}

// newAtomicFile starts a file, or standard output for the path "-". The caller must discard it, committed or not.
func newAtomicFile(path string, stdout io.Writer) (*atomicFile, error) {
	f := &atomicFile{path: path, isStream: path == "-", stdout: stdout}
	mode := os.FileMode(0o666)
	if existing, err := os.Stat(path); err == nil && !f.isStream {
		if existing.IsDir() {
			return nil, fmt.Errorf("%s is a folder: name a file in it", path)
		}
		mode, f.isStream = existing.Mode().Perm(), !existing.Mode().IsRegular()
	}

	var err error
	if f.isStream {
		if f.temp, err = os.CreateTemp("", "paretoboard-*.part"); err == nil {
			_ = os.Remove(f.temp.Name()) // A closed pipe ends the program before it can tidy up.
		}
	} else {
		if target, err := filepath.EvalSymlinks(path); err == nil {
			f.path = target
		}
		// A rename is atomic only within one file system, so the temporary file lies beside its place.
		name := filepath.Join(filepath.Dir(f.path), ".paretoboard-"+rand.Text()+".part")
		f.temp, err = os.OpenFile(name, os.O_RDWR|os.O_CREATE|os.O_EXCL, mode)
	}
	if err != nil {
		return nil, fmt.Errorf("can't write %s: %w", path, errors.Unwrap(err))
	}
	return f, nil
}

// restart empties the temporary file, and returns it to be written.
func (f *atomicFile) restart() (io.Writer, error) {
	_, err := f.temp.Seek(0, io.SeekStart)
	return f.temp, errors.Join(err, f.temp.Truncate(0))
}

// hasLines reports whether the temporary file holds at least so many lines.
func (f *atomicFile) hasLines(lines int) bool {
	text := bufio.NewReader(io.NewSectionReader(f.temp, 0, math.MaxInt64))
	for range lines {
		if _, err := text.ReadString('\n'); err != nil {
			return false
		}
	}
	return true
}

// commit puts the temporary file in its place, and returns its size.
func (f *atomicFile) commit() (int64, error) {
	size, err := f.temp.Seek(0, io.SeekEnd)
	switch {
	case err != nil:
		return 0, err
	case f.path == "-":
		return io.Copy(f.stdout, io.NewSectionReader(f.temp, 0, size))
	case f.isStream:
		stream, err := os.OpenFile(f.path, os.O_WRONLY, 0)
		if err != nil {
			return 0, err
		}
		_, err = io.Copy(stream, io.NewSectionReader(f.temp, 0, size))
		return size, errors.Join(err, stream.Close())
	}
	if err := errors.Join(f.temp.Sync(), f.temp.Close()); err != nil {
		return 0, err
	}
	return size, atomic.ReplaceFile(f.temp.Name(), f.path)
}

// discard removes the temporary file, if it is still there.
func (f *atomicFile) discard() {
	_ = f.temp.Close()
	_ = os.Remove(f.temp.Name())
}
