// Package bundle has operator-sdk generate and validate the OLM bundle, and adds the fields that operator-sdk cannot derive.
// It reads PROJECT and config/, and writes only to temporary directories.
package bundle

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"shipkeeper.dev/shipkeeper/hack/release/command"
	"shipkeeper.dev/shipkeeper/hack/release/source"
	"shipkeeper.dev/shipkeeper/hack/release/tree"
)

const (
	// Dir and Dockerfile are where operator-sdk writes a bundle, relative to the project's root.
	Dir        = "bundle"
	Dockerfile = "bundle.Dockerfile"

	// openShiftVersions means OpenShift 4.17, the first with Kubernetes 1.30, and every later version.
	openShiftVersionsKey, openShiftVersions = "com.redhat.openshift.versions", "v4.17"
)

// Generator generates the bundle of the project in Root, with the given programs.
type Generator struct {
	Root, Kustomize, OperatorSDK string
}

// Generate returns the files of a validated bundle, and the Dockerfile that builds its image.
func (g Generator) Generate(ctx context.Context, release source.Release) (files tree.Files, dockerfile []byte, err error) {
	manifests := filepath.Join(g.Root, "config", "manifests")
	objects, buildErr := source.BuildWithImage(ctx, g.Kustomize, manifests, release.OperatorImage)
	icon, iconErr := os.ReadFile(filepath.Join(manifests, "icon.svg"))
	if err := errors.Join(buildErr, iconErr); err != nil {
		return nil, nil, err
	}
	if files, dockerfile, err = g.runOperatorSDK(ctx, objects, release); err != nil {
		return nil, nil, err
	}

	// operator-sdk copies every Service, but OLM creates its own for the webhooks.
	delete(files, "manifests/shipkeeper-webhook_v1_service.yaml")
	files[scorecardFile] = bytes.ReplaceAll(files[scorecardFile], []byte(source.ImageTagBase+"-scorecard"), []byte(release.ScorecardImage))
	files[annotationsFile] = fmt.Appendf(files[annotationsFile], "\n  %s: %s\n", openShiftVersionsKey, openShiftVersions)
	dockerfile = fmt.Appendf(dockerfile, "\nLABEL %s=%s\n", openShiftVersionsKey, openShiftVersions)
	if err := completeCSV(files, objects, icon, release); err != nil {
		return nil, nil, err
	}
	return files, dockerfile, g.validate(ctx, files)
}

// runOperatorSDK runs `operator-sdk generate bundle` in a temporary project, because the command always writes
// bundle.Dockerfile to its working directory.
func (g Generator) runOperatorSDK(ctx context.Context, objects source.Objects, release source.Release) (tree.Files, []byte, error) {
	project, readErr := os.ReadFile(filepath.Join(g.Root, "PROJECT"))
	input, encodeErr := tree.YAML(objects...)
	if err := errors.Join(readErr, encodeErr); err != nil {
		return nil, nil, err
	}
	dir, err := tree.Files{"PROJECT": project}.WriteTemp()
	if err != nil {
		return nil, nil, err
	}
	defer os.RemoveAll(dir)

	if _, err := command.OutputIn(ctx, dir, bytes.NewReader(input), g.OperatorSDK, "generate", "bundle", "--quiet",
		"--version", release.Version.String(),
		"--channels", strings.Join(release.Channels.Names, ","), "--default-channel", release.Channels.Default,
	); err != nil {
		return nil, nil, err
	}
	files, filesErr := tree.Read(filepath.Join(dir, Dir))
	dockerfile, dockerfileErr := os.ReadFile(filepath.Join(dir, Dockerfile))
	return files, dockerfile, errors.Join(filesErr, dockerfileErr)
}

func (g Generator) validate(ctx context.Context, files tree.Files) error {
	dir, err := files.WriteTemp()
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	_, err = command.Output(ctx, g.OperatorSDK, "bundle", "validate", dir, "--select-optional", "suite=operatorframework")
	return err
}
