package image

import (
	"context"
	"debug/elf"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/types"

	"shipkeeper.dev/shipkeeper/hack/release/oci"
	"shipkeeper.dev/shipkeeper/hack/release/tree"
)

func (s Spec) layers() ([]v1.Layer, error) {
	files := oci.Layer{Programs: tree.Files{}, Data: tree.Files{}, TempDirs: []string{"tmp"}}
	for to, content := range s.Files {
		files.Data[layerPath(to)] = []byte(content)
	}
	for to, from := range s.Copy {
		if err := copyInto(files, to, from); err != nil {
			return nil, err
		}
	}
	top, err := files.Build(types.DockerLayer)
	if err != nil || !s.Busybox {
		return []v1.Layer{top}, err
	}
	base, err := busyboxLayer()
	return []v1.Layer{base, top}, err
}

var busyboxLayer = sync.OnceValues(func() (v1.Layer, error) {
	busybox, err := staticBusybox()
	if err != nil {
		return nil, err
	}
	applets, err := exec.CommandContext(context.Background(), busybox, "--list").Output()
	if err != nil {
		return nil, fmt.Errorf("%s --list: %w", busybox, err)
	}
	files := oci.Layer{Programs: tree.Files{}, Symlinks: map[string]string{}}
	for applet := range strings.FieldsSeq(string(applets)) {
		if applet != "busybox" {
			files.Symlinks["bin/"+applet] = "busybox"
		}
	}
	if err := copyInto(files, "/bin/busybox", busybox); err != nil {
		return nil, err
	}
	return files.Build(types.DockerLayer)
})

func staticBusybox() (string, error) {
	busybox, err := exec.LookPath("busybox")
	if err != nil {
		return "", err
	}
	binary, err := elf.Open(busybox)
	if err != nil {
		return "", fmt.Errorf("reading %s: %w", busybox, err)
	}
	defer binary.Close()
	if slices.ContainsFunc(binary.Progs, func(p *elf.Prog) bool { return p.Type == elf.PT_INTERP }) {
		return "", fmt.Errorf("%s needs shared libraries, which an image lacks: install busybox-static", busybox)
	}
	return busybox, nil
}

// layerPath joins the elements of a path in the image, and drops the leading slash.
func layerPath(elements ...string) string { return path.Join("/", path.Join(elements...))[1:] }

// copyInto adds a local file or directory to the layer.
func copyInto(layer oci.Layer, to, from string) error {
	root, err := filepath.EvalSymlinks(from)
	if err != nil {
		return err
	}
	return filepath.WalkDir(root, func(file string, found fs.DirEntry, err error) error {
		if err != nil || found.IsDir() {
			return err
		}
		info, err := os.Stat(file)
		if err != nil {
			return err
		}
		content, err := os.ReadFile(file)
		if err != nil {
			return err
		}
		files := layer.Data
		if info.Mode()&0o100 != 0 {
			files = layer.Programs
		}
		files[layerPath(to, strings.TrimPrefix(file, root))] = content
		return nil
	})
}
