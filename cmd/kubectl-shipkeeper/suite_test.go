package main_test

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/rand"

	"shipkeeper.dev/shipkeeper/controllers"
	"shipkeeper.dev/shipkeeper/internal/engine"
	"shipkeeper.dev/shipkeeper/test/apiserver"
)

func TestPlugin(t *testing.T) { apiserver.RunSuite(t, "kubectl shipkeeper") }

var (
	server *apiserver.Server
	// release is the directory with the krew manifest, this platform's archive and the archive's extracted files.
	release string
)

var _ = BeforeSuite(func(ctx SpecContext) {
	release = GinkgoT().TempDir()
	output, err := exec.CommandContext(ctx, apiserver.RepoPath("hack", "krew", "package.sh"),
		"1.2.3", "https://downloads.example", release, runtime.GOOS+"/"+runtime.GOARCH).CombinedOutput()
	Expect(err).NotTo(HaveOccurred(), "%s", output)
	output, err = exec.CommandContext(ctx, "tar", "-xzf", filepath.Join(release, archiveName), "-C", release).CombinedOutput()
	Expect(err).NotTo(HaveOccurred(), "%s", output)
	server = apiserver.Start()
})

const archiveName = "kubectl-shipkeeper_v1.2.3_" + runtime.GOOS + "_" + runtime.GOARCH + ".tar.gz"

type result struct {
	Code        int
	Out, Errors string
}

// shipkeeper runs the built plugin outside the checkout. The arguments are split at spaces.
func shipkeeper(arguments string, stdin ...string) result {
	GinkgoHelper()
	return run(filepath.Join(release, "kubectl-shipkeeper"), arguments, stdin...)
}

func kubectl(arguments string, stdin ...string) result {
	GinkgoHelper()
	return run(filepath.Join(os.Getenv("KUBEBUILDER_ASSETS"), "kubectl"), arguments, stdin...)
}

func run(program, arguments string, stdin ...string) result {
	GinkgoHelper()
	command := exec.CommandContext(context.Background(), program, strings.Fields(arguments)...)
	var out, errors bytes.Buffer
	command.Dir, command.Stdin, command.Stdout, command.Stderr = release, strings.NewReader(strings.Join(stdin, "\n---\n")), &out, &errors
	command.Env = []string{"KUBECONFIG=" + server.Kubeconfig, "HOME=" + release, "PATH=" + release, "TERM=xterm"}
	err := command.Run()
	Expect(command.ProcessState).NotTo(BeNil(), "%v", err)
	GinkgoWriter.Printf("$ %s\n%s%s", arguments, &out, &errors)
	return result{Code: command.ProcessState.ExitCode(), Out: out.String(), Errors: errors.String()}
}

// exit matches a result that has the exit code, and whose output has a line that starts with each pattern.
func exit(code int, lines ...string) OmegaMatcher {
	matchers := []OmegaMatcher{HaveField("Code", code)}
	for _, line := range lines {
		matchers = append(matchers, HaveField("Out", MatchRegexp("(?m)^"+line)))
	}
	return And(matchers...)
}

func haveStderr(text string) OmegaMatcher { return HaveField("Errors", ContainSubstring(text)) }

func failWith(text string) OmegaMatcher { return And(exit(2), haveStderr(text)) }

func startOperator(changes ...func(*apiserver.Settings)) *apiserver.Operator {
	GinkgoHelper()
	return server.StartOperator(func(env *engine.Env) error {
		_, err := controllers.Setup(env, controllers.Options{})
		return err
	}, changes...)
}

func policy(kind, namespace, name, spec string) string {
	return "apiVersion: shipkeeper.dev/v1alpha1\nkind: " + kind + "\nmetadata: {namespace: '" + namespace + "', name: " + name + "}\nspec: {" + spec + "}\n"
}

func defaultsPolicy(namespace, name, extraFields string) string {
	return policy("ResourceDefaultPolicy", namespace, name, "containers: [{requests: {cpu: 100m}}], "+extraFields)
}

// taintPolicy returns a policy that taints one node with example.com/NAME:NoSchedule.
func taintPolicy(namespace, name string, node *corev1.Node, extraFields string) string {
	return policy("TaintPolicy", namespace, name, "nodes: {names: ["+node.Name+"]}, taints: [{key: example.com/"+name+", effect: NoSchedule}], "+extraFields)
}

// apply creates policies, and deletes them when the spec ends.
func apply(policies ...string) {
	GinkgoHelper()
	Expect(kubectl("create --validate=false -f -", policies...)).To(exit(0))
	DeferCleanup(func() { kubectl("delete --ignore-not-found --wait=false -f -", policies...) })
}

func newNode(taints ...corev1.Taint) *corev1.Node {
	GinkgoHelper()
	node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: "node-" + rand.String(5)}, Spec: corev1.NodeSpec{Taints: taints}}
	server.Create(node)
	return node
}

func taintsOf(node *corev1.Node) []string {
	GinkgoHelper()
	stored := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: node.Name}}
	server.Reload(stored)
	var keys []string
	for _, taint := range stored.Spec.Taints {
		if name, ours := strings.CutPrefix(taint.Key, "example.com/"); ours {
			keys = append(keys, name)
		}
	}
	return keys
}

func deployment(namespace, name string) *appsv1.Deployment {
	labels := map[string]string{"app": name}
	return &appsv1.Deployment{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name},
		Spec: appsv1.DeploymentSpec{
			Replicas: new(int32(2)), Selector: &metav1.LabelSelector{MatchLabels: labels},
			Template: corev1.PodTemplateSpec{
				ObjectMeta: metav1.ObjectMeta{Labels: labels},
				Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "app", Image: "registry.example/app:1"}}},
			},
		},
	}
}

// asTenant returns the flags of a user who may do anything in one namespace, and nothing elsewhere.
func asTenant(namespace string) string {
	GinkgoHelper()
	Expect(kubectl("create rolebinding tenant --clusterrole cluster-admin --user " + namespace + " -n " + namespace)).To(exit(0))
	flags := " --as " + namespace + " -n " + namespace
	Eventually(kubectl).WithArguments("auth can-i list pods" + flags).Should(exit(0))
	return flags
}
