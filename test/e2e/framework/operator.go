package framework

import (
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shipkeeper.dev/shipkeeper/test/cluster/install"
)

// OperatorNamespace is where config/default installs the operator. It is the admin namespace.
const OperatorNamespace = install.Namespace

// DefaultReplicas is how many replicas every install method runs.
const DefaultReplicas = 2

// OperatorDeployment is a running operator. Only a Serial spec may stop or change it.
type OperatorDeployment struct{ Namespace, Name string }

// Operator is the operator that InstallOperator installs.
var Operator = OperatorDeployment{OperatorNamespace, install.Deployment}

var operatorLabels = client.MatchingLabels{"app.kubernetes.io/name": "shipkeeper"}

// Pods lists the operator's pods, without those that are being deleted.
func (o OperatorDeployment) Pods() []corev1.Pod {
	GinkgoHelper()
	return withoutTerminating(listPods(o.Namespace, operatorLabels))
}

// Leader is the name of the pod that holds the lease, or "".
func (o OperatorDeployment) Leader() string {
	GinkgoHelper()
	var leases coordinationv1.LeaseList
	Expect(K8s.List(background, &leases, client.InNamespace(o.Namespace))).To(Succeed())
	for _, pod := range o.Pods() {
		for _, lease := range leases.Items {
			if holder := lease.Spec.HolderIdentity; holder != nil && strings.HasPrefix(*holder, pod.Name+"_") {
				return pod.Name
			}
		}
	}
	return ""
}

// WaitUntilReady waits until exactly the wanted pods exist, all current and ready, and one of them leads.
func (o OperatorDeployment) WaitUntilReady() {
	GinkgoHelper()
	Eventually(func(g Gomega) {
		deployment := Reload(o.deployment())
		want := *deployment.Spec.Replicas
		g.Expect(deployment.Status.ObservedGeneration).To(Equal(deployment.Generation))
		g.Expect(deployment.Status.UpdatedReplicas).To(Equal(want), "updated pods of the operator")
		pods := listPods(o.Namespace, operatorLabels)
		g.Expect(len(pods)).To(BeEquivalentTo(want), "pods of the operator")
		for _, pod := range pods {
			g.Expect(PodReady(pod)).To(BeTrueBecause("pod %s should be ready", pod.Name))
		}
		if want > 0 {
			g.Expect(o.Leader()).NotTo(BeEmpty(), "the operator's leader")
		}
	}).Should(Succeed())
}

// Stop scales the operator to zero and waits until its pods are gone.
func (o OperatorDeployment) Stop() {
	GinkgoHelper()
	o.Scale(0)
}

// Start runs the default number of replicas again.
func (o OperatorDeployment) Start() {
	GinkgoHelper()
	o.Scale(DefaultReplicas)
}

// Scale sets the number of replicas, and waits for them.
func (o OperatorDeployment) Scale(replicas int32) {
	GinkgoHelper()
	o.Change(func(spec *appsv1.DeploymentSpec) { spec.Replicas = &replicas })
}

// SetEnv restarts the operator with environment variables added or replaced.
func (o OperatorDeployment) SetEnv(env map[string]string) {
	GinkgoHelper()
	o.Change(func(spec *appsv1.DeploymentSpec) {
		container := &spec.Template.Spec.Containers[0]
		for name, value := range env {
			container.Env = slices.DeleteFunc(container.Env, func(v corev1.EnvVar) bool { return v.Name == name })
			container.Env = append(container.Env, corev1.EnvVar{Name: name, Value: value})
		}
	})
}

// changedOperators holds the operators that the running spec has changed. They are restored when it ends.
var changedOperators = map[OperatorDeployment]bool{}

// Change edits the operator's Deployment and waits for the result.
func (o OperatorDeployment) Change(edit func(*appsv1.DeploymentSpec)) {
	GinkgoHelper()
	o.requireSerial()
	deployment := Reload(o.deployment())
	if !changedOperators[o] {
		changedOperators[o] = true
		original := deployment.Spec.DeepCopy()
		DeferCleanup(func() {
			delete(changedOperators, o)
			Change(deployment, func() { deployment.Spec = *original })
			o.WaitUntilReady()
		})
	}
	Change(deployment, func() { edit(&deployment.Spec) })
	o.WaitUntilReady()
}

// Kill sends SIGKILL to the leader, and waits until its container is ready again.
// The dead process still holds the lease then, so work resumes some seconds later.
func (o OperatorDeployment) Kill() {
	GinkgoHelper()
	o.requireSerial()
	pod := Reload(&corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: o.Namespace, Name: o.Leader()}})
	killed := pod.Status.ContainerStatuses[0].ContainerID
	Expect(Cluster.KillContainer(killed)).To(Succeed())
	Eventually(func() corev1.ContainerStatus { return Reload(pod).Status.ContainerStatuses[0] }).
		Should(And(HaveField("ContainerID", Not(Equal(killed))), HaveField("Ready", true)))
	o.WaitUntilReady()
}

func (o OperatorDeployment) requireSerial() {
	GinkgoHelper()
	if o == Operator && !CurrentSpecReport().IsSerial {
		Fail("this spec disturbs the operator that all specs share: mark it Serial")
	}
}

func (o OperatorDeployment) deployment() *appsv1.Deployment {
	return &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Namespace: o.Namespace, Name: o.Name}}
}
