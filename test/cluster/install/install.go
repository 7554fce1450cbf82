// Package install writes a kustomize overlay for config/default, as a user would. It writes only to the directory that it is given.
package install

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Names in config/default.
const (
	Namespace  = "shipkeeper-system"
	Deployment = "shipkeeper-controller-manager"
	Container  = "manager"

	placeholderImage = "registry.example/shipkeeper"
)

// Overlay is what to change in config/default.
type Overlay struct {
	// Env sets the operator's environment variables.
	Env map[string]string
	// Components lists kustomize components, by their path in the repository.
	Components []string
	// Patches lists strategic merge patches, in YAML.
	Patches []string
	// Resources lists further objects, in YAML. Each names its own namespace.
	Resources []string
}

type kustomization struct {
	Resources  []string       `json:"resources"`
	Components []string       `json:"components,omitempty"`
	Images     []imageSetting `json:"images"`
	Patches    []patch        `json:"patches,omitempty"`
}

type imageSetting struct {
	Name    string `json:"name"`
	NewName string `json:"newName"`
	Digest  string `json:"digest"`
}

type patch struct {
	Patch string `json:"patch"`
}

// Write makes dir a kustomization that installs the image repository@digest from the checkout at root.
func (o Overlay) Write(dir, root, repository, digest string) error {
	toRoot, err := relative(dir, root)
	if err != nil {
		return err
	}
	k := kustomization{
		Resources: []string{filepath.Join(toRoot, "config", "default")},
		Images:    []imageSetting{{Name: placeholderImage, NewName: repository, Digest: digest}},
	}
	for _, component := range o.Components {
		k.Components = append(k.Components, filepath.Join(toRoot, component))
	}
	for i, resource := range o.Resources {
		file := fmt.Sprintf("resource-%d.yaml", i)
		if err := os.WriteFile(filepath.Join(dir, file), []byte(resource), 0o600); err != nil {
			return err
		}
		k.Resources = append(k.Resources, file)
	}
	if len(o.Env) > 0 {
		k.Patches = append(k.Patches, patch{o.envPatch()})
	}
	for _, text := range o.Patches {
		k.Patches = append(k.Patches, patch{text})
	}
	text, err := json.Marshal(k)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, "kustomization.yaml"), text, 0o600)
}

func (o Overlay) envPatch() string {
	var env []string
	for _, name := range slices.Sorted(maps.Keys(o.Env)) {
		env = append(env, fmt.Sprintf("{name: %q, value: %q}", name, o.Env[name]))
	}
	return fmt.Sprintf(`apiVersion: apps/v1
kind: Deployment
metadata: {name: %s, namespace: %s}
spec: {template: {spec: {containers: [{name: %s, env: [%s]}]}}}
`, Deployment, Namespace, Container, strings.Join(env, ", "))
}

// relative returns the relative path from one directory to another, because kustomize refuses an absolute path.
func relative(from, to string) (string, error) {
	paths := []string{from, to}
	for i, path := range paths {
		absolute, err := filepath.Abs(path)
		if err != nil {
			return "", err
		}
		if paths[i], err = filepath.EvalSymlinks(absolute); err != nil {
			return "", err
		}
	}
	return filepath.Rel(paths[0], paths[1])
}
