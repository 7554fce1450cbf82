package e2e_test

import (
	"context"
	"slices"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/secretsync"
	. "shipkeeper.dev/shipkeeper/test/e2e/framework"
	"shipkeeper.dev/shipkeeper/test/secretproviders"
)

// secretsNewDataEachSync makes each sync write new data, which must not be mistaken for a person's fix.
const secretsNewDataEachSync = `target: {template: {mergePolicy: Merge, data: {synced: "{{ now }}"}}}`

// secretsShortStableAfter must not be used in specs that count attempts: on a busy node, a crashed container can seem to run that
// long.
const secretsShortStableAfter = "stableAfter: 10s"

var _ = Describe("A CrashLoopPolicy with the External Secrets Operator", Label("secrets"), func() {
	It("recovers ten replicas from a stale password, and touches no other Secret", func() {
		fixture := newSecretsFixture()
		fixture.sync("db", secretproviders.ExternalSecret("db"))
		fixture.sync("unused", secretproviders.ExternalSecret("unused"))
		fixture.sync("generated", secretproviders.GeneratedSecret("generated"))
		otherSecrets := func() string {
			return Kubectl("get", "--namespace", fixture.namespace, "secret/unused", "secret/generated", "externalsecret/unused", "externalsecret/generated",
				"--output=jsonpath={.items[*].metadata['uid','annotations']} {.items[*].data}")
		}
		fixture.deploy(10, "generated", "db")
		before := otherSecrets()
		Expect(before).To(ContainSubstring("password"))
		fixture.rotate("fresh")
		Expect(fixture.secret("db").Data).To(HaveKeyWithValue("password", []byte("stale")))

		policy := fixture.policy(secretsShortStableAfter, "secrets: {refresh: true}")
		fixture.waitUntilRecovered(policy, 10)
		Eventually(fixture.events).Should(ContainElement(HavePrefix(secretsync.ReasonRefreshed)))
		Expect(otherSecrets()).To(Equal(before))
	})

	It("recreates a Secret that its provider never syncs again", func() {
		fixture := newSecretsFixture()
		fixture.allowRecreate()
		fixture.sync("db", secretproviders.ExternalSecret("db", "refreshPolicy: CreatedOnce"))
		old := fixture.secret("db")
		fixture.deploy(1, "db")
		fixture.rotate("fresh")

		policy := fixture.policy(secretsShortStableAfter, `secrets: {refresh: true, recreate: {selector: {matchLabels: {refreshable: "true"}}}}`)
		fixture.waitUntilRecovered(policy, 1)
		Expect(fixture.secret("db").UID).NotTo(Equal(old.UID))
		Eventually(fixture.events).Should(ContainElements(HavePrefix(secretsync.ReasonDeleted), HavePrefix(secretsync.ReasonRecreated)))
		Eventually(fixture.secret).WithArguments(secretsync.BackupName("db")).Should(BeNil())
	})

	It("gives up after maxAttempts though each refresh changes the Secret, and tries once more after a person's change", func() {
		const backoff = 3 * time.Second
		fixture := newSecretsFixture()
		fixture.sync("db", secretproviders.ExternalSecret("db", secretsNewDataEachSync))
		fixture.deploy(1, "db")

		policy := fixture.policy("secrets: {refresh: true}", "maxAttempts: 2", "backoff: "+backoff.String())
		fixture.waitUntilGivenUp(policy, 2)
		Expect(fixture.events()).To(ContainElement(ContainSubstring("refreshed, with new data")))
		created := fixture.podCreations()
		Expect(created[2].Sub(created[1])).To(BeNumerically(">=", 2*backoff))

		fixture.rotate("still wrong")
		Kubectl("annotate", "--namespace", fixture.namespace, "--overwrite", "externalsecret/db", "force-sync=by-hand")
		fixture.waitUntilGivenUp(policy, 3)
	})

	It("restores a Secret whose provider is down, and keeps count of attempts, across a kill", Serial, Label("crashloop"), func() {
		providerDown, neverRecovers, hopeless := newSecretsFixture(), newSecretsFixture(), newCrashloopFixture()
		hopeless.deploy("api", "exit 7")
		hopeless.policy(v1alpha1.CrashLoopPolicySpec{RestartThreshold: 1, MaxAttempts: 2, Backoff: "5s"})
		neverRecovers.sync("db", secretproviders.ExternalSecret("db", secretsNewDataEachSync))
		neverRecovers.deploy(1, "db")
		counting := neverRecovers.policy("secrets: {refresh: true}", "maxAttempts: 2", "backoff: 5s")

		providerDown.allowRecreate()
		providerDown.sync("db", secretproviders.ExternalSecret("db"))
		providerDown.stopProvider()
		original := providerDown.secret("db")
		providerDown.deploy(1, "db")
		Eventually(neverRecovers.events).Should(ContainElement(HavePrefix("AttemptFailed")))
		hopeless.awaitEvent("api", "^AttemptFailed: .*Attempt 1 of 2")

		providerDown.policy(`secrets: {timeout: 20s, recreate: {selector: {matchLabels: {refreshable: "true"}}}}`, "maxAttempts: 1")
		Eventually(providerDown.secret).WithArguments("db").Should(BeNil())
		Operator.Kill()

		Eventually(providerDown.secret).WithArguments(secretsync.BackupName("db")).Should(BeNil())
		Expect(providerDown.secret("db")).To(And(
			HaveField("Data", original.Data), HaveField("Type", original.Type),
			HaveField("Labels", original.Labels), HaveField("Annotations", original.Annotations),
			HaveField("OwnerReferences", ConsistOf(HaveField("UID", original.OwnerReferences[0].UID)))))
		Eventually(providerDown.events).Should(ContainElement(HavePrefix(secretsync.ReasonRestored)))
		neverRecovers.waitUntilGivenUp(counting, 2)
		crashloopGivesUp(hopeless, "api", 2, 5*time.Second)
	})
})

func (s secretsFixture) waitUntilRecovered(policy PolicyRef, replicas int) {
	GinkgoHelper()
	Eventually(func() int {
		return len(slices.DeleteFunc(Pods(s.namespace, "app"), func(pod corev1.Pod) bool { return !PodReady(pod) }))
	}).Should(Equal(replicas), "ready pods")
	Eventually(policy.State).WithArguments("app").Should(BeElementOf(v1alpha1.StateRecovered, v1alpha1.StateHealthy))
	WaitForRollout(s.namespace, "app")
}

func (s secretsFixture) waitUntilGivenUp(policy PolicyRef, attempts int) {
	GinkgoHelper()
	Eventually(func() int { return len(s.podCreations()) }).Should(BeNumerically(">", attempts), "pods created")
	Expect(policy.WaitForState("app", v1alpha1.StateGaveUp).Message).To(ContainSubstring("exit code 7 (Error)"))
	policy.Check()
	Consistently(func(g Gomega) {
		g.Expect(policy.State("app")).To(Equal(v1alpha1.StateGaveUp))
		g.Expect(s.podCreations()).To(HaveLen(1 + attempts))
	}).Should(Succeed())
}

// podCreations says when each pod was created, by the ReplicaSet's Events: the operator's own may be lost in a kill.
func (s secretsFixture) podCreations() []time.Time {
	GinkgoHelper()
	var events corev1.EventList
	Expect(K8s.List(context.Background(), &events, client.InNamespace(s.namespace), client.MatchingFields{"reason": "SuccessfulCreate"})).To(Succeed())
	var times []time.Time
	for _, event := range events.Items {
		times = append(times, event.FirstTimestamp.Time)
	}
	slices.SortFunc(times, time.Time.Compare)
	return times
}
