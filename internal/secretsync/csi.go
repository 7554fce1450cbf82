package secretsync

import (
	"context"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shipkeeper.dev/shipkeeper/internal/workload"
)

// To find the Secrets that the CSI driver syncs for a pod, and, after a restart, those that may have a backup.
// +kubebuilder:rbac:groups=secrets-store.csi.x-k8s.io,resources=secretproviderclasses,verbs=get;list
// To see that the driver has served the pod.
// +kubebuilder:rbac:groups=secrets-store.csi.x-k8s.io,resources=secretproviderclasspodstatuses,verbs=get

const (
	csiGroup        = "secrets-store.csi.x-k8s.io"
	csiManagedLabel = "secrets-store.csi.k8s.io/managed"
)

var secretProviderClass = kind{group: csiGroup, name: "SecretProviderClass", versions: []string{"v1"}, read: readProviderClass}

// writtenByDriver reports whether the CSI driver syncs the Secret, which may be nil.
func writtenByDriver(secret *corev1.Secret) bool {
	return secret != nil && secret.Labels[csiManagedLabel] == "true"
}

func readProviderClass(object *unstructured.Unstructured) []source {
	var sources []source
	for _, synced := range fields(object.Object).objects("spec", "secretObjects") {
		var keys []string
		for _, entry := range synced.objects("data") {
			keys = append(keys, strings.TrimSpace(entry.text("key")))
		}
		sources = append(sources, source{
			onlyKeys:    keys,
			object:      object,
			secret:      strings.TrimSpace(synced.text("secretName")),
			needsNewPod: true,
			noRefresh: "is fetched again for the new pod's files. From version 1.6 the driver writes this Secret from each pod's files," +
				" stale ones too; before that, only under rotation or recreate",
		})
	}
	return sources
}

// mountedSources returns the sources among the SecretProviderClasses that the pod mounts. Other classes are ignored, because
// the driver would not write their Secrets for the pod's replacement.
func (s *Syncer) mountedSources(ctx context.Context, pod *corev1.Pod) ([]source, error) {
	var sources []source
	for _, name := range workload.Uses(&pod.Spec).ProviderClasses {
		class, err := s.csiObject(ctx, secretProviderClass.name, pod.Namespace, name)
		if err != nil {
			return nil, err
		}
		status, err := s.csiObject(ctx, "SecretProviderClassPodStatus", pod.Namespace, pod.Name+"-"+pod.Namespace+"-"+name)
		if err != nil {
			return nil, err
		}
		for _, src := range readProviderClass(class) {
			if !field[bool](status.Object, "status", "mounted") {
				src.unhealthy = "is not mounted in the pod"
			}
			sources = append(sources, src)
		}
	}
	return sources, nil
}

// csiObject returns an object with no spec or status if there is none.
func (s *Syncer) csiObject(ctx context.Context, kind, namespace, name string) (*unstructured.Unstructured, error) {
	object := &unstructured.Unstructured{}
	object.SetAPIVersion(csiGroup + "/v1")
	object.SetKind(kind)
	if err := s.client.Get(ctx, client.ObjectKey{Namespace: namespace, Name: name}, object); err != nil && !absent(err) {
		return nil, fmt.Errorf("reading %s %s: %w", kind, name, err)
	}
	return object, nil
}
