package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	imageplan "shipkeeper.dev/shipkeeper/controllers/image/plan"
	"shipkeeper.dev/shipkeeper/internal/kube"
	"shipkeeper.dev/shipkeeper/internal/record"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

// unpinnedWorkload is a workload whose next pod would run the wrong build, now that no ImageWatch pins it.
type unpinnedWorkload struct {
	Kind      string                  `json:"kind"`
	Namespace string                  `json:"namespace"`
	Name      string                  `json:"name"`
	Images    []imageplan.UnsafeImage `json:"images"`

	ref kube.Ref
}

// unpinnedWorkloads skips the images that a running operator still follows.
func (s *session) unpinnedWorkloads(ctx context.Context, operatorGone bool) (found []unpinnedWorkload, unreadable []error, err error) {
	var records v1alpha1.WorkloadRecordList
	if err = s.reader.List(ctx, &records); apierrors.IsForbidden(err) {
		_ = s.tolerateForbidden(err, "WorkloadRecords in all namespaces") // It returns nil for a Forbidden error.
		err = s.tolerateForbidden(s.reader.List(ctx, &records, client.InNamespace(s.namespace)), "WorkloadRecords in "+describeNamespace(s.namespace))
	}
	if meta.IsNoMatchError(err) {
		s.printNote("The WorkloadRecords are gone with their CustomResourceDefinition, so it is not known which workloads were rolled back.")
		return nil, nil, nil
	}
	for i := range records.Items {
		stored := &records.Items[i]
		ref, owned := record.WorkloadOf(stored)
		if !owned || !imageplan.MayBeUnsafe(stored.Spec.Images) {
			continue
		}
		w, err := s.findUnsafeImages(ctx, ref, stored.Spec.Images)
		if client.IgnoreNotFound(err) != nil {
			unreadable = append(unreadable, fmt.Errorf("%s is left as it is, for you to pin: %w", ref, err))
		}
		if w.Images = slices.DeleteFunc(w.Images, func(u imageplan.UnsafeImage) bool { return u.Followed && !operatorGone }); len(w.Images) > 0 {
			found = append(found, w)
		}
	}
	return found, unreadable, err
}

// findUnsafeImages reports on the workload that holds the pod template. For a Rollout, that may be a Deployment.
func (s *session) findUnsafeImages(ctx context.Context, ref kube.Ref, imageRecord *v1alpha1.ImageRecord) (unpinnedWorkload, error) {
	live, err := s.getWorkload(ctx, ref)
	if err != nil {
		return unpinnedWorkload{}, err
	}
	if deployment, found := workload.ReferencedDeployment(live); found {
		return s.findUnsafeImages(ctx, deployment, imageRecord)
	}
	w := unpinnedWorkload{Kind: ref.Kind, Namespace: ref.Namespace, Name: ref.Name, ref: ref}
	template, err := workload.TemplateOf(live)
	if err == nil {
		w.Images, err = imageplan.UnsafeImages(template, imageRecord)
	}
	return w, err
}

func (s *session) getWorkload(ctx context.Context, ref kube.Ref) (*unstructured.Unstructured, error) {
	// Anyone who can edit a namespace can write a record that names any kind.
	if !workload.HasWritableTemplate(ref.GroupKind()) {
		return nil, errors.New("an ImageWatch follows no workload of that kind")
	}
	mapping, err := s.reader.Mapper.RESTMapping(ref.GroupKind())
	if err != nil {
		return nil, err
	}
	live := &unstructured.Unstructured{}
	live.SetGroupVersionKind(mapping.GroupVersionKind)
	return live, s.reader.Get(ctx, client.ObjectKey{Namespace: ref.Namespace, Name: ref.Name}, live)
}

func (s *session) unpinnedTable(found []unpinnedWorkload) {
	rows := [][]string{{"WORKLOAD", "BUILD TO WRITE", "WHY"}}
	for _, w := range found {
		for _, unsafe := range w.Images {
			rows = append(rows, []string{w.ref.String(), cmp.Or(unsafe.Build, "<none>"), unsafe.Why})
		}
	}
	s.table(rows)
}

// writeBuilds changes only the image fields that still have the value that was listed for the user to confirm.
func (s *session) writeBuilds(ctx context.Context, found []unpinnedWorkload) error {
	writer, err := s.newWriter()
	if err != nil {
		return err
	}
	var failures []error
	for _, w := range found {
		ctx, cancel := context.WithTimeout(ctx, s.timeout)
		err := retry.RetryOnConflict(retry.DefaultRetry, func() error {
			live, err := s.getWorkload(ctx, w.ref)
			if err != nil {
				return err
			}
			return writer.Edit(ctx, live, func() error {
				return workload.EditTemplate(live, func(template *corev1.PodTemplateSpec) { imageplan.WriteBuilds(template, w.Images) })
			})
		})
		if i := slices.IndexFunc(w.Images, func(u imageplan.UnsafeImage) bool { return u.Build == "" }); i >= 0 && err == nil {
			err = fmt.Errorf("the registry serves no build of %s that is known to work: push a fix", w.Images[i].Image)
		}
		if cancel(); client.IgnoreNotFound(err) != nil {
			failures = append(failures, fmt.Errorf("pinning %s: %w", w.ref, err))
		}
	}
	s.printNote("Pinned %d of %d workloads. Put the same images in their manifests, or the next apply brings the tags back.", len(found)-len(failures), len(found))
	return errors.Join(failures...)
}
