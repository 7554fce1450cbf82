package crds_test

import (
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
)

const (
	taintPolicy           = "TaintPolicy"
	resourceDefaultPolicy = "ResourceDefaultPolicy"
	imageWatch            = "ImageWatch"
	crashLoopPolicy       = "CrashLoopPolicy"

	emptyList = "list at least one"
)

// minimal holds the smallest valid spec of each kind. A case's fields replace those of the same name.
var minimal = map[string]string{
	taintPolicy:           `nodes: {selector: {}}, taints: [{key: example.com/a, effect: NoSchedule}]`,
	resourceDefaultPolicy: `containers: [{requests: {cpu: 100m}}]`,
	imageWatch:            `images: [{tags: [latest]}]`,
	crashLoopPolicy:       ``,
}

// refuses returns a table body that expects an error which names the field and contains the hint.
func refuses(kind string) func(SpecContext, string, string, string) {
	return func(ctx SpecContext, fields, field, hint string) {
		err := dryRun(ctx, policy(kind, fields))
		Expect(err).To(MatchError(apierrors.IsInvalid, "IsInvalid"))
		Expect(err).To(MatchError(And(ContainSubstring(field), ContainSubstring(hint))))
		Expect(err).NotTo(MatchError(ContainSubstring("evaluating rule")), "a rule must fail with its message, not with an error")
	}
}

func accepts(kind string) func(SpecContext, string) {
	return func(ctx SpecContext, fields string) {
		Expect(dryRun(ctx, policy(kind, fields))).To(Succeed())
	}
}

func bad(fields, field, hint string) TableEntry { return Entry(fields, Offset(1), fields, field, hint) }

func good(fields string) TableEntry { return Entry(fields, Offset(1), fields) }

func taintKey(key string) string { return fmt.Sprintf(`taints: [{key: %q, effect: NoSchedule}]`, key) }

var _ = Describe("Validation", func() {
	for _, kind := range []string{taintPolicy, resourceDefaultPolicy, imageWatch, crashLoopPolicy} {
		DescribeTable("every kind: "+kind+" refuses", refuses(kind),
			bad(`mode: DryRun`, "spec.mode", `"Enforce", "Preview"`),
			bad(`priority: 3000000000`, "spec.priority", "2147483647"),
			bad(`suspend: "yes"`, "spec.suspend", "boolean"),
			bad(`notify: []`, "spec.notify", "at least 1"),
			bad(`notify: [{secretName: chat}]`, "spec.notify[0].format", "Required"),
			bad(`notify: [{secretName: chat, format: Teams}]`, "spec.notify[0].format", `"Slack"`),
			bad(`notify: [{secretName: other/chat, format: Slack}]`, "spec.notify[0].secretName", "should match"),
			bad(`notify: [{secretName: chat, format: Slack}, {secretName: chat, format: CloudEvents}]`, "spec.notify[1]", "Duplicate"),
		)
		It(kind+" refuses a misspelt field", func(ctx SpecContext) {
			Expect(dryRun(ctx, policy(kind, `suspended: true`))).To(MatchError(ContainSubstring(`unknown field "spec.suspended"`)))
		})
	}

	for _, kind := range []string{resourceDefaultPolicy, imageWatch, crashLoopPolicy} {
		DescribeTable("the workload scope: "+kind+" refuses", refuses(kind),
			bad(`workloads: {kinds: []}`, "spec.workloads.kinds", emptyList),
			bad(`workloads: {names: []}`, "spec.workloads.names", emptyList),
			bad(`workloads: {excludeNames: []}`, "spec.workloads.excludeNames", emptyList),
			bad(`workloads: {names: [""]}`, "spec.workloads.names[0]", "at least 1 char"),
			bad(`workloads: {kinds: [deployments]}`, "spec.workloads.kinds", "Kind or Kind.group"),
			bad(`workloads: {kinds: [apps/Deployment]}`, "spec.workloads.kinds", "Kind or Kind.group"),
			bad(`workloads: {optOutLabel: "hands-off=true"}`, "spec.workloads.optOutLabel", "such as example.com/name"),
			bad(`maxConcurrent: 0`, "spec.maxConcurrent", "greater than or equal to 1"),
		)
		DescribeTable("the workload scope: "+kind+" accepts", accepts(kind),
			good(`namespaceSelector: {}`),
			good(`workloads: {kinds: [Deployment, Rollout.argoproj.io], names: ["api-*"], excludeNames: ["*-canary"],`+
				` podSelector: {matchLabels: {tier: web}}, optOutLabel: example.com/hands-off}`),
		)
	}

	DescribeTable("TaintPolicy refuses", refuses(taintPolicy),
		bad(`nodes: {}`, "spec.nodes", "for all nodes, write selector: {}"),
		bad(`nodes: null`, "spec.nodes", "for all nodes, write selector: {}"),
		bad(`nodes: {names: []}`, "spec.nodes.names", emptyList),
		bad(`taints: []`, "spec.taints", emptyList),
		bad(`taints: null`, "spec.taints", "Required"),
		bad(`taints: [{key: a, effect: NoScheduling}]`, "spec.taints[0].effect", `"NoSchedule", "PreferNoSchedule", "NoExecute"`),
		bad(`taints: [{key: a}]`, "spec.taints[0].effect", "Required"),
		bad(`taints: [{key: a, effect: NoSchedule}, {key: a, value: b, effect: NoSchedule}]`, "spec.taints[1]", "Duplicate"),
		bad(`taints: [{key: a, value: "two words", effect: NoSchedule}]`, "spec.taints[0].value", "letters, digits"),
		bad(taintKey("dedicated=gpu"), "spec.taints[0].key", "such as example.com/name"),
		bad(taintKey("node.kubernetes.io/unschedulable"), "spec.taints[0].key", "a domain of your own"),
		bad(taintKey("node.cloudprovider.kubernetes.io/uninitialized"), "spec.taints[0].key", "a domain of your own"),
		bad(taintKey("not.readiness.k8s.io/a"), "spec.taints[0].key", "a domain of your own"),
		bad(taintKey("k8s.io/a"), "spec.taints[0].key", "a domain of your own"),
		bad(taintKey("karpenter.sh/disrupted"), "spec.taints[0].key", "a domain of your own"),
		bad(taintKey("ToBeDeletedByClusterAutoscaler"), "spec.taints[0].key", "a domain of your own"),
		bad(taintKey("DeletionCandidateOfClusterAutoscaler"), "spec.taints[0].key", "a domain of your own"),
		bad(`when: []`, "spec.when", emptyList),
		bad(`when: [{for: 1m}]`, "spec.when[0]", "one of condition, daemonSetNotReady, podsFailing and window"),
		bad(`when: [{condition: {type: A, statuses: ["True"]}, daemonSetNotReady: {namespace: a, name: b}}]`, "spec.when[0]", "write an entry for each"),
		bad(`when: [{podsFailing: {}}]`, "spec.when[0].podsFailing.namespaceSelector", "Required"),
		bad(`when: [{podsFailing: {namespaceSelector: {}, workloads: 0}}]`, "podsFailing.workloads", "greater than or equal to 1"),
		bad(`when: [{podsFailing: {namespaceSelector: {}, retestAfter: 1d}}]`, "podsFailing.retestAfter", "24h for a day"),
		bad(`when: [{podsFailing: {namespaceSelector: {}}, for: 1m}]`, "spec.when[0]", "times of their own"),
		bad(`when: [{window: {schedule: "0 2 * * 6"}}]`, "spec.when[0].window.duration", "Required"),
		bad(`until: tomorrow`, "spec.until", "date-time"),
		bad(`when: [{condition: {type: A, statuses: []}}]`, "statuses", emptyList),
		bad(`when: [{condition: {type: A, statuses: [True]}}]`, "statuses[0]", `"True", "False", "Unknown"`),
		bad(`when: [{condition: {type: A, statuses: ["True"]}, for: 1d}]`, "spec.when[0].for", "24h for a day"),
		bad(`lifecycle: Startup`, "spec.when", "needs a when list"),
		bad(`maxNoExecuteNodes: 120%`, "spec.maxNoExecuteNodes", "from 0% to 100%"),
		bad(`maxNoExecuteNodes: -1`, "spec.maxNoExecuteNodes", "a number of nodes"),
		bad(`maxTaintedNodes: half`, "spec.maxTaintedNodes", "from 0% to 100%"),
		bad(`existingTaints: Replace`, "spec.existingTaints", `"Respect", "Adopt"`),
		bad(`deletionPolicy: Orphan`, "spec.deletionPolicy", `"Remove", "Keep"`),
	)
	DescribeTable("TaintPolicy accepts", accepts(taintPolicy),
		good(taintKey("node-role.kubernetes.io/infra")),
		good(taintKey("startup-taint.cluster-autoscaler.kubernetes.io/cni")),
		good(taintKey("status-taint.cluster-autoscaler.kubernetes.io/disk")),
		good(taintKey("notkubernetes.io/a")),
		good(taintKey("readiness.k8s.io/network")),
		good(`when: [{podsFailing: {namespaceSelector: {}}}, {window: {schedule: "0 2 * * 6", duration: 4h}}], until: "2027-01-10T06:00:00+01:00"`),
		good(`taints: [{key: a, effect: NoSchedule}, {key: a, effect: NoExecute}]`),
		good(`lifecycle: Startup, when: [{daemonSetNotReady: {namespace: kube-system, name: cilium}}]`),
		good(`maxNoExecuteNodes: 0, maxTaintedNodes: 100%`),
	)

	DescribeTable("ResourceDefaultPolicy refuses", refuses(resourceDefaultPolicy),
		bad(`containers: []`, "spec.containers", emptyList),
		bad(`containers: null`, "spec.containers", "Required"),
		bad(`containers: [{names: []}]`, "spec.containers[0].names", emptyList),
		bad(`containers: [{requests: {cpu: lots}}]`, "requests.cpu", "such as 100m"),
		bad(`containers: [{requests: {cpu: ""}}]`, "requests.cpu", "such as 100m"),
		bad(`containers: [{requests: {cpu: 0.5}}]`, "requests.cpu", "integer,string"),
		bad(`containers: [{requests: {cpu: -1}}]`, "requests.cpu", "zero or more"),
		bad(`containers: [{requests: {cpu: -100m}}]`, "requests.cpu", "zero or more"),
		bad(`containers: [{limits: {memory: 128MB}}]`, "limits.memory", "128Mi"),
		bad(`containers: [{requests: {memory: 128m}}]`, "requests.memory", "write Mi"),
		bad(`containers: [{limits: {ephemeral-storage: 500m}}]`, "limits.ephemeral-storage", "write Mi"),
		bad(`containers: [{requests: {cpu: 2}, limits: {cpu: 1}}]`, "spec.containers[0]", "cpu request is above its limit"),
		bad(`containers: [{requests: {cpu: 1001m}, limits: {cpu: 1}}]`, "spec.containers[0]", "lower the request or raise the limit"),
		bad(`containers: [{requests: {memory: 1Gi}, limits: {memory: 1G}}]`, "spec.containers[0]", "memory request is above its limit"),
		bad(`containers: [{requests: {ephemeral-storage: 2Gi}, limits: {ephemeral-storage: 1Gi}}]`, "spec.containers[0]", "ephemeral-storage request is above"),
		bad(`writeTo: Deployment`, "spec.writeTo", `"Pods", "Template"`),
		bad(`containers: [{measured: {}}]`, "measured.max", "Required"),
		bad(`containers: [{measured: {max: {}}}]`, "measured.max", "name cpu, memory or both"),
		bad(`containers: [{measured: {max: {memory: 512m}}}]`, "measured.max.memory", "write Mi"),
		bad(`containers: [{measured: {min: {cpu: -1}, max: {cpu: 1}}}]`, "measured.min.cpu", "zero or more"),
		bad(`containers: [{measured: {max: {cpu: 1}, after: 1d}}]`, "measured.after", "24h for a day"),
		bad(`containers: [{measured: {max: {cpu: 1}, after: 169h}}]`, "measured.after", "at most 168h"),
	)
	// The rule that compares the request with the limit adds a second error here. The CEL cost budget leaves no room to prevent that.
	It("ResourceDefaultPolicy gives the hint also for a bad request beside a limit", func(ctx SpecContext) {
		Expect(dryRun(ctx, policy(resourceDefaultPolicy, `containers: [{requests: {memory: 128MB}, limits: {memory: 1Gi}}]`))).
			To(MatchError(ContainSubstring("128Mi or 1Gi for memory")))
	})
	DescribeTable("ResourceDefaultPolicy accepts", accepts(resourceDefaultPolicy),
		good(`containers: [{requests: {cpu: 1000m, memory: 1G}, limits: {cpu: 1, memory: 1Gi}}]`),
		good(`containers: [{requests: {cpu: 0, memory: 134217728}, limits: {cpu: "0.5", memory: 1.5Gi, ephemeral-storage: 1e9}}]`),
		good(`containers: [{measured: {min: {cpu: 10m, memory: 32Mi}, max: {cpu: "2", memory: 4Gi}, after: 168h}}]`),
		good(`containers: [{names: [exempt]}, {limits: {memory: 1Gi}}]`),
	)

	DescribeTable("ImageWatch refuses", refuses(imageWatch),
		bad(`images: []`, "spec.images", emptyList),
		bad(`images: null`, "spec.images", "Required"),
		bad(`images: [{tags: []}]`, "spec.images[0].tags", emptyList),
		bad(`images: [{tags: [latest], semver: "~1"}]`, "spec.images[0]", "either tags or semver"),
		bad(`interval: 1d`, "spec.interval", "24h for a day"),
		bad(`interval: "300"`, "spec.interval", "such as 30s"),
		bad(`interval: 4s`, "spec.interval", "5s or more"),
		bad(`minAge: -1h`, "spec.minAge", "such as 30s"),
		bad(`windows: []`, "spec.windows", emptyList),
		bad(`windows: [{schedule: "0 2 * * *"}]`, "spec.windows[0].duration", "Required"),
		bad(`windows: [{schedule: "0 2 * * *", duration: 1w}]`, "spec.windows[0].duration", "s, m or h"),
		bad(`restartAnnotation: "restarted at"`, "spec.restartAnnotation", "such as example.com/name"),
		bad(`rollback: {policy: Always}`, "spec.rollback.policy", `"Automatic", "Never"`),
		bad(`rollback: {watchFor: 1d}`, "spec.rollback.watchFor", "24h for a day"),
		bad(`approval: Manual`, "spec.approval", `"Automatic", "Required"`),
		bad(`after: []`, "spec.after", "at least 1"),
		bad(`after: [{name: follow}]`, "spec.after[0].healthyFor", "Required"),
		bad(`after: [{name: staging/follow, healthyFor: 1h}]`, "spec.after[0].name", "should match"),
		bad(`shareWith: []`, "spec.shareWith", emptyList),
		bad(`images: [{verify: {}}]`, "spec.images[0].verify", "list keys or identities"),
		bad(`images: [{verify: {identities: [{issuer: a, subject: b}]}}]`, "spec.images[0].verify", "need a trustedRoot"),
		bad(`images: [{verify: {identities: [{subject: b}], trustedRoot: {configMapName: c}}}]`, "identities[0].issuer", "Required"),
		bad(`rollback: {timeout: soon}`, "spec.rollback.timeout", "such as 30s"),
		bad(`logLines: 201`, "spec.logLines", "less than or equal to 200"),
		bad(`writeTo: Git`, "spec.writeTo", `"Pods", "Template"`),
	)
	DescribeTable("ImageWatch accepts", accepts(imageWatch),
		good(`interval: 5s, minAge: 1h30m`),
		good(`images: [{pattern: 'main-(\d+)', verify: {keys: [a], identities: [{issuer: a, subject: "*"}], trustedRoot: {configMapName: c}}}]`),
		good(`after: [{namespace: staging, name: follow, healthyFor: 4h}], shareWith: ["prod-*"], approval: Required, rollback: {watchFor: 1h}`),
		good(`images: [{repository: redis, semver: "~7.4"}], windows: [{schedule: "0 2 * * 1-5", duration: 2h, timeZone: Europe/Berlin}]`),
	)

	DescribeTable("CrashLoopPolicy refuses", refuses(crashLoopPolicy),
		bad(`containers: []`, "spec.containers", emptyList),
		bad(`extraOwnerKinds: []`, "spec.extraOwnerKinds", emptyList),
		bad(`restartThreshold: 0`, "spec.restartThreshold", "greater than or equal to 1"),
		bad(`maxAttempts: 0`, "spec.maxAttempts", "greater than or equal to 1"),
		bad(`stableAfter: 1d`, "spec.stableAfter", "24h for a day"),
		bad(`backoff: 1 minute`, "spec.backoff", "such as 30s"),
		bad(`removal: Kill`, "spec.removal", `"Evict", "Delete"`),
		bad(`placement: SameNode`, "spec.placement", `"AnotherNode", "Anywhere"`),
		bad(`secrets: {recreate: {}}`, "spec.secrets.recreate.selector", "Required"),
		bad(`secrets: {recreate: {selector: {}}}`, "spec.secrets.recreate.selector", "matchLabels"),
		bad(`secrets: {recreate: {selector: {matchLabels: {}, matchExpressions: []}}}`, "spec.secrets.recreate.selector", "matchLabels"),
		bad(`memory: {increase: 50%}`, "spec.memory.max", "Required"),
		bad(`memory: {max: 2GB}`, "spec.memory.max", "128Mi"),
		bad(`memory: {max: 2Gi, increase: 5%}`, "spec.memory.increase", "from 10% to 400%"),
		bad(`moveStuckAfter: soon`, "spec.moveStuckAfter", "such as 30s"),
		bad(`logLines: -1`, "spec.logLines", "greater than or equal to 0"),
		bad(`secrets: {timeout: never}`, "spec.secrets.timeout", "such as 30s"),
	)
	DescribeTable("CrashLoopPolicy accepts", accepts(crashLoopPolicy),
		good(`secrets: {refresh: true, recreate: {selector: {matchExpressions: [{key: refreshable, operator: Exists}]}}}`),
		good(`memory: {increase: 400%, max: 2Gi}, moveStuckAfter: 5m, logLines: 0`),
		good(`restartThreshold: 1, extraOwnerKinds: [CloneSet.apps.kruise.io]`),
	)
})
