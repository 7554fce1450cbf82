package main_test

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
)

var _ = It("cleanup writes the good build only into workloads that no running operator follows, and only on confirmation", func(ctx SpecContext) {
	const tag = "registry.example/app:1"
	good, bad := tag+"@sha256:"+strings.Repeat("a", 64), tag+"@sha256:"+strings.Repeat("b", 64)
	namespace, now := server.NewNamespace(), metav1.Now()
	rolledBack := func(name string, followedImage v1alpha1.FollowedImage) *appsv1.Deployment {
		d := deployment(namespace, name)
		server.Create(d)
		followedImage.Image, followedImage.Target, followedImage.Good, followedImage.Hold = tag, bad, good, &v1alpha1.ImageHold{State: v1alpha1.StateRolledBack, Since: now}
		createImageRecord(d, v1alpha1.ImageRecord{Images: []v1alpha1.FollowedImage{followedImage}})
		return d
	}
	imageOf := func(d *appsv1.Deployment) string {
		server.Reload(d)
		return d.Spec.Template.Spec.Containers[0].Image
	}
	unfollowed, followed := rolledBack("unfollowed", v1alpha1.FollowedImage{Unfollowed: &now}), rolledBack("followed", v1alpha1.FollowedImage{})
	installed := deployment(namespace, "manager")
	installed.Labels = map[string]string{"app.kubernetes.io/name": "shipkeeper"}
	server.Create(installed)

	listed := "Deployment " + namespace + "/unfollowed +" + good + " +its next pod may run"
	Expect(shipkeeper("cleanup --dry-run --yes")).To(And(exit(0, listed), HaveField("Out", Not(ContainSubstring("/followed")))))
	Expect(shipkeeper("cleanup")).To(And(exit(2, listed), haveStderr("no build was written")))
	Expect(imageOf(unfollowed)).To(Equal(tag))
	Expect(shipkeeper("cleanup"+asTenant(namespace), "y\n")).To(And(exit(0, listed), haveStderr("You may not read nodes")))
	Expect([]string{imageOf(unfollowed), imageOf(followed)}).To(HaveExactElements(good, tag))

	By("uninstalling the operator")
	pruned := rolledBack("pruned", v1alpha1.FollowedImage{Pruned: []v1alpha1.KnownBuild{{Build: good, Since: now}}})
	Expect(server.Client.Delete(ctx, installed)).To(Succeed())
	Expect(shipkeeper("cleanup --yes")).To(And(exit(2, "Deployment "+namespace+"/pruned +<none>"), haveStderr("push a fix")))
	Expect([]string{imageOf(followed), imageOf(pruned)}).To(HaveExactElements(good, tag))
})
