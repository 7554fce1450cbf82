package secretsync

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"
)

// Used names what a pod's containers read, in the pod's namespace. Each list is sorted.
type Used struct {
	Secrets    []string
	ConfigMaps []string
	// ProviderClasses are the SecretProviderClasses of the Secrets Store CSI driver.
	ProviderClasses []string
}

// Uses returns what the pod's containers read through their environment and volumes.
// Pull secrets, storage credentials and debug containers are left out: they cannot make a container crash.
func Uses(spec *corev1.PodSpec) Used {
	var used Used
	for _, container := range slices.Concat(spec.InitContainers, spec.Containers) {
		used.addEnvironment(&container)
	}
	for _, volume := range spec.Volumes {
		used.addVolume(&volume)
	}
	return Used{Secrets: sortedValidNames(used.Secrets), ConfigMaps: sortedValidNames(used.ConfigMaps), ProviderClasses: sortedValidNames(used.ProviderClasses)}
}

func (u *Used) addEnvironment(container *corev1.Container) {
	for _, from := range container.EnvFrom {
		if from.SecretRef != nil {
			u.Secrets = append(u.Secrets, from.SecretRef.Name)
		}
		if from.ConfigMapRef != nil {
			u.ConfigMaps = append(u.ConfigMaps, from.ConfigMapRef.Name)
		}
	}
	for _, variable := range container.Env {
		if variable.ValueFrom == nil {
			continue
		}
		if ref := variable.ValueFrom.SecretKeyRef; ref != nil {
			u.Secrets = append(u.Secrets, ref.Name)
		}
		if ref := variable.ValueFrom.ConfigMapKeyRef; ref != nil {
			u.ConfigMaps = append(u.ConfigMaps, ref.Name)
		}
	}
}

func (u *Used) addVolume(volume *corev1.Volume) {
	switch {
	case volume.Secret != nil:
		u.Secrets = append(u.Secrets, volume.Secret.SecretName)
	case volume.ConfigMap != nil:
		u.ConfigMaps = append(u.ConfigMaps, volume.ConfigMap.Name)
	case volume.Projected != nil:
		for _, projection := range volume.Projected.Sources {
			if projection.Secret != nil {
				u.Secrets = append(u.Secrets, projection.Secret.Name)
			}
			if projection.ConfigMap != nil {
				u.ConfigMaps = append(u.ConfigMaps, projection.ConfigMap.Name)
			}
		}
	case volume.CSI != nil:
		if ref := volume.CSI.NodePublishSecretRef; ref != nil {
			u.Secrets = append(u.Secrets, ref.Name)
		}
		if volume.CSI.Driver == csiDriver {
			u.ProviderClasses = append(u.ProviderClasses, volume.CSI.VolumeAttributes["secretProviderClass"])
		}
	}
}

// sortedValidNames sorts names, and drops duplicates and invalid names. The API server does not validate every reference in a pod.
func sortedValidNames(names []string) []string {
	names = slices.DeleteFunc(names, func(name string) bool { return len(validation.IsDNS1123Subdomain(name)) > 0 })
	slices.Sort(names)
	return slices.Compact(names)
}
