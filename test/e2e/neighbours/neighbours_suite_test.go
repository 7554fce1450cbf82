// This suite runs Shipkeeper beside the real Argo Rollouts controller, Helm and Flux's apply code. `make test-gitops` builds them.
package neighbours_test

import (
	"context"
	"encoding/json"
	"os"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	. "shipkeeper.dev/shipkeeper/test/e2e/framework"
)

func TestNeighbours(t *testing.T) {
	RunSuite(t, "Shipkeeper beside other tools", startArgoRollouts, InstallOperator)
}

func startArgoRollouts() {
	Kubectl("apply", "--server-side", "--kustomize", RepoPath("bin", "argo-rollouts-crds"))
	Kubectl("wait", "--for=condition=Established", "customresourcedefinitions", "--all", "--timeout", Patience.String())
	log, err := os.Create(Cluster.LogFile("argo-rollouts"))
	Expect(err).NotTo(HaveOccurred())
	defer log.Close()
	ctx, stop := context.WithCancel(context.Background())
	DeferCleanup(stop)
	controller := Cluster.Command(ctx, "rollouts-controller", "--kubeconfig", Cluster.Kubeconfig(), "--leader-elect=false")
	controller.Stdout, controller.Stderr = log, log
	Expect(controller.Start()).To(Succeed())
}

var badApp = App{Build: "bad", Script: CrashScript}

// app is a workload named app, whose pods have the label app=app, in a namespace of its own.
type app struct {
	namespace, image string
	watch            PolicyRef
}

// newApp pushes the build A.
func newApp() *app {
	GinkgoHelper()
	namespace := NewNamespace()
	a := &app{namespace: namespace, image: Registry.Ref(namespace, "app:dev"), watch: Policy(v1alpha1.KindImageWatch, namespace, "follow")}
	a.push("A")
	return a
}

func (a *app) push(build string) (digest string) {
	GinkgoHelper()
	return Registry.Push(a.image, App{Build: build})
}

// template is the pod template, as JSON. A pod that is not pinned gets whatever the tag names.
func (a *app) template() string {
	template := PodTemplate("app", a.image)
	template.Spec.Containers[0].ImagePullPolicy = "Always"
	encoded, err := json.Marshal(template)
	Expect(err).NotTo(HaveOccurred())
	return string(encoded)
}

// follow creates the ImageWatch, with further fields of its spec, once the workload runs.
func (a *app) follow(fields string) {
	GinkgoHelper()
	WaitForBuild(a.namespace, "app", "A")
	Apply(a.namespace, `
apiVersion: shipkeeper.dev/v1alpha1
kind: ImageWatch
metadata: {name: follow}
spec: {images: [{tags: [dev]}], interval: 5s, `+fields+`}`)
	a.expect("A", v1alpha1.StateCurrent)
}

// expect waits until all pods run a build, and the policy has the workload in a state.
func (a *app) expect(build string, state v1alpha1.State) {
	GinkgoHelper()
	WaitForBuild(a.namespace, "app", build)
	a.watch.Check()
	a.watch.WaitForState("app", state)
	WaitForBuild(a.namespace, "app", build)
}

func (a *app) kubectl(args ...string) string {
	GinkgoHelper()
	return Kubectl(append(args, "--namespace", a.namespace)...)
}

// field returns a function that reads a JSONPath of an object, for Eventually.
func (a *app) field(object, path string) func() string {
	return func() string { return a.kubectl("get", object, "--output=jsonpath={"+path+"}") }
}
