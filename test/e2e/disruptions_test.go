package e2e_test

import (
	"context"
	"slices"
	"sync"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/tools/cache"
	watchtools "k8s.io/client-go/tools/watch"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	. "shipkeeper.dev/shipkeeper/test/e2e/framework"
)

// rollouts follows the Deployments of some namespaces through the API server's own account of them.
type rollouts struct {
	mutex sync.Mutex
	// begun lists the namespace of each rollout, in order. most is the largest number that were under way at one time.
	begun []string
	most  int
}

func watchRollouts(namespaces []string) *rollouts {
	GinkgoHelper()
	ctx, cancel := context.WithCancel(context.Background())
	DeferCleanup(cancel)
	deployments := Clientset.AppsV1().Deployments("")
	list, err := deployments.List(ctx, metav1.ListOptions{})
	Expect(err).NotTo(HaveOccurred())
	watcher, err := watchtools.NewRetryWatcherWithContext(ctx, list.ResourceVersion, &cache.ListWatch{WatchFuncWithContext: deployments.Watch})
	Expect(err).NotTo(HaveOccurred())
	r, seen, rolling := &rollouts{}, sets.New[string](), sets.New[string]()
	go func() {
		for change := range watcher.ResultChan() {
			d, ok := change.Object.(*appsv1.Deployment)
			if !ok || !slices.Contains(namespaces, d.Namespace) || d.Generation == 1 {
				continue
			}
			r.mutex.Lock()
			name := d.Namespace + "/" + d.Name
			if !seen.Has(name) {
				r.begun = append(r.begun, d.Namespace)
				seen.Insert(name)
				rolling.Insert(name)
			}
			if s := d.Status; s.ObservedGeneration == d.Generation && s.Replicas == 1 && s.UpdatedReplicas == 1 && s.AvailableReplicas == 1 {
				rolling.Delete(name)
			}
			r.most = max(r.most, rolling.Len())
			r.mutex.Unlock()
		}
	}()
	return r
}

func (r *rollouts) order() []string {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return slices.Clone(r.begun)
}

var _ = acrossRestarts.Add("--max-disruptions rolls two workloads at a time over twenty namespaces, and leaves none out, across a stop that status reports",
	Label("freeze", "disruptions"), func(operator *Restarts) {
		var namespaces []string
		for range 20 {
			namespaces = append(namespaces, NewNamespace())
		}
		greedy, ref := namespaces[0], imagePushed(namespaces[0], "app:dev")
		var watches []PolicyRef
		for _, namespace := range namespaces {
			Create(Deployment(namespace, "app", ref, 1))
			watches = append(watches, imageWatch(namespace))
		}
		Create(Deployment(greedy, "second", ref, 1))
		// The restart sets --max-disruptions to 2.
		operator.Restart()
		WaitForRollout(greedy, "second")
		for _, watch := range watches {
			Eventually(watch.Status).Should(HaveField("Targets", And(Not(BeEmpty()), HaveEach(HaveField("State", v1alpha1.StateCurrent)))))
		}

		r := watchRollouts(namespaces)
		Registry.Push(ref, App{Build: "B"})
		Eventually(func() string { return Kubectl("get", "imagewatches", "--all-namespaces", "--output=json") }).Should(ContainSubstring("--max-disruptions"))
		Eventually(r.order).ShouldNot(BeEmpty())
		operator.WhileStopped(func() {
			output, code := TryPlugin(greedy, "", "status")
			Expect(code).To(Equal(1), output)
			Expect(output).To(And(ContainSubstring("No operator holds the lease"), Not(ContainSubstring("Healthy"))))
			Expect(len(r.order())).To(BeNumerically("<", 21), "some rollouts must be left for after the stop")
		})

		Eventually(r.order, 2*Patience).Should(HaveLen(21))
		for _, namespace := range namespaces {
			WaitForBuild(namespace, "app", "B")
		}
		r.mutex.Lock()
		defer r.mutex.Unlock()
		Expect(r.most).To(Equal(2))
		Expect(r.begun).To(ConsistOf(append(namespaces, greedy)))
	})
