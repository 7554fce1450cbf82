package olm_test

import (
	"os"
	"path/filepath"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"

	"shipkeeper.dev/shipkeeper/hack/release/source"
	. "shipkeeper.dev/shipkeeper/test/e2e/framework"
)

const olmNamespace = "olm"

// startOLM installs OLM from its own quickstart, without the package server and the public catalog. It does not wait.
func startOLM() {
	By("installing OLM")
	programs := map[string]string{}
	for _, name := range []string{"olm", "catalog", "cpb", "opm"} {
		programs["/bin/"+name] = tool(name)
	}
	image := Registry.Ref("olm:test")
	Registry.PushImage(image, ImageSpec{Busybox: true, Copy: programs})

	deploy := filepath.Join(tool("olm-source"), "deploy")
	Kubectl("apply", "--server-side", "--filename", filepath.Join(deploy, "chart", "crds"))
	Kubectl("wait", "--for=condition=Established", "customresourcedefinitions", "--all", "--timeout", Patience.String())
	quickstart, err := os.ReadFile(filepath.Join(deploy, "upstream", "quickstart", "olm.yaml"))
	Expect(err).NotTo(HaveOccurred())
	objects, err := source.Parse(quickstart)
	Expect(err).NotTo(HaveOccurred())
	for _, object := range objects.OfKind("Namespace", "ServiceAccount", "ClusterRole", "ClusterRoleBinding", "OperatorGroup") {
		Expect(K8s.Create(GinkgoT().Context(), object)).To(Succeed())
	}
	Expect(TryApply("", "apiVersion: operators.coreos.com/v1\nkind: OLMConfig\nmetadata: {name: cluster}")).To(Succeed())

	deployments, err := source.All[appsv1.Deployment](objects, "Deployment")
	Expect(err).NotTo(HaveOccurred())
	for _, deployment := range deployments {
		container := &deployment.Spec.Template.Spec.Containers[0]
		// The quickstart is older than the programs, and its probes and flags no longer fit them.
		container.Image, container.LivenessProbe, container.ReadinessProbe = image, nil, nil
		container.Args = []string{"--namespace", olmNamespace, "--writeStatusName="}
		if slices.Contains(container.Command, "/bin/catalog") {
			container.Args = append(container.Args, "--util-image", image, "--opmImage", image, "--set-workload-user-id")
		}
		Expect(K8s.Create(GinkgoT().Context(), &deployment)).To(Succeed())
	}
}

// dumpOLM adds OLM's objects and logs to the framework's report of a failed spec.
func dumpOLM() {
	if !CurrentSpecReport().Failed() {
		return
	}
	for _, arguments := range [][]string{
		{"get", "catalogsources,subscriptions,clusterserviceversions,operatorconditions", "--namespace", OperatorNamespace,
			`--output=jsonpath={range .items[*]}{.kind}/{.metadata.name} {.status.connectionState} {.status.conditions}{"\n"}{end}`},
		{"events", "--namespace", OperatorNamespace},
		{"get", "pods", "--namespace", olmNamespace},
		{"logs", "--namespace", olmNamespace, "deployment/olm-operator", "--tail=30"},
		{"logs", "--namespace", olmNamespace, "deployment/catalog-operator", "--tail=30"},
	} {
		output, err := TryKubectl(arguments...)
		GinkgoWriter.Println("\n---", arguments[:2], err, "\n"+output)
	}
}
