package faults_test

import (
	"bytes"
	"encoding/json"
	"syscall"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
)

type logLine struct {
	Level, Msg, Target, Policy, Why string
}

// logsOf runs the real binary until it has evaluated the policies, and returns what it logged.
func logsOf(namespace string, policies []v1alpha1.Policy, flags ...string) []logLine {
	GinkgoHelper()
	var stderr bytes.Buffer
	process := operatorCommand(server.Kubeconfig, namespace, flags...)
	process.Env, process.Stderr = []string{}, &stderr
	Expect(process.Start()).To(Succeed())
	func() {
		// The buffer may be read only after the process has ended.
		defer func() {
			_ = process.Process.Signal(syscall.SIGTERM)
			_ = process.Wait()
			GinkgoWriter.Print(stderr.String())
		}()
		for _, p := range policies {
			Expect(server.Check(p).Counts).To(HaveKey(v1alpha1.StateOptedOut))
		}
	}()
	var lines []logLine
	for text := range bytes.Lines(stderr.Bytes()) {
		var line logLine
		Expect(json.Unmarshal(text, &line)).To(Succeed(), "%s", text)
		lines = append(lines, line)
	}
	return lines
}

var _ = Describe("The log of the real binary", func() {
	var (
		namespace string
		policies  []v1alpha1.Policy
		// want has a line for each kind and each of two reasons to skip a target.
		want []logLine
	)
	BeforeEach(func() {
		namespace, want = server.NewNamespace(), nil
		taints := newTaintPolicy(namespace)
		taints.Namespace, taints.Name = namespace, "taints"
		policies = []v1alpha1.Policy{taints, newTemplateDefaults(namespace, "defaults"), newCrashLoopPolicy(namespace), &v1alpha1.ImageWatch{
			ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "images"},
			// This rule matches no image here, so no registry is queried.
			Spec: v1alpha1.ImageWatchSpec{Images: []v1alpha1.ImageRule{{Tags: v1alpha1.Patterns{"dev"}}}},
		}}
		optOut := map[string]string{v1alpha1.IgnoreKey: "true"}
		selected, ignored, ignoredNode := newDeployment(namespace), newDeployment(namespace), newNode(namespace+"-ignored")
		selected.Spec.Template.Spec.Containers[0].Image = "registry.invalid/app:1"
		ignored.Name, ignored.Labels, ignoredNode.Labels = "ignored", optOut, optOut
		server.Create(selected, ignored, newNode(namespace+"-api"), ignoredNode)

		for _, p := range policies {
			p.CommonSpec().Mode = v1alpha1.ModePreview
			server.Create(p)
			prefix := "Deployment " + namespace + "/"
			if p == taints {
				prefix = "Node " + namespace + "-"
			}
			for name, why := range map[string]string{"api": "the policy is in Preview", "ignored": "it has " + v1alpha1.IgnoreKey} {
				want = append(want, logLine{Level: "DEBUG", Msg: "Skipped the target", Target: prefix + name, Policy: namespace + "/" + p.GetName(), Why: why})
			}
		}
	})

	It("says at debug level why each kind skipped a target", func() {
		Expect(logsOf(namespace, policies, "--log-level=debug")).To(ContainElements(want))
	})

	It("does not mention a skipped target at the default level", func() {
		lines := logsOf(namespace, policies)
		Expect(lines).To(ContainElement(And(HaveField("Level", "INFO"), HaveField("Msg", "Starting"))))
		Expect(lines).To(HaveEach(And(HaveField("Target", BeEmpty()), HaveField("Why", BeEmpty()), HaveField("Msg", Not(ContainSubstring("Skipped"))))))
	})
})
