package image

import (
	"os"
	"strings"
)

// Scripts for an App.
const (
	// Idle runs until it is told to stop, and then stops at once.
	Idle = "trap exit TERM; sleep 2147483647 & wait"
	// Crash fails at once.
	Crash = "exit 1"
)

const buildPrefix = "build="

// App is a tiny stand-in for a user's application. It logs its build, then runs its script.
type App struct {
	// Build identifies a push. It is also in the file /build.
	Build string
	// Script is for busybox's sh. It is Idle if empty.
	Script string
	// Arch is this machine's if empty.
	Arch string
}

// Spec describes the application's image.
func (a App) Spec() Spec {
	script := a.Script
	if script == "" {
		script = Idle
	}
	return Spec{
		Busybox:    true,
		Arch:       a.Arch,
		Files:      map[string]string{"/build": a.Build},
		Entrypoint: []string{"/bin/sh", "-c", `echo "` + buildPrefix + `$(cat /build)"` + "\n" + script},
	}
}

// BuildInLog is the build that wrote a container's log, or "" if the container did not run an App.
func BuildInLog(log string) string {
	for line := range strings.Lines(log) {
		if build, ok := strings.CutPrefix(line, buildPrefix); ok {
			return strings.TrimSuffix(build, "\n")
		}
	}
	return ""
}

// Operator describes the image that the Dockerfile builds, around a binary that is built already.
func Operator(binary string) Spec {
	const roots = "/etc/ssl/certs/ca-certificates.crt"
	spec := Spec{Copy: map[string]string{"/manager": binary}, Entrypoint: []string{"/manager"}}
	// Copy the public CAs from the path that Debian, Fedora or macOS uses.
	for _, bundle := range []string{roots, "/etc/pki/tls/certs/ca-bundle.crt", "/etc/ssl/cert.pem"} {
		if _, err := os.Stat(bundle); err == nil {
			spec.Copy[roots] = bundle
			break
		}
	}
	return spec
}
