package bundle

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// finder lists the files that paths stand for, each once.
type finder struct {
	limits Limits
	files  []string
	// hidden lists what was passed over in folders for a name that starts with a dot.
	hidden []string
	// seen holds the real path of each file and folder, which also ends a loop of links.
	seen      map[string]bool
	hasFolder bool
}

// add takes a path that the user named, which may be a pipe.
func (f *finder) add(path string) error {
	if path == Stdin {
		if !f.seen[path] {
			f.seen[path], f.files = true, append(f.files, path)
		}
		return nil
	}
	info, err := os.Stat(path)
	if err != nil {
		return unreadable(path, err)
	}
	return f.visit(filepath.Clean(path), info)
}

func (f *finder) visit(path string, info fs.FileInfo) error {
	key := realPath(path)
	if f.seen[key] {
		return nil
	}
	f.seen[key] = true
	if info.IsDir() {
		return f.walk(path)
	}
	if len(f.files) == f.limits.Files {
		return tooLarge("there are more than %d files, which is the limit of one upload: send them in parts", f.limits.Files)
	}
	if path == Stdin {
		path = "." + string(filepath.Separator) + path
	}
	f.files = append(f.files, path)
	return nil
}

// walk follows links, as a folder of results is often put together from them.
func (f *finder) walk(folder string) error {
	f.hasFolder = true
	entries, err := os.ReadDir(folder)
	if err != nil {
		return unreadable(folder, err)
	}
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		// These hold a repository's history, an editor's drafts or secrets, which should not leave the machine.
		if strings.HasPrefix(entry.Name(), ".") {
			f.hidden = append(f.hidden, filepath.ToSlash(path))
			continue
		}
		info, err := os.Stat(path)
		if err != nil {
			return unreadable(path, err)
		}
		if info.IsDir() || info.Mode().IsRegular() {
			if err := f.visit(path, info); err != nil {
				return err
			}
		}
	}
	return nil
}

// realPath is the same for every way of naming a file, as far as that can be told.
func realPath(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}

func unreadable(path string, err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err
	}
	return fmt.Errorf("can't read %s, so nothing was sent: %w", path, err)
}
