package cluster

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
)

var errNotLinux = errors.New("kubelets need Linux, and this is " + runtime.GOOS)

var programs = []string{
	"etcd", "kube-apiserver", "kube-controller-manager", "kube-scheduler", "kubelet", "kube-proxy", "kubectl", "coredns",
	"containerd", "crun", "docker-registry", "busybox", "iptables", "ip", "nsenter", "unshare",
}

// CheckHost says why kubelets cannot run on this machine, whatever is installed on it. It returns nil if they can.
func CheckHost(ctx context.Context) error {
	if runtime.GOOS != "linux" {
		return errNotLinux
	}
	if os.Geteuid() != 0 {
		return errors.New("kubelets need root")
	}
	if err := run(ctx, "unshare", "--net", "--mount", "--uts", "--pid", "--fork", "--mount-proc", "true"); err != nil {
		return fmt.Errorf("kubelets need namespaces of their own, which an unprivileged container does not allow: %w", err)
	}
	return checkCgroups()
}

// Check says why a cluster cannot start here, or returns nil.
func Check(ctx context.Context) error {
	if err := CheckHost(ctx); err != nil {
		return err
	}
	var missing []string
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil {
			missing = append(missing, program)
		}
	}
	if cniDir() == "" {
		missing = append(missing, "the CNI plugins")
	}
	if len(missing) > 0 {
		return fmt.Errorf("cannot find %s: run `make cluster-tools`", strings.Join(missing, ", "))
	}
	return nil
}

func cniDir() string {
	for _, dir := range []string{"/usr/lib/cni", "/usr/libexec/cni", "/opt/cni/bin"} {
		if _, err := os.Stat(filepath.Join(dir, "bridge")); err == nil {
			return dir
		}
	}
	return ""
}
