package framework

import (
	"maps"
	"slices"
	"sync"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// specNamespaces holds the namespaces of the spec that this process is running.
var specNamespaces = struct {
	sync.Mutex
	names map[string]bool
}{names: map[string]bool{}}

func isSpecNamespace(name string) bool { return slices.Contains(currentNamespaces(), name) }

func currentNamespaces() []string {
	specNamespaces.Lock()
	defer specNamespaces.Unlock()
	return slices.Sorted(maps.Keys(specNamespaces.names))
}

// NewNamespace creates a namespace that is ready for pods, and returns its name. Specs also use the name to make images, labels
// and cluster-wide objects unique.
func NewNamespace() string {
	GinkgoHelper()
	namespace := Create(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{GenerateName: "e2e-"}})
	specNamespaces.Lock()
	specNamespaces.names[namespace.Name] = true
	specNamespaces.Unlock()
	DeferCleanup(func() {
		specNamespaces.Lock()
		defer specNamespaces.Unlock()
		delete(specNamespaces.names, namespace.Name)
	})
	Eventually(func() error {
		return K8s.Get(background, client.ObjectKey{Namespace: namespace.Name, Name: "default"}, &corev1.ServiceAccount{})
	}).Should(Succeed())
	return namespace.Name
}

// Create creates an object and returns it as stored.
func Create[T client.Object](object T) T {
	GinkgoHelper()
	Expect(K8s.Create(background, object)).To(Succeed())
	if !isSpecNamespace(object.GetNamespace()) {
		DeferCleanup(func() error { return client.IgnoreNotFound(K8s.Delete(background, object)) })
	}
	return object
}

// Reload reads an object again, in place, and returns it.
func Reload[T client.Object](object T) T {
	GinkgoHelper()
	Expect(K8s.Get(background, client.ObjectKeyFromObject(object), object)).To(Succeed())
	return object
}

// Change reloads an object, lets edit change it, and patches it. It tries again after a conflict, and is not undone.
func Change(object client.Object, edit func()) {
	GinkgoHelper()
	backoff := retry.DefaultRetry
	backoff.Steps = 30
	Expect(retry.RetryOnConflict(backoff, func() error {
		before := Reload(object).DeepCopyObject().(client.Object)
		edit()
		return K8s.Patch(background, object, client.MergeFromWithOptions(before, client.MergeFromWithOptimisticLock{}))
	})).To(Succeed())
}

// EventsOf lists the Events on the object of this name, each as "Reason: message". A node's are in "default".
func EventsOf(namespace, name string) []string {
	GinkgoHelper()
	var events corev1.EventList
	Expect(K8s.List(background, &events, client.InNamespace(namespace), client.MatchingFields{"involvedObject.name": name})).To(Succeed())
	lines := make([]string, len(events.Items))
	for i, event := range events.Items {
		lines[i] = event.Reason + ": " + event.Message
	}
	return lines
}
