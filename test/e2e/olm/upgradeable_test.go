package olm_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	. "shipkeeper.dev/shipkeeper/test/e2e/framework"
	. "shipkeeper.dev/shipkeeper/test/e2e/installcheck"
)

func upgradeable(r Release) func() (string, error) {
	return Field(OperatorNamespace, "operatorcondition/"+csvName(r), `.status.conditions[?(@.type=="Upgradeable")].status`)
}

func expectNotUpgradeableWhileReplacing() {
	Eventually(upgradeable(Current)).Should(Equal("True"))
	unblock := startBlockedReplacement()
	Eventually(upgradeable(Current)).Should(Equal("False"))
	unblock()
	Eventually(upgradeable(Current)).Should(Equal("True"))
}

// startBlockedReplacement makes the operator replace a crash-looping pod.
// A finalizer on the pod keeps its StatefulSet from creating the replacement until unblock is called.
func startBlockedReplacement() (unblock func()) {
	GinkgoHelper()
	namespace := NewNamespace()
	deployment := Deployment(namespace, "db", CrashingImage(namespace), 1)
	Create(&appsv1.StatefulSet{
		ObjectMeta: deployment.ObjectMeta,
		Spec:       appsv1.StatefulSetSpec{Selector: deployment.Spec.Selector, Template: deployment.Spec.Template},
	})
	Eventually(func() []corev1.Pod { return Pods(namespace, "db") }).Should(HaveLen(1))
	pod := &Pods(namespace, "db")[0]
	Change(pod, func() { pod.Finalizers = []string{"example.com/stall"} })
	ApplyPolicy("CrashLoopPolicy", namespace, CrashLoopSpec)
	return func() { Change(pod, func() { pod.Finalizers = nil }) }
}
