// Package command runs the local programs that a release needs, such as kustomize and helm.
package command

import (
	"bytes"
	"context"
	"fmt"
	"os/exec"
	"strings"
)

// Output runs a program and returns its standard output. If the program fails, the error quotes all that it printed.
func Output(ctx context.Context, program string, arguments ...string) ([]byte, error) {
	var stderr bytes.Buffer
	command := exec.CommandContext(ctx, program, arguments...)
	command.Stderr = &stderr
	stdout, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("%s %s: %w\n%s%s", program, strings.Join(arguments, " "), err, stdout, &stderr)
	}
	return stdout, nil
}
