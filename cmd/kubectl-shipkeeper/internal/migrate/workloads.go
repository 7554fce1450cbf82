package migrate

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/utils/ptr"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
)

const systemNamespacesNote = "It does not reach kube-* or openshift-* namespaces. Each of those needs a policy of its own."

func deployments() *v1alpha1.WorkloadSelector {
	return &v1alpha1.WorkloadSelector{Kinds: v1alpha1.Kinds{"Deployment"}}
}

func deploymentsEverywhere() v1alpha1.WorkloadScope {
	return v1alpha1.WorkloadScope{NamespaceSelector: &metav1.LabelSelector{}, Workloads: deployments()}
}

func (c *conversion) resources() {
	amounts := func(cpu, memory v1alpha1.Quantity) *v1alpha1.Resources {
		if cpu == "" && memory == "" {
			return nil
		}
		return &v1alpha1.Resources{CPU: cpu, Memory: memory}
	}
	old := c.Spec.ResourceDefaults
	rule := v1alpha1.ContainerDefaults{Requests: amounts(old.CPURequest, old.MemoryRequest), Limits: amounts(old.CPULimit, old.MemoryLimit)}
	if rule.Requests == nil && rule.Limits == nil {
		if c.Spec.OptOutLabelKey != "" {
			c.leftOut = append(c.leftOut, "optOutLabelKey is left out, as there are no resourceDefaults to opt out of.")
		}
		return
	}
	policy := &v1alpha1.ResourceDefaultPolicy{ObjectMeta: c.meta(c.namespace), Spec: v1alpha1.ResourceDefaultPolicySpec{
		WorkloadScope: deploymentsEverywhere(), Containers: []v1alpha1.ContainerDefaults{rule}, WriteTo: v1alpha1.WriteToTemplate,
	}}
	differences := []string{
		systemNamespacesNote,
		"It patches 3 Deployments at a time, and init containers too. writeTo: Pods would need no rollout and cause no drift from Git.",
		"It leaves out a value that would get the pod refused, and gives no request to a container that has only a limit.",
	}
	if policy.Spec.Workloads.OptOutLabel = c.Spec.OptOutLabelKey; c.Spec.OptOutLabelKey != "" {
		differences = append(differences, "The opt-out label counts on a Deployment or its pods, whatever its value, and for this policy only.")
	}
	c.add("spec.resourceDefaults", policy, differences...)
}

func (c *conversion) images() error {
	old := c.Spec.ImageUpdatePolicy
	if old == nil || !c.inUse("imageUpdatePolicy", old.Enabled, "monitoredTags", old.MonitoredTags) {
		return nil
	}
	var tags v1alpha1.Patterns
	for _, tag := range old.MonitoredTags {
		if tag == "" || strings.Contains(tag, "*") {
			return fmt.Errorf("spec.imageUpdatePolicy.monitoredTags: %q cannot be part of a tag: write one such as latest", tag)
		}
		tags = append(tags, "*"+tag+"*")
	}
	c.add("spec.imageUpdatePolicy", &v1alpha1.ImageWatch{ObjectMeta: c.meta(c.namespace), Spec: v1alpha1.ImageWatchSpec{
		WorkloadScope: deploymentsEverywhere(), Images: []v1alpha1.ImageRule{{Tags: tags}},
		Interval: cmp.Or(old.CheckInterval, "1h"), RestartAnnotation: old.RestartAnnotation,
	}},
		systemNamespacesNote,
		"It also pins new pods to the new digest, so they get it under any imagePullPolicy. It rolls 3 Deployments at a time.",
		"It returns to the last good digest if the pods are not ready in 10 minutes. See rollback.")
	return nil
}

// crashLoops creates one policy in each namespace, because a single policy's names would match in every namespace that it selects.
func (c *conversion) crashLoops() error {
	old := c.Spec.CrashLoopPolicy
	if old == nil || !c.inUse("crashLoopPolicy", old.Enabled, "monitoredDeployments", old.MonitoredDeployments) {
		return nil
	}
	threshold := ptr.Deref(old.RestartThreshold, 5)
	if threshold < 1 {
		return errors.New("spec.crashLoopPolicy.restartThreshold: write 1 or more")
	}
	names := map[string]v1alpha1.Patterns{}
	for _, deployment := range old.MonitoredDeployments {
		namespace, name, _ := strings.Cut(strings.TrimSpace(deployment), "/")
		if len(validation.IsDNS1123Label(namespace))+len(validation.IsDNS1123Subdomain(name)) > 0 {
			return fmt.Errorf("spec.crashLoopPolicy.monitoredDeployments: %q names no Deployment: write namespace/name", deployment)
		}
		names[namespace] = append(names[namespace], name)
	}
	for _, namespace := range slices.Sorted(maps.Keys(names)) {
		policy := &v1alpha1.CrashLoopPolicy{ObjectMeta: c.meta(namespace), Spec: v1alpha1.CrashLoopPolicySpec{
			WorkloadScope: v1alpha1.WorkloadScope{Workloads: deployments()}, RestartThreshold: threshold,
		}}
		policy.Spec.Workloads.Names = names[namespace]
		c.add("spec.crashLoopPolicy", policy,
			"It counts only the restarts since the container last ran for 10 minutes. See stableAfter.",
			"It evicts one pod at a time, within disruption budgets, and steers the replacement to another node. See removal and placement.",
			"It gives up after 3 failed attempts. See maxAttempts.")
	}
	return nil
}

func (c *conversion) inUse(section string, enabled bool, field string, listed []string) bool {
	switch {
	case !enabled:
		c.leftOut = append(c.leftOut, section+" is left out, as it is not enabled.")
	case len(listed) == 0:
		c.leftOut = append(c.leftOut, section+" is left out, as it has no "+field+".")
	}
	return enabled && len(listed) > 0
}
