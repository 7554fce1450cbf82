package resources

import (
	"bytes"
	"io"
	"net/http"
	"strings"
	"sync/atomic"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/controllers/resources/internal/fixture"
	"shipkeeper.dev/shipkeeper/test/apiserver"
)

type counts = map[v1alpha1.State]int32

// finishRollout stands in for the Deployment controller.
func finishRollout(d *appsv1.Deployment) {
	GinkgoHelper()
	server.ChangeStatus(d, func() {
		n := *d.Spec.Replicas
		d.Status = appsv1.DeploymentStatus{ObservedGeneration: d.Generation, Replicas: n, UpdatedReplicas: n, ReadyReplicas: n, AvailableReplicas: n}
	})
}

func inTemplate(d *appsv1.Deployment) string {
	GinkgoHelper()
	stored := &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Namespace: d.Namespace, Name: d.Name}}
	server.Reload(stored)
	return fixture.ValuesIn(stored.Spec.Template.Spec)
}

// onTemplatePatch calls intercept before each patch of a Deployment's template, which fails if intercept does.
// The patch that gives up the ownership of the fields is not one.
func onTemplatePatch(intercept func() error) func(*apiserver.Settings) {
	return func(s *apiserver.Settings) {
		s.Config.Wrap(func(next http.RoundTripper) http.RoundTripper {
			return apiserver.RoundTripFunc(func(r *http.Request) (*http.Response, error) {
				if r.Method != http.MethodPatch || !strings.Contains(r.URL.Path, "/deployments/") {
					return next.RoundTrip(r)
				}
				body, err := io.ReadAll(r.Body)
				if err == nil && bytes.Contains(body, []byte(`"template"`)) {
					err = intercept()
				}
				if err != nil {
					return nil, err
				}
				r.Body = io.NopCloser(bytes.NewReader(body))
				return next.RoundTrip(r)
			})
		})
	}
}

func patched(all []*appsv1.Deployment) []*appsv1.Deployment {
	GinkgoHelper()
	var found []*appsv1.Deployment
	for _, d := range all {
		if inTemplate(d) != "" {
			found = append(found, d)
		}
	}
	return found
}

var _ = Describe("writeTo: Template, with no webhook", func() {
	const rules = `writeTo: Template, ` + fixture.Rules
	var (
		operator *apiserver.Operator
		ns       string
	)
	BeforeEach(func() { operator, ns = startOperator(apiserver.NoWebhook), server.NewNamespace() })

	It("patches maxConcurrent workloads at a time, also across a restart", func() {
		var all []*appsv1.Deployment
		for _, name := range []string{"a", "b", "c", "d", "e"} {
			all = append(all, fixture.Deployment(ns, name, 1))
			server.Create(all[len(all)-1])
		}
		p := apply(ns, "defaults", `maxConcurrent: 2, `+rules)
		Eventually(server.Status).WithArguments(p).Should(HaveField("Counts", counts{v1alpha1.StateAwaitingRestart: 2, v1alpha1.StateQueued: 3}))
		expectCondition(p, v1alpha1.ConditionAdmissionReady, metav1.ConditionTrue)

		operator.Stop()
		startOperator(apiserver.NoWebhook)
		server.Check(p)
		Expect(patched(all)).To(HaveLen(2))

		finishRollout(patched(all)[0])
		Eventually(server.Status).WithArguments(p).Should(
			HaveField("Counts", counts{v1alpha1.StateDefaulted: 1, v1alpha1.StateAwaitingRestart: 2, v1alpha1.StateQueued: 2}))
		Eventually(func() counts {
			for _, d := range patched(all) {
				finishRollout(d)
			}
			return server.Status(p).Counts
		}).Should(Equal(counts{v1alpha1.StateDefaulted: 5}))
		Expect(all).To(HaveEach(HaveField("Generation", int64(2))))
	})

	It("stops when its patch is undone twice, across a restart, until a retry", func() {
		logs := gbytes.NewBuffer()
		GinkgoWriter.TeeTo(logs)
		DeferCleanup(GinkgoWriter.ClearTeeWriters)
		d := fixture.Deployment(ns, "api", 1)
		server.Create(d)
		manifest := d.Spec.Template.DeepCopy()
		p := apply(ns, "defaults", rules)
		for range patchesBeforeGivingUp {
			Eventually(inTemplate).WithArguments(d).Should(Equal(fixture.Values))
			server.Change(d, func() { d.Spec.Template = *manifest.DeepCopy() })
		}
		expectTarget(p, "api", v1alpha1.StateConflict, "keeps taking the defaults out")
		Expect(expectCondition(p, v1alpha1.ConditionConflicting, metav1.ConditionTrue).Reason).To(Equal(v1alpha1.ReasonPatchUndone))
		expectCondition(p, v1alpha1.ConditionDegraded, metav1.ConditionTrue)
		Expect(logs).To(gbytes.Say(`level=WARN msg="The workload needs attention".*keeps taking the defaults out`))

		operator.Stop()
		startOperator(apiserver.NoWebhook)
		server.Check(p)
		Expect(inTemplate(d)).To(BeEmpty())

		server.Change(d, func() { d.Annotations = map[string]string{v1alpha1.RetryAnnotation: "1"} })
		Eventually(inTemplate).WithArguments(d).Should(Equal(fixture.Values))
	})

	It("does not count a patch that fails, and makes it later", func() {
		operator.Stop()
		var failures atomic.Int32
		startOperator(apiserver.NoWebhook, onTemplatePatch(func() error {
			if failures.Add(1) <= patchesBeforeGivingUp+1 {
				return http.ErrHandlerTimeout
			}
			return nil
		}))
		d := fixture.Deployment(ns, "api", 1)
		server.Create(d, fixture.Policy(ns, "defaults", rules))
		Eventually(inTemplate).WithArguments(d).Should(Equal(fixture.Values))
	})

	It("leaves the values when the policy goes, and keeps only its history", func(ctx SpecContext) {
		d := fixture.Deployment(ns, "api", 1)
		server.Create(d)
		p := apply(ns, "defaults", rules)
		Eventually(server.Events).WithArguments(d).Should(ConsistOf(And(HavePrefix("TemplateDefaulted: "), HaveSuffix(fixture.Values))))
		Expect(server.Client.Delete(ctx, p)).To(Succeed())
		Eventually(func() ([]v1alpha1.WorkloadRecord, error) {
			var records v1alpha1.WorkloadRecordList
			err := server.Client.List(ctx, &records, client.InNamespace(ns))
			return records.Items, err
		}).Should(HaveExactElements(And(
			HaveField("Spec.Resources", BeNil()), HaveField("Spec.History", HaveValue(HaveExactElements(HaveField("Result", v1alpha1.ResultSucceeded)))))))
		Expect(inTemplate(d)).To(Equal(fixture.Values))
	})

	It("writes a CronJob and a paused Deployment without holding a slot, and reports what it may not write", func() {
		paused, owned := fixture.Deployment(ns, "paused", 1), fixture.Deployment(ns, "owned", 1)
		paused.Spec.Paused = true
		owned.OwnerReferences = []metav1.OwnerReference{{APIVersion: "example.com/v1", Kind: "Shop", Name: "shop", UID: "1", Controller: new(true)}}
		nightly := &batchv1.CronJob{ObjectMeta: metav1.ObjectMeta{Namespace: ns, Name: "nightly"}, Spec: batchv1.CronJobSpec{Schedule: "@daily"}}
		nightly.Spec.JobTemplate.Spec.Template.Spec = corev1.PodSpec{RestartPolicy: corev1.RestartPolicyNever, Containers: []corev1.Container{fixture.Container("app", "", "")}}
		server.Create(paused, owned, nightly, fixture.PlainPod(ns, "bare"))

		p := apply(ns, "defaults", `maxConcurrent: 1, `+rules)
		expectTarget(p, "nightly", v1alpha1.StateDefaulted, fixture.Values)
		expectTarget(p, "paused", v1alpha1.StateDefaulted, fixture.Values)
		expectTarget(p, "owned", v1alpha1.StateUnsupported, "Shop shop owns it")
		expectTarget(p, "bare", v1alpha1.StateUnsupported, "use writeTo: Pods")
		Expect(inTemplate(owned)).To(BeEmpty())
	})

	It("writes nothing in Preview", func() {
		d := fixture.Deployment(ns, "api", 2)
		server.Create(d)
		p := apply(ns, "defaults", `mode: Preview, `+rules)
		expectTarget(p, "api", v1alpha1.StateWouldChange, fixture.Values)
		Expect(server.Condition(p, v1alpha1.ConditionReady).Message).To(HaveSuffix("would add requests of cpu=200m memory=256Mi"))
		Expect(operator.Writes()).To(HaveEach(HaveSuffix("/status")))
	})
})
