package cluster

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

const cgroupMount = "/sys/fs/cgroup"

// hierarchies lists the one hierarchy of cgroup v2, or those of v1.
func hierarchies() []string {
	if _, err := os.Stat(filepath.Join(cgroupMount, "cgroup.controllers")); err == nil {
		return []string{cgroupMount}
	}
	var dirs []string
	entries, _ := os.ReadDir(cgroupMount)
	for _, entry := range entries {
		if entry.IsDir() {
			dirs = append(dirs, filepath.Join(cgroupMount, entry.Name()))
		}
	}
	return dirs
}

func checkCgroups() error {
	roots := hierarchies()
	if len(roots) == 0 {
		return errors.New("kubelets need cgroups, and none are mounted at " + cgroupMount)
	}
	probe := filepath.Join(roots[0], "probe."+strconv.Itoa(os.Getpid()))
	if err := os.Mkdir(probe, 0o755); err != nil {
		return fmt.Errorf("kubelets need to create cgroups: %w", err)
	}
	return os.Remove(probe)
}

// makeCgroup gives a node its own root cgroup, because a kubelet removes the cgroups of pods that it does not run.
func makeCgroup(name string) error {
	for _, root := range hierarchies() {
		dir := filepath.Join(root, name)
		if err := os.MkdirAll(dir, 0o755); err != nil {
			return err
		}
		prepare := inheritCPUs
		if root == cgroupMount {
			prepare = delegateControllers
		}
		if err := prepare(root, dir); err != nil {
			return fmt.Errorf("preparing cgroup %s: %w", dir, err)
		}
	}
	return nil
}

// inheritCPUs fills in a v1 cpuset, which starts out empty and so admits no process.
func inheritCPUs(root, dir string) error {
	for _, file := range []string{"cpuset.cpus", "cpuset.mems"} {
		value, err := os.ReadFile(filepath.Join(root, file))
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(dir, file), value, 0); err != nil {
			return err
		}
	}
	return nil
}

// delegateControllers enables the cgroup v2 controllers that a kubelet requires.
func delegateControllers(root, dir string) error {
	available, err := os.ReadFile(filepath.Join(root, "cgroup.controllers"))
	if err != nil {
		return err
	}
	var enable []string
	for controller := range strings.FieldsSeq(string(available)) {
		if slices.Contains([]string{"cpu", "cpuset", "memory", "hugetlb", "pids"}, controller) {
			enable = append(enable, "+"+controller)
		}
	}
	for _, parent := range []string{root, dir} {
		if err := os.WriteFile(filepath.Join(parent, "cgroup.subtree_control"), []byte(strings.Join(enable, " ")), 0); err != nil {
			return err
		}
	}
	return nil
}

// cgroupsUnder lists the cgroups whose name matches a pattern and all below them, parents first.
func cgroupsUnder(pattern string) []string {
	var dirs []string
	for _, root := range hierarchies() {
		tops, _ := filepath.Glob(filepath.Join(root, pattern))
		for _, top := range tops {
			// Errors are ignored, because a cgroup may be removed during the walk.
			_ = filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
				if err == nil && entry.IsDir() {
					dirs = append(dirs, path)
				}
				return nil
			})
		}
	}
	return dirs
}

// removeCgroups waits for the last containers to end, as a cgroup that holds a process cannot be removed.
func removeCgroups(ctx context.Context, pattern string) error {
	return poll(ctx, func(context.Context) error {
		for _, dir := range slices.Backward(cgroupsUnder(pattern)) {
			if err := os.Remove(dir); err != nil {
				return err
			}
		}
		return nil
	})
}

// KillContainer sends SIGKILL to a container's processes. The id is the one in the pod's status.
func (c *Cluster) KillContainer(id string) error {
	id = strings.TrimPrefix(id, "containerd://")
	for _, dir := range cgroupsUnder(c.nodeScope("*")) {
		if filepath.Base(dir) != id {
			continue
		}
		if pids, err := os.ReadFile(filepath.Join(dir, "cgroup.procs")); err == nil && killListed(string(pids)) > 0 {
			return nil
		}
	}
	return fmt.Errorf("container %q does not run in cluster %s", id, c.Name)
}
