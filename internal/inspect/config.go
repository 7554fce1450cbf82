package inspect

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/deadline"
	"shipkeeper.dev/shipkeeper/internal/diagnosis"
	"shipkeeper.dev/shipkeeper/internal/kube"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

// A pod that cannot start is reported with the name of the object or key that it lacks.
// +kubebuilder:rbac:groups="",resources=secrets;configmaps;persistentvolumeclaims,verbs=get

// maxObjects limits the requests for one pod.
const maxObjects = 32

// configObject is what a diagnosis needs of a Secret, a ConfigMap or a claim. It holds none of the values.
type configObject struct {
	// known is false if the object could not be read.
	known, exists bool
	keys          []string
	written       time.Time
}

func (o configObject) lacks(key string) bool {
	return o.known && (!o.exists || key != "" && !slices.Contains(o.keys, key))
}

// readConfig returns what a whole pod needs and lacks, and when its Secrets and ConfigMaps were written.
func (i *Inspector) readConfig(ctx context.Context, pod *corev1.Pod) (missing []v1alpha1.ConfigReference, writes []diagnosis.ConfigWrite, firstErr error) {
	used := workload.Uses(&pod.Spec)
	refs := slices.Clone(used.Required)
	for _, name := range used.Secrets {
		refs = append(refs, v1alpha1.ConfigReference{Kind: workload.KindSecret, Name: name})
	}
	for _, name := range used.ConfigMaps {
		refs = append(refs, v1alpha1.ConfigReference{Kind: workload.KindConfigMap, Name: name})
	}
	objects := map[v1alpha1.ConfigReference]configObject{}
	for n, ref := range refs {
		whole := v1alpha1.ConfigReference{Kind: ref.Kind, Name: ref.Name}
		if _, read := objects[whole]; !read && len(objects) < maxObjects {
			object, err := i.readObject(ctx, pod.Namespace, ref)
			objects[whole], firstErr = object, cmp.Or(firstErr, err)
			if !object.written.IsZero() {
				writes = append(writes, diagnosis.ConfigWrite{Object: whole, Time: object.written})
			}
		}
		if n < len(used.Required) && objects[whole].lacks(ref.Key) {
			missing = append(missing, ref)
		}
	}
	return missing, writes, firstErr
}

// Lacks tells whether an object or a key is absent, or has not been written after a time that is not zero.
// known is false if that could not be read.
func (i *Inspector) Lacks(ctx context.Context, namespace string, ref v1alpha1.ConfigReference, writtenAfter time.Time) (lacks, known bool) {
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	object, _ := i.readObject(ctx, namespace, ref)
	return object.lacks(ref.Key) || !writtenAfter.IsZero() && !object.written.After(writtenAfter), object.known
}

func (i *Inspector) readObject(ctx context.Context, namespace string, ref v1alpha1.ConfigReference) (configObject, error) {
	secret, configMap := &corev1.Secret{}, &corev1.ConfigMap{}
	object := map[string]client.Object{
		workload.KindSecret: secret, workload.KindConfigMap: configMap, workload.KindClaim: &corev1.PersistentVolumeClaim{},
	}[ref.Kind]
	if object == nil {
		// The reference came from a record that someone has edited.
		return configObject{}, nil
	}
	if err := i.cluster.Client.Get(ctx, client.ObjectKey{Namespace: namespace, Name: ref.Name}, object); err != nil {
		return configObject{known: apierrors.IsNotFound(err)}, describeFailure(ref.Kind+" "+ref.Name, err)
	}
	found := configObject{known: true, exists: true}
	found.keys = slices.Concat(slices.Collect(maps.Keys(secret.Data)), slices.Collect(maps.Keys(configMap.Data)), slices.Collect(maps.Keys(configMap.BinaryData)))
	if ref.Kind != workload.KindClaim {
		found.written = dataWritten(object)
	}
	return found, nil
}

// dataWritten is the last write by a manager of an object's data. A label that someone else adds does not count.
func dataWritten(object metav1.Object) time.Time {
	return deadline.Latest(object.GetCreationTimestamp().Time, kube.LastWriteByOwner(object, "data", "binaryData", "stringData"))
}
