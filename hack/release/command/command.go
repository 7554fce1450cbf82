// Package command runs the local programs that a release needs, such as kustomize, operator-sdk and opm.
package command

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"strings"
)

// Output runs a program and returns its standard output. If the program fails, the error quotes all that it printed.
func Output(ctx context.Context, program string, arguments ...string) ([]byte, error) {
	return OutputIn(ctx, "", nil, program, arguments...)
}

// OutputIn is like Output, with a working directory and a standard input. A relative program path does not depend on dir.
func OutputIn(ctx context.Context, dir string, stdin io.Reader, program string, arguments ...string) ([]byte, error) {
	path, err := exec.LookPath(program)
	if err != nil {
		return nil, err
	}
	if path, err = filepath.Abs(path); err != nil {
		return nil, err
	}
	var stderr bytes.Buffer
	command := exec.CommandContext(ctx, path, arguments...)
	command.Dir, command.Stdin, command.Stderr = dir, stdin, &stderr
	stdout, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("%s %s: %w\n%s%s", program, strings.Join(arguments, " "), err, stdout, &stderr)
	}
	return stdout, nil
}
