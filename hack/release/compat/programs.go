package compat

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var (
	// operatorFlag matches a flag's two lines as the flag package prints them.
	operatorFlag = regexp.MustCompile(`(?m)^  -([\w-]+).*\n\s+(.*)$`)
	// pluginFlag matches a flag's line as cobra prints it.
	pluginFlag = regexp.MustCompile(`(?m)^ +(?:(-\w), )?(--[\w-]+)(.*)$`)
	// flagDefault matches the default that a library adds to a flag's usage, or a last sentence such as "Default: info."
	flagDefault = regexp.MustCompile(`\(default (.*)\)$|Default: (\S+)\.$`)
	variable    = regexp.MustCompile(`\b[A-Z]+(?:_[A-Z]+)+\b`)
	commandList = regexp.MustCompile(`Available Commands:\n((?:  .*\n)+)`)
)

// build compiles a main package into the tree's bin folder. Go does not link it again while it is up to date.
func build(ctx context.Context, dir, goPackage, name string) (string, error) {
	program, err := filepath.Abs(filepath.Join(dir, "bin", name))
	if err != nil {
		return "", err
	}
	command := exec.CommandContext(ctx, "go", "build", "-ldflags", "-s -w", "-o", program, goPackage)
	command.Dir = dir
	if output, err := command.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building %s: %w: %s", name, err, output)
	}
	return program, nil
}

func help(ctx context.Context, program string, words ...string) (string, error) {
	command := exec.CommandContext(ctx, program, append(words, "--help")...)
	command.Env = []string{}
	output, err := command.CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("running %s: %w: %s", command, err, output)
	}
	return string(output), nil
}

func describeFlag(name, usage string) []string {
	lines := []string{"the flag " + name}
	if match := flagDefault.FindStringSubmatch(usage); match != nil {
		lines = append(lines, fmt.Sprintf("the default %s of the flag %s", strings.Trim(match[1]+match[2], `"`), name))
	}
	return lines
}

// operatorSettings asks the built operator for its flags, and finds out which environment variables it reads.
func operatorSettings(ctx context.Context, dir string) ([]string, error) {
	program, err := build(ctx, dir, ".", "manager")
	if err != nil {
		return nil, err
	}
	text, err := help(ctx, program)
	if err != nil {
		return nil, err
	}
	var found []string
	candidates := variable.FindAllString(text, -1)
	for _, match := range operatorFlag.FindAllStringSubmatch(text, -1) {
		found = append(found, describeFlag("--"+match[1], match[2])...)
		candidates = append(candidates, "SHIPKEEPER_"+strings.ToUpper(strings.ReplaceAll(match[1], "-", "_")))
	}
	for _, name := range candidates {
		// The operator refuses this value in any variable that it reads, unless the variable accepts any text.
		command := exec.CommandContext(ctx, program, "--version")
		command.Env = []string{name + "=not a valid value"}
		output, err := command.CombinedOutput()
		if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
			return nil, err
		}
		if err != nil && strings.Contains(string(output), name) {
			found = append(found, "the variable "+name)
		}
	}
	return found, nil
}

// pluginCommands asks the built kubectl plugin for its commands and their flags.
func pluginCommands(ctx context.Context, dir string) ([]string, error) {
	program, err := build(ctx, dir, "./cmd/kubectl-shipkeeper", "kubectl-shipkeeper")
	if err != nil {
		return nil, err
	}
	return subcommands(ctx, program, nil)
}

func subcommands(ctx context.Context, program string, words []string) ([]string, error) {
	text, err := help(ctx, program, words...)
	if err != nil {
		return nil, err
	}
	var found []string
	if len(words) > 0 {
		name := strings.Join(words, " ")
		found = append(found, "the command "+name)
		// The description and the examples come before the flags, and may have lines that look like one.
		_, flags, _ := strings.Cut(text, "Flags:\n")
		for _, match := range pluginFlag.FindAllStringSubmatch(flags, -1) {
			found = append(found, describeFlag(match[2]+" of "+name, match[3])...)
			if match[1] != "" {
				found = append(found, fmt.Sprintf("the short form %s of the flag %s of %s", match[1], match[2], name))
			}
		}
	}
	if list := commandList.FindStringSubmatch(text); list != nil {
		for line := range strings.Lines(list[1]) {
			below, err := subcommands(ctx, program, slices.Concat(words, strings.Fields(line)[:1]))
			if err != nil {
				return nil, err
			}
			found = append(found, below...)
		}
	}
	return found, nil
}
