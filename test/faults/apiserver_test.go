package faults_test

import (
	"context"
	"net/http"
	"slices"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	extensions "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clocktesting "k8s.io/utils/clock/testing"
	"sigs.k8s.io/controller-runtime/pkg/envtest"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/action"
	"shipkeeper.dev/shipkeeper/internal/secretsync"
	"shipkeeper.dev/shipkeeper/test/apiserver"
	"shipkeeper.dev/shipkeeper/test/secretproviders"
)

var _ = Describe("The operator", func() {
	var (
		connection *faultyConnection
		operator   *apiserver.Operator
		namespace  string
		taints     *v1alpha1.TaintPolicy
		crashLoops *v1alpha1.CrashLoopPolicy
	)
	patchesOf := func(node string) []string {
		return slices.DeleteFunc(operator.Writes(), func(write string) bool { return write != "PATCH /api/v1/nodes/"+node })
	}

	BeforeEach(func() {
		connection, namespace = &faultyConnection{}, server.NewNamespace()
		taints, crashLoops = newTaintPolicy(namespace), newCrashLoopPolicy(namespace)
		server.Create(taints, crashLoops, newNode(namespace+"-old"), newPod(namespace, "old"))
		operator = server.StartOperator(allKinds, connection.install, apiserver.NoWebhook)
		awaitMatched(taints, 1)
		awaitMatched(crashLoops, 1)
	})

	It("continues after the API server restarts, and does nothing twice", func(ctx context.Context) {
		api := server.Env.ControlPlane.GetAPIServer()
		// Open watches would delay the shutdown.
		connection.set(unreachable)
		Expect(api.Stop()).To(Succeed())
		connection.set(nil)
		Expect(api.Start()).To(Succeed())
		Eventually(server.Client.List).WithArguments(ctx, &v1alpha1.TaintPolicyList{}).Should(Succeed())

		server.Create(newNode(namespace+"-new"), newPod(namespace, "new"))
		awaitMatched(taints, 2)
		awaitMatched(crashLoops, 2)
		Expect(patchesOf(namespace + "-old")).To(HaveLen(1))
	})

	It("finds the objects that were created and deleted while its watches had expired", func(ctx context.Context) {
		connection.set(unreachable)
		Expect(server.Client.Delete(ctx, newPod(namespace, "old"))).To(Succeed())
		server.Create(newNode(namespace + "-new"))
		expired := map[string]bool{}
		connection.set(func(request *http.Request) (*http.Response, error) {
			if !isWatch(request) || expired[request.URL.Path] {
				return nil, nil
			}
			expired[request.URL.Path] = true
			return errorResponse(http.StatusGone, metav1.StatusReasonExpired)
		})
		awaitMatched(taints, 2)
		awaitMatched(crashLoops, 0)
		Expect(patchesOf(namespace + "-old")).To(HaveLen(1))
	})

	It("writes a patch, a status and an Event despite conflicts and 429s", func() {
		connection.set(new(writeRejecter).next)
		node := newNode(namespace + "-new")
		server.Create(node)
		Eventually(server.Target).WithArguments(taints, node.Name).Should(HaveField("State", v1alpha1.StateTainted))
		Eventually(server.Events).WithArguments(node).Should(HaveLen(1))
		Expect(patchesOf(node.Name)).To(HaveLen(1))
	})

	It("says which permission was withdrawn, while the other kinds continue", func() {
		restore := server.Withhold("replicasets")
		// The API server authorizes a watch only when it starts, so the open watches are closed.
		connection.set(nil)
		Eventually(server.Condition).WithArguments(crashLoops, v1alpha1.ConditionReady).
			Should(And(HaveField("Reason", v1alpha1.ReasonMissingPermission), HaveField("Message", ContainSubstring(`"replicasets"`))))

		server.Create(newNode(namespace + "-new"))
		awaitMatched(taints, 2)
		restore()
		awaitMatched(crashLoops, 1)
	})

	It("picks up Argo Rollouts when they are installed, and continues when they are removed", func() {
		crds := envtest.CRDInstallOptions{MaxTime: apiserver.Patience, CRDs: []*extensions.CustomResourceDefinition{{
			ObjectMeta: metav1.ObjectMeta{Name: "rollouts.argoproj.io"},
			Spec: extensions.CustomResourceDefinitionSpec{
				Group: "argoproj.io", Scope: extensions.NamespaceScoped, Names: extensions.CustomResourceDefinitionNames{Kind: "Rollout", Plural: "rollouts"},
				Versions: []extensions.CustomResourceDefinitionVersion{{
					Name: "v1alpha1", Served: true, Storage: true,
					Schema: &extensions.CustomResourceValidation{OpenAPIV3Schema: &extensions.JSONSchemaProps{Type: "object", XPreserveUnknownFields: new(true)}},
				}},
			},
		}}}
		Expect(envtest.InstallCRDs(server.Config, crds)).To(HaveLen(1))
		Eventually(server.Kubectl).WithArguments(`{"apiVersion": "argoproj.io/v1alpha1", "kind": "Rollout", "metadata": {"name": "canary"},
			"spec": {"template": {"spec": {"containers": [{"name": "app", "image": "app"}]}}}}`,
			"create", "--namespace", namespace, "--validate=false", "--filename=-").Should(ContainSubstring("created"))
		Eventually(server.Target).WithArguments(crashLoops, "canary").Should(HaveField("Kind", "Rollout"))

		Expect(envtest.UninstallCRDs(server.Config, crds)).To(Succeed())
		awaitMatched(crashLoops, 1)
		server.Create(newPod(namespace, "new"))
		awaitMatched(crashLoops, 2)
	})

	It("asks External Secrets for a sync once that is installed, and stops waiting for it once it is removed", func(ctx context.Context) {
		clock := clocktesting.NewFakeClock(time.Now())
		secrets, pod := secretsync.New(operator.Env.Cluster.Client, clock, nil), newPod(namespace, "app")
		pod.Spec.Volumes = []corev1.Volume{{Name: "db", VolumeSource: corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{SecretName: "db"}}}}
		server.Create(&corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "db"}})
		var renewal *v1alpha1.SecretRecord
		step := func() (action.SecretRenewal, error) {
			progress, err := secrets.Step(ctx, action.RenewSecrets{Pod: pod, Refresh: true, Timeout: time.Hour, Previous: renewal})
			if err == nil {
				renewal = progress.State
			}
			return progress, err
		}
		Eventually(step).Should(And(HaveField("Done", true), HaveField("Message", ContainSubstring("left alone"))))

		crds := envtest.CRDInstallOptions{MaxTime: apiserver.Patience, Paths: []string{secretproviders.CRDs(apiserver.RepoPath())}}
		Expect(envtest.InstallCRDs(server.Config, crds)).NotTo(BeEmpty())
		Eventually(server.Kubectl).WithArguments(secretproviders.ExternalSecret("db"),
			"create", "--namespace", namespace, "--validate=false", "--filename=-").Should(ContainSubstring("created"))
		clock.Step(time.Minute)
		renewal = nil
		Eventually(step).Should(HaveField("Message", ContainSubstring("awaits its provider's sync")))
		Eventually(func(g Gomega) {
			g.Expect(step()).To(HaveField("Done", false))
			g.Expect(server.Kubectl("", "get", "externalsecret/db", "--namespace", namespace, "--output=yaml")).To(ContainSubstring("force-sync"))
		}).Should(Succeed())

		Expect(envtest.UninstallCRDs(server.Config, crds)).To(Succeed())
		Eventually(step).Should(HaveField("Done", true))
	})
})
