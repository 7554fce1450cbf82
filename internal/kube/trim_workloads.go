package kube

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// These annotations hold what is worked out from a template before it is trimmed.
// They are not valid annotation keys, so no stored object has them.
const (
	templateHashKey   = "template hash"
	settingsHashKey   = "settings hash"
	templateImagesKey = "template images"
	unprobedKey       = "unprobed containers"
)

// TemplateHash returns a short digest of a cached workload's whole pod template.
func TemplateHash(cached metav1.Object) string {
	return cached.GetAnnotations()[templateHashKey]
}

// HashTemplate returns a short digest of an untrimmed pod template.
func HashTemplate(template *corev1.PodTemplateSpec) string {
	encoded, _ := json.Marshal(template) // A decoded template always encodes.
	return Hash(encoded)
}

// Hash returns a short digest.
func Hash(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:8])
}

// SettingsHash returns HashSettings of a cached workload's pod spec.
func SettingsHash(cached metav1.Object) string {
	return cached.GetAnnotations()[settingsHashKey]
}

// HashSettings returns a short digest of an untrimmed pod spec without its containers' images and resources,
// which are the fields that Shipkeeper writes.
func HashSettings(spec corev1.PodSpec) string {
	for _, containers := range []*[]corev1.Container{&spec.InitContainers, &spec.Containers} {
		*containers = slices.Clone(*containers)
		for i := range *containers {
			(*containers)[i].Image, (*containers)[i].Resources = "", corev1.ResourceRequirements{}
		}
	}
	return HashTemplate(&corev1.PodTemplateSpec{Spec: spec})
}

// Unprobed returns UnprobedIn of a cached workload's pod spec.
func Unprobed(cached metav1.Object) []string {
	return strings.Fields(cached.GetAnnotations()[unprobedKey])
}

// UnprobedIn names the containers of an untrimmed pod spec that are ready as soon as they have started.
func UnprobedIn(spec *corev1.PodSpec) (names []string) {
	for _, container := range spec.Containers {
		if container.ReadinessProbe == nil && container.StartupProbe == nil && len(spec.ReadinessGates) == 0 {
			names = append(names, container.Name)
		}
	}
	return names
}

// TemplateImage returns a container's image in the template of a cached ReplicaSet or Job that belongs to a workload.
// It is "" if the template has no such container.
func TemplateImage(cached metav1.Object, container string) string {
	for line := range strings.SplitSeq(cached.GetAnnotations()[templateImagesKey], "\n") {
		if name, image, _ := strings.Cut(line, "="); name == container {
			return image
		}
	}
	return ""
}

func trimWorkload(object *metav1.ObjectMeta, template *corev1.PodTemplateSpec) {
	trimMeta(object)
	if TemplateHash(object) == "" {
		metav1.SetMetaDataAnnotation(object, templateHashKey, HashTemplate(template))
		metav1.SetMetaDataAnnotation(object, settingsHashKey, HashSettings(template.Spec))
		metav1.SetMetaDataAnnotation(object, unprobedKey, strings.Join(UnprobedIn(&template.Spec), " "))
	}
	template.Spec = trimmedPodSpec(&template.Spec)
}

// trimOwned keeps only the template's annotations and images for a ReplicaSet or Job that links pods to their workload.
func trimOwned(object *metav1.ObjectMeta, template *corev1.PodTemplateSpec, workloadKinds ...string) {
	if owner := metav1.GetControllerOfNoCopy(object); owner != nil {
		for _, kind := range workloadKinds {
			if owner.APIVersion+"/"+owner.Kind == kind {
				trimMeta(object)
				keepImages(object, &template.Spec)
				template.Spec, template.Labels = corev1.PodSpec{}, nil
				return
			}
		}
	}
	trimWorkload(object, template)
}

// keepImages holds the images as text, which is a fifth of the size of an empty corev1.Container.
func keepImages(object *metav1.ObjectMeta, spec *corev1.PodSpec) {
	var lines []string
	for _, container := range slices.Concat(spec.InitContainers, spec.Containers) {
		lines = append(lines, container.Name+"="+container.Image)
	}
	if len(lines) > 0 {
		metav1.SetMetaDataAnnotation(object, templateImagesKey, strings.Join(lines, "\n"))
	}
}

func TrimDeployment(d *appsv1.Deployment) {
	trimWorkload(&d.ObjectMeta, &d.Spec.Template)
}

func TrimStatefulSet(s *appsv1.StatefulSet) {
	trimWorkload(&s.ObjectMeta, &s.Spec.Template)
	s.Spec.VolumeClaimTemplates = nil
}

// TrimDaemonSet keeps what says which nodes the DaemonSet targets.
func TrimDaemonSet(d *appsv1.DaemonSet) {
	whole := d.Spec.Template.Spec
	trimWorkload(&d.ObjectMeta, &d.Spec.Template)
	spec := &d.Spec.Template.Spec
	spec.NodeSelector, spec.Affinity, spec.Tolerations, spec.HostNetwork = whole.NodeSelector, whole.Affinity, whole.Tolerations, whole.HostNetwork
}

func TrimCronJob(c *batchv1.CronJob) {
	trimWorkload(&c.ObjectMeta, &c.Spec.JobTemplate.Spec.Template)
}

func TrimReplicaSet(r *appsv1.ReplicaSet) {
	trimOwned(&r.ObjectMeta, &r.Spec.Template, "apps/v1/Deployment", "argoproj.io/v1alpha1/Rollout")
	r.Spec.Selector = nil
}

func TrimJob(j *batchv1.Job) {
	trimOwned(&j.ObjectMeta, &j.Spec.Template, "batch/v1/CronJob")
	j.Spec.Selector = nil
}
