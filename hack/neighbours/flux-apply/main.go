// Command flux-apply applies the manifests on its standard input with Flux's own code, and prints what Flux did to each object.
// Its options are those that kustomize-controller 1.10 uses for a Kustomization with no settings. It writes only those objects.
package main

import (
	"context"
	"fmt"
	"os"

	"github.com/fluxcd/pkg/ssa"
	"github.com/fluxcd/pkg/ssa/normalize"
	"github.com/fluxcd/pkg/ssa/utils"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/config"
)

const fieldManager = "kustomize-controller"

func main() {
	if err := apply(context.Background()); err != nil {
		fmt.Fprintln(os.Stderr, "flux-apply:", err)
		os.Exit(1)
	}
}

func apply(ctx context.Context) error {
	objects, err := utils.ReadObjects(os.Stdin)
	if err != nil {
		return err
	}
	if err := normalize.UnstructuredList(objects); err != nil {
		return err
	}
	connection, err := config.GetConfig()
	if err != nil {
		return err
	}
	cluster, err := client.New(connection, client.Options{})
	if err != nil {
		return err
	}
	manager := ssa.NewResourceManager(cluster, nil, ssa.Owner{Field: fieldManager, Group: "kustomize.toolkit.fluxcd.io"})
	manager.SetOwnerLabels(objects, "apps", "flux-system")

	// Flux takes over the fields of these managers, and so removes those that the manifest lacks.
	options := ssa.DefaultApplyOptions()
	options.Cleanup.Annotations = []string{corev1.LastAppliedConfigAnnotation}
	options.Cleanup.FieldManagers = []ssa.FieldManager{{Name: "kubectl", OperationType: metav1.ManagedFieldsOperationApply}}
	for _, name := range []string{"kubectl", "before-first-apply", fieldManager} {
		options.Cleanup.FieldManagers = append(options.Cleanup.FieldManagers, ssa.FieldManager{Name: name, OperationType: metav1.ManagedFieldsOperationUpdate})
	}
	changes, err := manager.ApplyAll(ctx, objects, options)
	if err == nil {
		fmt.Println(changes)
	}
	return err
}
