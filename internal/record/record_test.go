package record_test

import (
	"context"
	"encoding/json"
	"errors"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/kube"
	"shipkeeper.dev/shipkeeper/internal/kubeclient"
	"shipkeeper.dev/shipkeeper/internal/record"
	"shipkeeper.dev/shipkeeper/internal/workload"
	"shipkeeper.dev/shipkeeper/test/apiserver"
)

func TestRecord(t *testing.T) { apiserver.RunSuite(t, "WorkloadRecords") }

var server *apiserver.Server

var _ = BeforeSuite(func() { server = apiserver.Start() })

type spec = v1alpha1.WorkloadRecordSpec

// steps lead to an imagined format 3. The first counts twice if it runs twice, and the second moves a value to another field.
var steps = map[int32]func(*spec) error{
	1: func(s *spec) error {
		if s.CrashLoop.FailedAttempts++; s.CrashLoop.OneMore {
			return errors.New("this makes no sense")
		}
		return nil
	},
	2: func(s *spec) error {
		s.CrashLoop.Attempt = &v1alpha1.Attempt{Policy: s.CrashLoop.TemplateHash, Phase: v1alpha1.PhaseDue}
		s.CrashLoop.TemplateHash = ""
		return nil
	},
}

var _ = Describe("A release with format 3", func() {
	var (
		namespace string
		store     *record.Store
		limiter   *record.ConcurrencyLimiter
	)
	policy := types.NamespacedName{Namespace: "shop", Name: "restart"}
	migrated := func(failed int32) spec {
		return spec{Format: 3, CrashLoop: &v1alpha1.CrashLoopRecord{
			FailedAttempts: failed, Attempt: &v1alpha1.Attempt{Policy: policy.String(), Phase: v1alpha1.PhaseDue},
		}}
	}
	named := func(name string) *workload.Workload { return customWorkload(namespace, name) }
	put := func(format int32, oneMore bool) (*v1alpha1.WorkloadRecord, *workload.Workload) {
		stored := &v1alpha1.WorkloadRecord{
			ObjectMeta: metav1.ObjectMeta{
				Namespace: namespace, Name: record.Name("App", "api", "1"),
				OwnerReferences: []metav1.OwnerReference{{APIVersion: "example.com/v1", Kind: "App", Name: "api", UID: "1"}},
			},
			Spec: spec{Format: format, CrashLoop: &v1alpha1.CrashLoopRecord{TemplateHash: policy.String(), OneMore: oneMore}},
		}
		server.Create(stored)
		return stored, named("api")
	}
	reread := func(ctx context.Context, stored *v1alpha1.WorkloadRecord) *v1alpha1.WorkloadRecord {
		fresh := &v1alpha1.WorkloadRecord{}
		Expect(server.Client.Get(ctx, client.ObjectKeyFromObject(stored), fresh)).To(Succeed())
		return fresh
	}

	BeforeEach(func() {
		ctx, stop := context.WithCancel(context.Background())
		DeferCleanup(stop)
		namespace = server.NewNamespace()
		cluster, err := kubeclient.NewCluster(ctx, server.Config, []string{namespace})
		Expect(err).NotTo(HaveOccurred())
		store = record.Migrating(cluster, 3, steps)
		limiter = record.NewConcurrencyLimiter(store, "test", attemptPolicy, func(kube.Ref) {})
	})

	DescribeTable("migrates a record as it reads it, and saves it once", func(ctx context.Context, format, failed int32) {
		stored, w := put(format, false)
		Expect(store.GetLive(ctx, w)).To(HaveField("Spec", migrated(failed)))
		r, err := store.Get(ctx, w)
		Expect(err).NotTo(HaveOccurred())
		Expect(r.Spec).To(Equal(migrated(failed)))
		Expect(reread(ctx, stored).Spec).To(Equal(stored.Spec))

		Expect(store.Save(ctx, r)).To(Succeed())
		Expect(reread(ctx, stored)).To(And(HaveField("Spec", migrated(failed)), HaveField("Annotations", BeEmpty())))
		Expect(server.Client.Delete(ctx, stored)).To(Succeed())
		Expect(store.Save(ctx, r)).To(Succeed(), "a second write would have found the record gone")
	},
		Entry("through two steps", int32(1), int32(1)),
		Entry("through one", int32(2), int32(0)),
	)

	It("shows the migrated record to listeners, and counts it against the limit", func(ctx context.Context) {
		seen := make(chan spec, 1)
		store.Cache.OnChange(func(before, after *v1alpha1.WorkloadRecord) {
			if before == nil {
				seen <- after.Spec
			}
		})
		Expect(store.Cache.Ready(ctx)).To(Succeed())
		_, w := put(1, false)
		Eventually(seen).Should(Receive(Equal(migrated(1))))
		Expect(limiter.InProgress(ctx, policy)).To(ConsistOf(w.Ref))

		r, err := store.Get(ctx, named("web"))
		Expect(err).NotTo(HaveOccurred())
		r.Spec.CrashLoop = migrated(0).CrashLoop
		Expect(limiter.SaveWithinLimit(ctx, policy, 1, r)).To(BeFalse())
	})

	It("does not save a migrated record over a later write", func(ctx context.Context) {
		stored, w := put(1, false)
		r, err := store.Get(ctx, w)
		Expect(err).NotTo(HaveOccurred())
		server.Change(stored, func() { stored.Spec.CrashLoop.FailedAttempts = 7 })
		Expect(store.Save(ctx, r)).To(MatchError(apierrors.IsConflict, "a conflict"))
	})

	DescribeTable("reports and leaves as it is a record", func(ctx context.Context, format int32, oneMore bool, message string) {
		stored, w := put(format, oneMore)
		_, err := store.Get(ctx, w)
		Expect(err).To(And(BeAssignableToTypeOf(&record.UnreadableError{}), MatchError(ContainSubstring(message))))
		Expect(store.Cache.List(ctx, namespace)).To(ConsistOf(HaveField("Spec", stored.Spec)))
	},
		Entry("of a newer format", int32(4), false, "has format 4, from a newer release"),
		Entry("on which a step fails", int32(1), true, "is damaged"),
	)
})

var _ = DescribeTable("A spec that cannot be decoded", func(stored string, format int) {
	var s spec
	Expect(json.Unmarshal([]byte(stored), &s)).To(Succeed())
	Expect(s).To(Equal(spec{Format: int32(format)}))
},
	Entry("is damaged", `{"format": 1, "crashLoop": {"quietSince": "soon"}}`, 0),
	Entry("keeps a newer format", `{"format": 1000, "crashLoop": {"quietSince": "soon"}}`, 1000),
)
