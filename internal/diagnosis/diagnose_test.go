package diagnosis_test

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/diagnosis"
	"shipkeeper.dev/shipkeeper/internal/kube"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

func expectCause(cause v1alpha1.Cause) func(func(*situation), string) {
	return func(arrange func(*situation), evidence string) {
		s := newSituation()
		arrange(s)
		found := diagnosis.Diagnose(s.pod, s.Facts)
		Expect(found.Cause).To(Equal(cause), found.Evidence)
		Expect(found.Evidence).To(MatchRegexp(evidence))
		Expect(found.NextStep).NotTo(BeEmpty())
	}
}

var _ = Describe("Diagnose", func() {
	const exit = `exit code 7 \(Error\) on node a$`

	DescribeTable("finds NoRoom", expectCause(v1alpha1.CauseNoRoom),
		Entry("for an unschedulable pod", func(s *situation) {
			s.unschedulable("0/3 nodes are available: 3 Insufficient cpu. preemption: 0/3 nodes are available")
		}, "3 Insufficient cpu$"),
	)

	DescribeTable("finds CannotPull", expectCause(v1alpha1.CauseCannotPull),
		Entry("with the registry's error", func(s *situation) {
			s.waits("ImagePullBackOff", "")
			s.event("Failed", `Failed to pull image "app:1": Head "https://registry.example/v2/": connection refused`)
		}, "on node a: connection refused$"),
		Entry("for a container that crashed earlier", func(s *situation) { s.status().State.Waiting.Reason = "ErrImagePull" }, "could not pull"),
	)

	DescribeTable("finds MissingConfig", expectCause(v1alpha1.CauseMissingConfig),
		Entry("and names the key", func(s *situation) {
			s.waits("CreateContainerConfigError", "couldn't find key url in Secret shop/db")
			s.Details.Missing = []v1alpha1.ConfigReference{{Kind: "Secret", Name: "db", Key: "url"}}
		}, "key url of Secret db does not exist"),
		Entry("from the kubelet's message, if the Secret may not be read", func(s *situation) {
			s.waits("CreateContainerConfigError", `secret "db" not found`)
		}, `secret "db" not found`),
		Entry("for a mount", func(s *situation) {
			s.waits("ContainerCreating", "")
			s.event("FailedMount", `MountVolume.SetUp failed for volume "x" : configmap "settings" not found`)
			s.add(healthy("api-2", "b"))
		}, `configmap "settings" not found`),
		Entry("for a claim", func(s *situation) { s.unschedulable(`persistentvolumeclaim "data" not found`) }, `"data" not found`),
	)

	DescribeTable("finds BadNode", expectCause(v1alpha1.CauseBadNode),
		Entry("for a node that is down", func(s *situation) { s.nodeReports(corev1.NodeReady, corev1.ConditionUnknown) }, "node a, which is not Ready"),
		Entry("for a node under pressure", func(s *situation) { s.nodeReports(corev1.NodeDiskPressure, corev1.ConditionTrue) }, "DiskPressure"),
		Entry("for a revision that runs elsewhere", func(s *situation) { s.add(healthy("api-2", "b")) }, "healthy on node b"),
		Entry("for a node on which others have failed", func(s *situation) { s.Details.OthersOnNode = 2 }, "other workloads have failed"),
		Entry("for a network that only this node lacks", func(s *situation) {
			s.waits("ContainerCreating", "")
			s.event("FailedCreatePodSandBox", "no IP addresses available")
			s.add(healthy("api-2", "b"))
		}, "no IP addresses available, while the same revision is healthy"),
		Entry("for an OOM kill with no limit, if the revision runs elsewhere", func(s *situation) {
			s.oomKilled("0", nil)
			s.add(healthy("api-2", "b"))
		}, "no memory limit of its own"),
	)

	DescribeTable("finds SharedOutage", expectCause(v1alpha1.CauseSharedOutage),
		Entry("in place of a node or a Secret", func(s *situation) {
			s.InOutage = true
			s.add(healthy("api-2", "b"))
			s.secretWritten(ago(6 * time.Minute))
		}, "many other workloads"),
	)

	DescribeTable("finds OutOfMemory, and who set the limit", expectCause(v1alpha1.CauseOutOfMemory),
		Entry("the template, whatever else fails", func(s *situation) {
			s.oomKilled("32Mi", nil)
			s.InOutage = true
			s.add(healthy("api-2", "b"))
		}, "32Mi, which its template sets"),
		Entry("a ResourceDefaultPolicy", func(s *situation) {
			s.oomKilled("32Mi", map[string]string{v1alpha1.DefaultedAnnotation: `[{"container":"app","policy":"shop/defaults","limits":{"memory":"32Mi"}}]`})
		}, "Shipkeeper's own default, from ResourceDefaultPolicy shop/defaults"),
		Entry("a LimitRange", func(s *situation) {
			s.oomKilled("1G", map[string]string{"kubernetes.io/limit-ranger": "LimitRanger plugin set: cpu, memory limit for container app"})
		}, "1G, which is the default of a LimitRange"),
		Entry("a raise", func(s *situation) { s.oomKilled("48Mi", map[string]string{v1alpha1.RaisedMemoryAnnotation: "app"}) }, "a CrashLoopPolicy raised"),
	)

	DescribeTable("finds ConfigChanged", expectCause(v1alpha1.CauseConfigChanged),
		Entry("though an older pod still runs", func(s *situation) {
			s.secretWritten(ago(6 * time.Minute))
			s.add(healthy("api-2", "b"))
		}, "Secret db was written at 2029-12-31T23:54:00Z"),
	)

	DescribeTable("finds FailingProbe", expectCause(v1alpha1.CauseFailingProbe),
		Entry("for a kill by the kubelet, without the query string", func(s *situation) {
			s.pod.Spec.Containers[0].LivenessProbe = &corev1.Probe{ProbeHandler: corev1.ProbeHandler{
				HTTPGet: &corev1.HTTPGetAction{Path: "/live?token=secret", Port: intstr.FromInt32(80)},
			}}
			s.event("Killing", "Container app failed liveness probe, will be restarted")
		}, `liveness probe \(GET /live on port 80\)$`),
		Entry("for a container that runs and is not ready", func(s *situation) {
			s.Crashing, s.pod.Status = "", healthy("", "").Status
			s.status().Ready = false
		}, "has not passed its readiness probe"),
	)

	DescribeTable("finds only Crashing", expectCause(v1alpha1.CauseCrashing),
		Entry("with no other evidence", func(*situation) {}, exit),
		Entry("for probes that fail because it crashed", func(s *situation) { s.event("Unhealthy", "Liveness probe failed") }, exit),
		Entry("if the revision also runs on its own node", func(s *situation) { s.add(healthy("api-2", "b"), healthy("api-3", "a")) }, exit),
		Entry("if it crashes on most nodes", func(s *situation) { s.add(healthy("api-2", "b"), crashing("api-3", "c"), crashing("api-4", "d")) }, exit),
		Entry("if the pod elsewhere has only just started", func(s *situation) {
			s.add(healthy("api-2", "b"))
			s.Workload.Pods[1].Status.ContainerStatuses[0].State.Running.StartedAt = metav1.NewTime(ago(time.Second))
		}, exit),
		Entry("if the pod elsewhere pulled another build of the tag", func(s *situation) {
			s.add(healthy("api-2", "b"))
			s.Workload.Pods[1].Status.ContainerStatuses[0].ImageID = "app@sha256:0"
		}, exit),
		Entry("if the pod elsewhere is of another ReplicaSet", func(s *situation) {
			s.add(healthy("api-2", "b"))
			s.Workload.Pods[1].OwnerReferences[0].UID = "earlier"
		}, exit),
		Entry("for a Secret written long before", func(s *situation) { s.secretWritten(ago(time.Hour)) }, exit),
		Entry("for a Secret written after the first crash", func(s *situation) { s.secretWritten(ago(time.Minute)) }, exit),
		Entry("for a Secret applied with the workload", func(s *situation) {
			s.secretWritten(ago(6 * time.Minute))
			s.Workload.Object.SetCreationTimestamp(metav1.NewTime(ago(6*time.Minute + time.Second)))
		}, exit),
	)

	DescribeTable("finds no cause", expectCause(""),
		Entry("for a slow pull after a mount that failed at first", func(s *situation) {
			s.waits("ContainerCreating", "")
			s.event("FailedMount", `secret "db" not found`)
			s.event("Pulling", "Pulling image")
		}, "has not started on node a$"),
		Entry("for a pod that the scheduler has not seen", func(s *situation) {
			s.unschedulable("")
			s.pod.Status.Conditions = nil
		}, "has no node yet"),
	)
})

var _ = Describe("Refused", func() {
	const quota = `pods "api-x1" is forbidden: exceeded quota: team, requested: pods=1, used: pods=2, limited: pods=2`

	It("reads a ReplicaSet's condition, and leaves out what changes with each try", func() {
		w := newSituation().Workload
		w.Object.(*appsv1.ReplicaSet).Status.Conditions = []appsv1.ReplicaSetCondition{{
			Type: appsv1.ReplicaSetReplicaFailure, Status: corev1.ConditionTrue, Reason: "FailedCreate", Message: quota,
		}}
		found, refused := diagnosis.Refused(w, nil)
		Expect(refused).To(BeTrue())
		Expect(found).To(And(HaveField("Cause", v1alpha1.CauseNoRoom), HaveField("Evidence", HaveSuffix("exceeded quota: team, requested: pods=1"))))
	})

	It("reads a StatefulSet's Events, until it has created a pod again", func() {
		w := newSituation().Workload
		w.Ref, w.Object, w.Replicas = kube.NewRef(workload.StatefulSet, "shop", "db"), &appsv1.StatefulSet{}, 2
		events := []diagnosis.Event{{Reason: "FailedCreate", Message: quota}, {Reason: "SuccessfulCreate"}}
		found, _ := diagnosis.Refused(w, events[:1])
		Expect(found.Cause).To(Equal(v1alpha1.CauseNoRoom))
		_, refused := diagnosis.Refused(w, events)
		Expect(refused).To(BeFalse())
	})
})

var _ = DescribeTable("FailedOnNodeAt counts a failure against a node", func(arrange func(*situation), counts bool) {
	s := newSituation()
	s.add(healthy("api-2", "b"))
	arrange(s)
	kube.TrimPod(s.pod)
	Expect(!diagnosis.FailedOnNodeAt(s.pod, s.Workload, now).IsZero()).To(Equal(counts))
},
	Entry("if the revision runs elsewhere", func(*situation) {}, true),
	Entry("also if the pod was kept off other nodes", func(s *situation) { s.pod.Spec.Affinity = affinityFor(corev1.NodeSelectorOpNotIn) }, true),
	Entry("but not if it crashes everywhere", func(s *situation) { s.Workload.Pods[1] = crashing("api-2", "b") }, false),
	Entry("nor at its own memory limit", func(s *situation) { s.oomKilled("32Mi", nil) }, false),
	Entry("nor if it selects the node", func(s *situation) { s.pod.Spec.NodeSelector = map[string]string{corev1.LabelHostname: "a"} }, false),
	Entry("nor if it prefers the node", func(s *situation) { s.pod.Spec.Affinity = affinityFor(corev1.NodeSelectorOpIn) }, false),
	Entry("nor if it was created with the node's name", func(s *situation) {
		s.pod.ManagedFields = []metav1.ManagedFieldsEntry{{FieldsV1: metav1.NewFieldsV1(`{"f:spec":{"f:nodeName":{}}}`)}}
	}, false),
)

func affinityFor(operator corev1.NodeSelectorOperator) *corev1.Affinity {
	return &corev1.Affinity{NodeAffinity: &corev1.NodeAffinity{PreferredDuringSchedulingIgnoredDuringExecution: []corev1.PreferredSchedulingTerm{{
		Preference: corev1.NodeSelectorTerm{MatchFields: []corev1.NodeSelectorRequirement{{Key: metav1.ObjectNameField, Operator: operator, Values: []string{"a"}}}},
	}}}}
}
