package image

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"context"
	"debug/elf"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
)

// tree is a layer's content, by absolute path.
type tree map[string]entry

type entry struct {
	kind    byte
	mode    int64
	content []byte
	link    string
}

func (s Spec) layers() ([]v1.Layer, error) {
	files := tree{"/tmp": {kind: tar.TypeDir, mode: 0o1777}}
	for to, content := range s.Files {
		files.add(to, entry{kind: tar.TypeReg, mode: 0o644, content: []byte(content)})
	}
	for to, from := range s.Copy {
		if err := files.copyIn(to, from); err != nil {
			return nil, err
		}
	}
	top, err := files.layer()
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
	files := tree{}
	for applet := range strings.FieldsSeq(string(applets)) {
		files.add("/bin/"+applet, entry{kind: tar.TypeSymlink, mode: 0o777, link: "busybox"})
	}
	if err := files.copyIn("/bin/busybox", busybox); err != nil {
		return nil, err
	}
	return files.layer()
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

func (t tree) add(name string, e entry) {
	name = path.Join("/", name)
	t[name] = e
	for dir := path.Dir(name); dir != "/"; dir = path.Dir(dir) {
		if _, ok := t[dir]; !ok {
			t[dir] = entry{kind: tar.TypeDir, mode: 0o755}
		}
	}
}

func (t tree) copyIn(to, from string) error {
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
		// The mode is fixed, so that the local umask cannot make a file unreadable for the image's user.
		mode := int64(0o644)
		if info.Mode()&0o100 != 0 {
			mode = 0o755
		}
		t.add(path.Join(to, strings.TrimPrefix(file, root)), entry{kind: tar.TypeReg, mode: mode, content: content})
		return nil
	})
}

func (t tree) layer() (v1.Layer, error) {
	var plain bytes.Buffer
	archive := tar.NewWriter(&plain)
	for _, name := range slices.Sorted(maps.Keys(t)) {
		e := t[name]
		header := &tar.Header{Name: name[1:], Typeflag: e.kind, Mode: e.mode, Size: int64(len(e.content)), Linkname: e.link}
		if err := archive.WriteHeader(header); err != nil {
			return nil, err
		}
		if _, err := archive.Write(e.content); err != nil {
			return nil, err
		}
	}
	if err := archive.Close(); err != nil {
		return nil, err
	}

	// The layer is compressed here once, because the library would compress it again for each digest and upload.
	var compressed bytes.Buffer
	zip, err := gzip.NewWriterLevel(&compressed, gzip.BestSpeed)
	if err != nil {
		return nil, err
	}
	_, err = plain.WriteTo(zip)
	if err := errors.Join(err, zip.Close()); err != nil {
		return nil, err
	}
	return tarball.LayerFromOpener(func() (io.ReadCloser, error) {
		return io.NopCloser(bytes.NewReader(compressed.Bytes())), nil
	})
}
