package apiserver

import (
	"context"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
)

// NewNamespace creates a namespace for the calling Ginkgo node, and returns its name. It is never removed, because no controller runs.
func (s *Server) NewNamespace() string {
	GinkgoHelper()
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{GenerateName: "test-"}}
	Expect(s.Client.Create(context.Background(), namespace)).To(Succeed())
	DeferCleanup(func() { s.finished = append(s.finished, namespace.Name) })
	return namespace.Name
}

// emptyFinishedNamespaces deletes the policies and records that earlier specs have left, as no garbage collector does. A new operator would
// otherwise tidy them, and a spec that counts its writes would depend on the order of the specs. It cannot be done when a spec ends,
// because that spec's operator may still be writing.
func (s *Server) emptyFinishedNamespaces() {
	GinkgoHelper()
	for _, namespace := range s.finished {
		for _, kind := range []client.Object{
			&v1alpha1.TaintPolicy{}, &v1alpha1.ResourceDefaultPolicy{}, &v1alpha1.ImageWatch{}, &v1alpha1.CrashLoopPolicy{}, &v1alpha1.WorkloadRecord{},
		} {
			Expect(s.Client.DeleteAllOf(context.Background(), kind, client.InNamespace(namespace))).To(Succeed())
		}
	}
	s.finished = nil
}
