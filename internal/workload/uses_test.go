package workload_test

import (
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/yaml"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

func TestWorkload(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Workload")
}

var _ = It("Uses finds what containers read, and which of it they cannot start without", func() {
	var spec corev1.PodSpec
	Expect(yaml.UnmarshalStrict([]byte(`
imagePullSecrets: [{name: pull}]
initContainers: [{name: init, envFrom: [{secretRef: {name: a}}, {configMapRef: {name: a, optional: true}}]}]
containers:
- name: app
  env:
  - {name: A, value: plain}
  - {name: B, valueFrom: {secretKeyRef: {name: b, key: k}}}
  - {name: C, valueFrom: {configMapKeyRef: {name: b, key: k, optional: true}}}
volumes:
- {name: again, secret: {secretName: a}}
- {name: invalid, secret: {secretName: ../other}}
- {name: secret, secret: {secretName: c, optional: true}}
- {name: config, configMap: {name: c, items: [{key: file, path: file}]}}
- {name: projected, projected: {sources: [{secret: {name: d, optional: true}}, {configMap: {name: d}}]}}
- {name: csi, csi: {driver: secrets-store.csi.k8s.io, nodePublishSecretRef: {name: e}, volumeAttributes: {secretProviderClass: vault}}}
- {name: data, persistentVolumeClaim: {claimName: data}}
`), &spec)).To(Succeed())
	Expect(workload.Uses(&spec)).To(Equal(workload.Used{
		Secrets: []string{"a", "b", "c", "d", "e"}, ConfigMaps: []string{"a", "b", "c", "d"}, ProviderClasses: []string{"vault"},
		Required: []v1alpha1.ConfigReference{
			{Kind: "Secret", Name: "a"}, {Kind: "Secret", Name: "b"}, {Kind: "Secret", Name: "b", Key: "k"},
			{Kind: "ConfigMap", Name: "c"}, {Kind: "ConfigMap", Name: "c", Key: "file"}, {Kind: "ConfigMap", Name: "d"},
			{Kind: "Secret", Name: "e"}, {Kind: "PersistentVolumeClaim", Name: "data"},
		},
	}))
})

var _ = It("Uses cuts a volume's key to the length that a WorkloadRecord holds", func() {
	items := []corev1.KeyToPath{{Key: strings.Repeat("k", 300), Path: "file"}}
	spec := corev1.PodSpec{Volumes: []corev1.Volume{{VolumeSource: corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{SecretName: "db", Items: items}}}}}
	Expect(workload.Uses(&spec).Required).To(HaveExactElements(HaveField("Key", ""), HaveField("Key", HaveLen(253))))
})
