// Package manifest reads Kubernetes objects from YAML and JSON files, and validates policies as the API server would. It reads
// only the given files and standard input, and makes no request.
package manifest

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// Document is one object, and where it was found.
type Document struct {
	unstructured.Unstructured
	// Source has the form "policies.yaml:12".
	Source string
}

// DefaultNamespace sets the namespace if the document has none. A value of the wrong type is kept, so that validation rejects it.
func (d Document) DefaultNamespace(namespace string) {
	if d.Object["metadata"] == nil {
		delete(d.Object, "metadata")
	}
	if written, _, _ := unstructured.NestedFieldNoCopy(d.Object, "metadata", "namespace"); written == nil || written == "" {
		d.SetNamespace(namespace)
	}
}

// Read returns the objects in files and folders. The path "-" is stdin.
func Read(paths []string, recursive bool, stdin io.Reader) ([]Document, error) {
	var documents []Document
	for _, path := range paths {
		files, err := expand(path, recursive)
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			found, err := readFile(file, stdin)
			if err != nil {
				return nil, err
			}
			documents = append(documents, found...)
		}
	}
	return documents, nil
}

func readFile(file string, stdin io.Reader) ([]Document, error) {
	var data []byte
	var err error
	if file == "-" {
		file = "stdin"
		data, err = io.ReadAll(stdin)
	} else {
		data, err = os.ReadFile(file)
	}
	if err != nil {
		return nil, err
	}
	return Parse(file, data)
}

// expand lists a folder's manifests. It skips hidden files, which editors and archivers create, and kustomizations, which need not
// have a kind.
func expand(path string, recursive bool) ([]string, error) {
	if info, err := os.Stat(path); path == "-" || err != nil || !info.IsDir() {
		return []string{path}, nil //nolint:nilerr // Reading the file reports the error.
	}
	var files []string
	err := fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		base := strings.ToLower(entry.Name())
		switch hidden := strings.HasPrefix(base, "."); {
		case entry.IsDir() && (hidden || !recursive):
			return fs.SkipDir
		case entry.IsDir(), hidden, strings.HasPrefix(base, "kustomization."):
		case slices.Contains([]string{".yaml", ".yml", ".json"}, filepath.Ext(base)):
			files = append(files, filepath.Join(path, name))
		}
		return nil
	})
	switch {
	case err != nil:
		return nil, fmt.Errorf("reading %s: %w", path, err)
	case len(files) == 0:
		return nil, fmt.Errorf("%s holds no .yaml, .yml or .json file; -R also reads its subfolders", path)
	}
	return files, nil
}
