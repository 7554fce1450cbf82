package publish

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	v1 "github.com/google/go-containerregistry/pkg/v1"
)

// Programs builds the programs that go into images.
type Programs interface {
	// Compile builds one of the project's main packages.
	Compile(ctx context.Context, goPackage string, platform v1.Platform) ([]byte, error)
	// Tool builds one of the tools that hack/tools pins.
	Tool(ctx context.Context, name string, platform v1.Platform) ([]byte, error)
}

// Checkout builds Programs from the source tree in Dir.
type Checkout struct {
	Dir, Version string
	Log          io.Writer
}

// Compile implements Programs.
func (c Checkout) Compile(ctx context.Context, goPackage string, platform v1.Platform) ([]byte, error) {
	fmt.Fprintf(c.Log, "Compiling %s for %s\n", goPackage, &platform)
	// The output is kept, so that Go can skip linking when it is up to date.
	output := filepath.Join(c.Dir, "bin", "publish", c.Version, platform.Architecture, goPackage, "program")
	command := c.command(ctx, "go", "build", "-trimpath", "-buildvcs=false",
		"-ldflags", "-s -w -X main.version="+c.Version, "-o", output, goPackage)
	command.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+platform.OS, "GOARCH="+platform.Architecture)
	if err := command.Run(); err != nil {
		return nil, fmt.Errorf("compiling %s for %s: %w", goPackage, &platform, err)
	}
	return os.ReadFile(output)
}

// Tool implements Programs.
func (c Checkout) Tool(ctx context.Context, name string, platform v1.Platform) ([]byte, error) {
	path, err := c.command(ctx, filepath.Join(c.Dir, "hack", "tools", "build.sh"), name, platform.String()).Output()
	if err != nil {
		return nil, fmt.Errorf("building %s for %s: %w", name, &platform, err)
	}
	return os.ReadFile(strings.TrimSpace(string(path)))
}

func (c Checkout) command(ctx context.Context, program string, arguments ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, program, arguments...)
	command.Dir, command.Stderr = c.Dir, c.Log
	return command
}

// ParsePlatforms reads a list such as linux/amd64,linux/arm64.
func ParsePlatforms(text string) ([]v1.Platform, error) {
	var platforms []v1.Platform
	for entry := range strings.SplitSeq(text, ",") {
		architecture, isLinux := strings.CutPrefix(entry, "linux/")
		if !isLinux || !slices.Contains([]string{"amd64", "arm64", "ppc64le", "s390x"}, architecture) {
			return nil, fmt.Errorf("platform %q is not linux/amd64, linux/arm64, linux/ppc64le or linux/s390x", entry)
		}
		platforms = append(platforms, v1.Platform{OS: "linux", Architecture: architecture})
	}
	return platforms, nil
}
