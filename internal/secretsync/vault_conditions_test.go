package secretsync

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/yaml"
)

// The pinned CRD has no conditions, so the API server would prune these.
var _ = Describe("A VaultStaticSecret with conditions", func() {
	read := func(healthy, at string) source {
		GinkgoHelper()
		object := &unstructured.Unstructured{}
		Expect(yaml.Unmarshal([]byte(`
apiVersion: secrets.hashicorp.com/v1beta1
kind: VaultStaticSecret
metadata: {name: db, generation: 1}
spec: {destination: {name: db, create: true}}
status:
  lastGeneration: 1
  secretMAC: same
  conditions: [{type: Healthy, status: "`+healthy+`", lastTransitionTime: "2026-01-01T00:00:`+at+`Z"}]`), object)).To(Succeed())
		return readVaultStaticSecret(object)[0]
	}

	It("shows a sync of the same data", func() {
		Expect(read("True", "01").syncMarker).NotTo(Equal(read("True", "00").syncMarker))
	})

	It("shows whether the last sync worked", func() {
		Expect(read("True", "00").unhealthy).To(BeEmpty())
		Expect(read("False", "00").unhealthy).To(Equal("is not Healthy"))
	})
})
