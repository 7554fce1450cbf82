package source

import (
	"context"
	"slices"

	appsv1 "k8s.io/api/apps/v1"

	"shipkeeper.dev/shipkeeper/hack/release/command"
)

// Build runs kustomize on dir.
func Build(ctx context.Context, kustomize, dir string) (Objects, error) {
	output, err := command.Output(ctx, kustomize, "build", dir)
	if err != nil {
		return nil, err
	}
	return Parse(output)
}

// BuildWithImage runs kustomize on dir and sets the operator's image. Unlike `kustomize edit set image`, it changes no file.
func BuildWithImage(ctx context.Context, kustomize, dir, image string) (Objects, error) {
	objects, err := Build(ctx, kustomize, dir)
	if err != nil {
		return nil, err
	}
	deployment, err := One[appsv1.Deployment](objects, "Deployment")
	if err != nil {
		return nil, err
	}
	deployment.Spec.Template.Spec.Containers[0].Image = image
	objects[slices.Index(objects, objects.OfKind("Deployment")[0])], err = Manifest(deployment)
	return objects, err
}
