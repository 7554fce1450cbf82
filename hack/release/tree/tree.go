// Package tree holds a directory's files in memory. It reads and writes only the directories that it is given, and temporary ones.
package tree

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"sigs.k8s.io/yaml"
)

// Files maps slash-separated relative paths to contents.
type Files map[string][]byte

// Read loads every file under dir.
func Read(dir string) (Files, error) {
	files, root := Files{}, os.DirFS(dir)
	err := fs.WalkDir(root, ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[path], err = fs.ReadFile(root, path)
		}
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("reading %s: %w", dir, err)
	}
	return files, nil
}

// Write adds the files to dir.
func (f Files) Write(dir string) error {
	for name, content := range f {
		if !filepath.IsLocal(name) {
			return fmt.Errorf("%s is outside %s", name, dir)
		}
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, content, 0o644)); err != nil {
			return err
		}
	}
	return nil
}

// WriteTemp writes the files to a new temporary directory, which the caller must remove.
func (f Files) WriteTemp() (string, error) {
	dir, err := os.MkdirTemp("", "shipkeeper-release")
	if err != nil {
		return "", err
	}
	if err := f.Write(dir); err != nil {
		return "", errors.Join(err, os.RemoveAll(dir))
	}
	return dir, nil
}

// Replace empties dir, and then writes the files to it.
func (f Files) Replace(dir string) error {
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	return f.Write(dir)
}

// AddYAML sets the named file to a stream of YAML documents.
func AddYAML[T any](f Files, name string, documents ...T) (err error) {
	if f[name], err = YAML(documents...); err != nil {
		return fmt.Errorf("encoding %s: %w", name, err)
	}
	return nil
}

// YAML encodes a stream of YAML documents.
func YAML[T any](documents ...T) ([]byte, error) {
	encoded := make([][]byte, len(documents))
	for i, document := range documents {
		var err error
		if encoded[i], err = yaml.Marshal(document); err != nil {
			return nil, err
		}
	}
	return bytes.Join(encoded, []byte("---\n")), nil
}
