// Package released_test checks that the current code reads everything that each release stored. It uses only a local API server.
// docs/releasing.md says how the fixtures are made.
package released_test

import (
	"context"
	"encoding/json"
	"flag"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/controllers"
	taintplan "shipkeeper.dev/shipkeeper/controllers/taint/plan"
	"shipkeeper.dev/shipkeeper/internal/engine"
	"shipkeeper.dev/shipkeeper/internal/kubeclient"
	"shipkeeper.dev/shipkeeper/internal/policy"
	"shipkeeper.dev/shipkeeper/internal/record"
	"shipkeeper.dev/shipkeeper/internal/workload"
	"shipkeeper.dev/shipkeeper/test/apiserver"
)

func TestReleased(t *testing.T) { apiserver.RunSuite(t, "What earlier releases stored") }

var _ = Describe("The fixtures", func() {
	entries, listErr := os.ReadDir("testdata")

	It("include the last release", func() {
		Expect(listErr).NotTo(HaveOccurred())
		text, err := os.ReadFile(apiserver.RepoPath("hack", "release", "last-release"))
		Expect(err).NotTo(HaveOccurred())
		words := strings.Fields(string(text))
		Expect("testdata/"+words[len(words)-2]).To(BeADirectory(), "run `make capture-release`, and commit what it writes")
	})

	for _, entry := range entries {
		Context("of "+entry.Name(), Ordered, ContinueOnFailure, func() { releaseSpecs(entry.Name()) })
	}
})

func setUpKinds(env *engine.Env) []engine.Evaluator {
	GinkgoHelper()
	var options controllers.Options
	flags := flag.NewFlagSet("manager", flag.ContinueOnError)
	options.Bind(flags)
	// The fixtures name the address of a test cluster's registry. Outside that cluster it must not be called.
	Expect(flags.Set("allowed-registries", "registry.invalid")).To(Succeed())
	kinds, err := controllers.Setup(env, options)
	Expect(err).NotTo(HaveOccurred())
	return kinds
}

// startStandby starts a replica that never gets the lease. It reads and answers admission, but changes nothing.
func startStandby(server *apiserver.Server) *engine.Env {
	GinkgoHelper()
	const lease = "shipkeeper"
	server.Create(&coordinationv1.Lease{
		ObjectMeta: metav1.ObjectMeta{Namespace: apiserver.Namespace, Name: lease},
		Spec:       coordinationv1.LeaseSpec{HolderIdentity: new("another"), LeaseDurationSeconds: new(int32(24 * 60 * 60))},
	})
	return server.StartOperator(func(env *engine.Env) error {
		setUpKinds(env)
		return nil
	}, func(s *apiserver.Settings) { s.LeaderElect, s.LeaderElectionID = true, lease }).Env
}

func releaseSpecs(version string) {
	var (
		server  *apiserver.Server
		env     *engine.Env
		stored  fixtures
		created restored
	)
	BeforeAll(func(ctx context.Context) {
		server, stored = apiserver.Start(), load(version)
		created = restore(ctx, server, slices.Concat(stored.workloads.OfKind("Deployment"), stored.workloads.OfKind("ReplicaSet"), stored.policies, stored.records))
		env = startStandby(server)
	})

	// open reads a record's workload, and then the record as a controller does.
	open := func(ctx context.Context, fixture *unstructured.Unstructured) (*workload.Workload, v1alpha1.WorkloadRecordSpec) {
		GinkgoHelper()
		w, err := env.Workloads.Get(ctx, workload.OwnerRef(fixture.GetNamespace(), &created[fixture].GetOwnerReferences()[0]))
		Expect(err).NotTo(HaveOccurred())
		opened, err := env.Records.Get(ctx, w)
		Expect(err).NotTo(HaveOccurred())
		return w, opened.Spec
	}
	// admit returns a new pod of the named Deployment, as the pod webhook changes it. The pod is created as a dry run.
	admit := func(ctx context.Context, name string, extra ...corev1.Container) *corev1.Pod {
		GinkgoHelper()
		pods := all[corev1.Pod](stored.workloads, "Pod")
		running := pods[slices.IndexFunc(pods, func(pod corev1.Pod) bool { return pod.Labels["app"] == name })]
		set := &appsv1.ReplicaSet{ObjectMeta: metav1.ObjectMeta{Namespace: running.Namespace, Name: running.OwnerReferences[0].Name}}
		server.Reload(set)
		pod := &corev1.Pod{ObjectMeta: set.Spec.Template.ObjectMeta, Spec: set.Spec.Template.Spec}
		pod.Namespace, pod.GenerateName, pod.Spec.Containers = set.Namespace, set.Name+"-", append(pod.Spec.Containers, extra...)
		pod.OwnerReferences = []metav1.OwnerReference{*metav1.NewControllerRef(set, appsv1.SchemeGroupVersion.WithKind("ReplicaSet"))}
		Expect(server.Client.Create(ctx, pod, client.DryRunAll)).To(Succeed())
		return pod
	}

	It("keep every field of each policy, through today's CRDs and Go types", func(ctx context.Context) {
		kinds := map[string]bool{}
		for _, fixture := range stored.policies {
			kinds[fixture.GetKind()] = true
			object, err := server.Client.Scheme().New(fixture.GroupVersionKind())
			Expect(err).NotTo(HaveOccurred())
			Expect(server.Client.Get(ctx, client.ObjectKeyFromObject(fixture), object.(client.Object))).To(Succeed())
			Expect(values(object)).To(containFieldsOf(map[string]any{"spec": fixture.Object["spec"], "status": fixture.Object["status"]}))
		}
		Expect(kinds).To(HaveLen(4))
	})

	It("have records that are found under their names", func() {
		for _, fixture := range all[v1alpha1.WorkloadRecord](stored.records, "WorkloadRecord") {
			owner := fixture.OwnerReferences[0]
			Expect(record.Name(owner.Kind, owner.Name, owner.UID)).To(Equal(fixture.Name))
		}
	})

	It("keep every field of each record, through today's CRD and the record store", func(ctx context.Context) {
		var sections []string
		for _, fixture := range stored.records {
			_, spec := open(ctx, fixture)
			Expect(spec.Format).To(BeEquivalentTo(v1alpha1.RecordFormat))
			want, _, err := unstructured.NestedMap(fixture.Object, "spec")
			Expect(err).NotTo(HaveOccurred())
			delete(want, "format")
			Expect(values(spec)).To(containFieldsOf(want), fixture.GetName())
			sections = slices.AppendSeq(sections, maps.Keys(want))
		}
		Expect(sections).To(ContainElements("images", "crashLoop", "resources"))
	})

	It("have template hashes that still match their templates, so that no count is reset", func(ctx context.Context) {
		compared := 0
		for _, fixture := range stored.records {
			if w, spec := open(ctx, fixture); spec.CrashLoop != nil {
				Expect(spec.CrashLoop.TemplateHash).To(Equal(w.TemplateHash), w.Name)
				compared++
			}
		}
		Expect(compared).NotTo(BeZero())
	})

	It("keep every claim in the nodes' annotations", func() {
		var claims taintplan.Record
		for _, node := range stored.nodes {
			opened, err := taintplan.ReadRecord(node)
			Expect(err).NotTo(HaveOccurred())
			claims = append(claims, opened...)
			if text, found := node.GetAnnotations()[v1alpha1.TaintsAnnotation]; found {
				var annotation struct{ Policies json.RawMessage }
				Expect(json.Unmarshal([]byte(text), &annotation)).To(Succeed())
				Expect(values(opened)).To(containFieldsOf(annotation.Policies))
			}
		}
		Expect(claims).To(ContainElements(HaveField("GatePassed", true), HaveField("Taints", Not(BeEmpty()))))
	})

	It("start a new pod of each rolled-back or blocked workload on its good build", func(ctx context.Context) {
		var held []string
		for _, fixture := range all[v1alpha1.WorkloadRecord](stored.records, "WorkloadRecord") {
			if fixture.Spec.Images == nil {
				continue
			}
			name, image := fixture.OwnerReferences[0].Name, fixture.Spec.Images.Images[0]
			Expect(image.Good).To(And(ContainSubstring("@sha256:"), Not(Equal(image.Target))))
			Eventually(func() string { return admit(ctx, name).Spec.Containers[0].Image }).Should(Equal(image.Good), name)
			held = append(held, name)
		}
		Expect(held).To(ConsistOf("web", "worker", "site", "api"))
	})

	It("have a digest in a template that is still known as Shipkeeper's, and not its author's", func(ctx context.Context) {
		cluster, err := kubeclient.NewCluster(ctx, server.Config, nil)
		Expect(err).NotTo(HaveOccurred())
		kinds := setUpKinds(engine.NewEnv(cluster, &policy.Scope{ReadOnly: true}, clock.RealClock{}))
		images := kinds[slices.IndexFunc(kinds, func(kind engine.Evaluator) bool { return kind.Kind() == v1alpha1.KindImageWatch })]
		api := created[stored.workloads.Named("api")[0]]
		Expect(images.Explain(ctx, workload.OwnerRef(api.GetNamespace(), metav1.NewControllerRef(api, api.GroupVersionKind())))).
			To(ContainElement(And(
				HaveField("Policy.GetName()", "template"),
				// Queries to the registry are not allowed here. That error is reported only for an image that is followed.
				HaveField("Outcome.State", BeElementOf(v1alpha1.StateRolledBack, v1alpha1.StateRegistryError)),
			)))
	})

	It("keep a template's list of defaults when admission adds to it", func(ctx context.Context) {
		template := all[appsv1.Deployment](stored.workloads.Named("batch"), "Deployment")[0].Spec.Template
		Eventually(func() []string {
			pod := admit(ctx, "batch", corev1.Container{Name: "sidecar", Image: "sidecar"})
			return values(json.RawMessage(pod.Annotations[v1alpha1.DefaultedAnnotation]))
		}).Should(And(containFieldsOf(json.RawMessage(template.Annotations[v1alpha1.DefaultedAnnotation])), ContainElement("[1].container=sidecar")))
	})

	// This comes last, as it deletes a record.
	It("have a pin in a template that still applies without the record", func(ctx context.Context) {
		i := slices.IndexFunc(stored.records, func(fixture *unstructured.Unstructured) bool { return fixture.GetOwnerReferences()[0].Name == "site" })
		_, spec := open(ctx, stored.records[i])
		Expect(server.Client.Delete(ctx, created[stored.records[i]])).To(Succeed())
		Eventually(func() *v1alpha1.ImageRecord {
			_, left := open(ctx, stored.records[i])
			return left.Images
		}).Should(BeNil())
		Expect(admit(ctx, "site").Spec.Containers[0].Image).To(Equal(spec.Images.Images[0].Pin))
	})
}
