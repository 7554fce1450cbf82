package crds_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = Describe("Defaults", func() {
	const common = `mode: Enforce, suspend: false, priority: 0, `
	const taints = `lifecycle: Continuous, existingTaints: Respect, maxNoExecuteNodes: 20%, deletionPolicy: Remove`
	const crashLoop = `restartThreshold: 5, stableAfter: 10m, removal: Evict, placement: AnotherNode, maxAttempts: 3, backoff: 1m, maxConcurrent: 3, logLines: 20`

	DescribeTable("are applied, and nothing else is", func(ctx SpecContext, kind, given, want string) {
		stored := policy(kind, given)
		Expect(dryRun(ctx, stored)).To(Succeed())
		Expect(stored.Object["spec"]).To(Equal(policy(kind, common+want).Object["spec"]))
	},
		Entry(taintPolicy, taintPolicy, ``, taints),
		Entry(resourceDefaultPolicy, resourceDefaultPolicy, ``, `writeTo: Pods, maxConcurrent: 3`),
		Entry(resourceDefaultPolicy+" with measured", resourceDefaultPolicy, `containers: [{measured: {max: {cpu: 1}}}]`,
			`writeTo: Pods, maxConcurrent: 3, containers: [{measured: {max: {cpu: 1}, after: 1h}}]`),
		Entry(imageWatch, imageWatch, ``, `interval: 5m, writeTo: Pods, restartAnnotation: shipkeeper.dev/restarted-at, minAge: 0s, approval: Automatic,`+
			` maxConcurrent: 3, logLines: 20, rollback: {policy: Automatic, timeout: 10m}`),
		Entry(crashLoopPolicy, crashLoopPolicy, ``, crashLoop),
		Entry(crashLoopPolicy+" with secrets", crashLoopPolicy, `secrets: {refresh: true}`, crashLoop+`, secrets: {refresh: true, timeout: 1m}`),
		Entry(crashLoopPolicy+" with memory", crashLoopPolicy, `memory: {max: 1Gi}`, crashLoop+`, memory: {max: 1Gi, increase: 50%}`),
		Entry(taintPolicy+" with podsFailing", taintPolicy, `when: [{podsFailing: {namespaceSelector: {}}}]`, taints+
			`, when: [{podsFailing: {namespaceSelector: {}, workloads: 3, within: 15m, retestAfter: 30m}}]`),
	)

	It("are also applied to a CrashLoopPolicy with no spec", func(ctx SpecContext) {
		stored := policy(crashLoopPolicy, ``)
		delete(stored.Object, "spec")
		Expect(dryRun(ctx, stored)).To(Succeed())
		Expect(stored.Object["spec"]).To(Equal(policy(crashLoopPolicy, common+crashLoop).Object["spec"]))
	})
})
