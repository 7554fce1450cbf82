package e2e_test

import (
	"net/http"
	"net/http/httputil"
	"net/url"
	"runtime"
	"strings"
	"sync/atomic"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	. "shipkeeper.dev/shipkeeper/test/e2e/framework"
)

var _ = Describe("Registries", Label("registry"), func() {
	It("restart nothing with a single image for another platform, even if they drop the running one", func() {
		namespace := NewNamespace()
		ref := func(name string) string { return Registry.Ref(namespace, name+":dev") }
		names, digests, before := []string{"kept", "pruned"}, map[string]string{}, map[string]string{}
		for _, name := range names {
			digests[name] = Registry.Push(ref(name), App{Build: "1"})
			Create(Deployment(namespace, name, ref(name), 1))
		}
		watch := registryWatch(namespace, "1h")
		for _, name := range names {
			WaitForBuild(namespace, name, "1")
			watch.WaitForState(name, v1alpha1.StateCurrent)
			before[name] = registryFootprint(namespace, name)
		}

		foreign := "arm64"
		if runtime.GOARCH == foreign {
			foreign = "amd64"
		}
		for _, name := range names {
			Registry.Push(ref(name), App{Build: "2", Arch: foreign})
		}
		Registry.DeleteManifest(ref("pruned"), digests["pruned"])
		watch.Check()
		for _, name := range names {
			registryWaitForError(watch, name, "has no image for linux/"+runtime.GOARCH)
		}
		Consistently(func(g Gomega) {
			for _, name := range names {
				g.Expect(registryFootprint(namespace, name)).To(Equal(before[name]), name)
			}
		}, "3s", "1s").Should(Succeed())

		By("delivering the next image that the nodes can run")
		for _, name := range names {
			Registry.Push(ref(name), App{Build: "3"})
		}
		watch.Check()
		for _, name := range names {
			WaitForBuild(namespace, name, "3")
		}
	})

	It("deliver the fix for a running image that they withhold, as Harbor does with a vulnerable one", func() {
		namespace := NewNamespace()
		ref := Registry.Ref(namespace, "app:dev")
		vulnerable := Registry.Push(ref, App{Build: "1"})
		var scanned atomic.Bool
		proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: Registry.Host})
		host := Listen(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if scanned.Load() && strings.HasSuffix(r.URL.Path, "/manifests/"+vulnerable) {
				http.Error(w, `{"errors":[{"code":"PROJECTPOLICYVIOLATION"}]}`, http.StatusPreconditionFailed)
			} else {
				proxy.ServeHTTP(w, r)
			}
		}))
		Create(Deployment(namespace, "app", host+"/"+namespace+"/app:dev", 1))
		WaitForBuild(namespace, "app", "1")

		scanned.Store(true)
		Registry.Push(ref, App{Build: "2"})
		watch := registryWatch(namespace, "5s")
		WaitForBuild(namespace, "app", "2")
		watch.WaitForState("app", v1alpha1.StateCurrent)
	})
})
