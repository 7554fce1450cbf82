package workload

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/utils/ptr"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/filter"
	"shipkeeper.dev/shipkeeper/internal/text"
)

// SecretsStoreDriver is the name of the Secrets Store CSI driver.
const SecretsStoreDriver = "secrets-store.csi.k8s.io"

// The kinds of a v1alpha1.ConfigReference.
const (
	KindSecret    = "Secret"
	KindConfigMap = "ConfigMap"
	KindClaim     = "PersistentVolumeClaim"
)

// Used names what a pod's containers read, in the pod's namespace. Each list of names is sorted.
type Used struct {
	Secrets    []string
	ConfigMaps []string
	// ProviderClasses are the SecretProviderClasses of the Secrets Store CSI driver.
	ProviderClasses []string
	// Required lists the objects and the keys without which the pod cannot start. An object comes before its keys.
	Required []v1alpha1.ConfigReference
}

// Uses returns what the pod's containers read through their environment and volumes.
// Pull secrets, storage credentials and debug containers are left out: they cannot make a container crash.
func Uses(spec *corev1.PodSpec) Used {
	var used Used
	for _, container := range Containers(spec) {
		used.addEnvironment(container)
	}
	for _, volume := range spec.Volumes {
		used.addVolume(&volume)
	}
	for _, names := range []*[]string{&used.Secrets, &used.ConfigMaps, &used.ProviderClasses} {
		*names = SortedValidNames(*names)
	}
	return used
}

// SortedValidNames sorts the names of objects, and drops duplicates and invalid names.
func SortedValidNames(names []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(filter.Keep(names, validName))))
}

// validName is needed because the API server does not validate every reference in a pod.
func validName(name string) bool { return len(validation.IsDNS1123Subdomain(name)) == 0 }

func (u *Used) add(kind, name string, optional *bool, items ...corev1.KeyToPath) {
	switch kind {
	case KindSecret:
		u.Secrets = append(u.Secrets, name)
	case KindConfigMap:
		u.ConfigMaps = append(u.ConfigMaps, name)
	}
	if ptr.Deref(optional, false) || !validName(name) {
		return
	}
	for _, item := range append([]corev1.KeyToPath{{}}, items...) {
		// The API server does not limit the length of a volume's key, and a WorkloadRecord does.
		if ref := (v1alpha1.ConfigReference{Kind: kind, Name: name, Key: text.Name(item.Key)}); !slices.Contains(u.Required, ref) {
			u.Required = append(u.Required, ref)
		}
	}
}

func (u *Used) addEnvironment(container *corev1.Container) {
	for _, from := range container.EnvFrom {
		if ref := from.SecretRef; ref != nil {
			u.add(KindSecret, ref.Name, ref.Optional)
		}
		if ref := from.ConfigMapRef; ref != nil {
			u.add(KindConfigMap, ref.Name, ref.Optional)
		}
	}
	for _, variable := range container.Env {
		if variable.ValueFrom == nil {
			continue
		}
		if ref := variable.ValueFrom.SecretKeyRef; ref != nil {
			u.add(KindSecret, ref.Name, ref.Optional, corev1.KeyToPath{Key: ref.Key})
		}
		if ref := variable.ValueFrom.ConfigMapKeyRef; ref != nil {
			u.add(KindConfigMap, ref.Name, ref.Optional, corev1.KeyToPath{Key: ref.Key})
		}
	}
}

func (u *Used) addVolume(volume *corev1.Volume) {
	switch {
	case volume.Secret != nil:
		u.add(KindSecret, volume.Secret.SecretName, volume.Secret.Optional, volume.Secret.Items...)
	case volume.ConfigMap != nil:
		u.add(KindConfigMap, volume.ConfigMap.Name, volume.ConfigMap.Optional, volume.ConfigMap.Items...)
	case volume.PersistentVolumeClaim != nil:
		u.add(KindClaim, volume.PersistentVolumeClaim.ClaimName, nil)
	case volume.Projected != nil:
		for _, projection := range volume.Projected.Sources {
			if source := projection.Secret; source != nil {
				u.add(KindSecret, source.Name, source.Optional, source.Items...)
			}
			if source := projection.ConfigMap; source != nil {
				u.add(KindConfigMap, source.Name, source.Optional, source.Items...)
			}
		}
	case volume.CSI != nil:
		if ref := volume.CSI.NodePublishSecretRef; ref != nil {
			u.add(KindSecret, ref.Name, nil)
		}
		if volume.CSI.Driver == SecretsStoreDriver {
			u.ProviderClasses = append(u.ProviderClasses, volume.CSI.VolumeAttributes["secretProviderClass"])
		}
	}
}
