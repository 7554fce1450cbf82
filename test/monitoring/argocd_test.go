package monitoring_test

import (
	"encoding/json"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	lua "github.com/yuin/gopher-lua"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
)

// health runs a policy's check as Argo CD does: in its interpreter, without Lua's string library.
func health(policy v1alpha1.Policy) string {
	GinkgoHelper()
	var patch corev1.ConfigMap
	Expect(yaml.UnmarshalStrict(read("config/argocd/health.yaml"), &patch)).To(Succeed())
	text, err := json.Marshal(policy)
	Expect(err).NotTo(HaveOccurred())
	var object any
	Expect(json.Unmarshal(text, &object)).To(Succeed())

	state := lua.NewState(lua.Options{SkipOpenLibs: true})
	defer state.Close()
	lua.OpenBase(state)
	state.SetGlobal("obj", toLua(state, object))
	Expect(state.DoString(patch.Data["resource.customizations.health."+v1alpha1.GroupVersion.Group+"_"+policy.PolicyKind()])).To(Succeed())
	result := state.Get(-1)
	return state.GetField(result, "status").String() + ": " + state.GetField(result, "message").String()
}

func toLua(state *lua.LState, value any) lua.LValue {
	table := state.NewTable()
	switch value := value.(type) {
	case bool:
		return lua.LBool(value)
	case float64:
		return lua.LNumber(value)
	case string:
		return lua.LString(value)
	case []any:
		for _, item := range value {
			table.Append(toLua(state, item))
		}
	case map[string]any:
		for key, item := range value {
			table.RawSetString(key, toLua(state, item))
		}
	default:
		return lua.LNil
	}
	return table
}

// evaluated returns a status for generation 2 in which only these conditions are true.
func evaluated(holding ...string) (status v1alpha1.PolicyStatus) {
	status.ObservedGeneration = 2
	for _, name := range []string{v1alpha1.ConditionReady, v1alpha1.ConditionReconciling, v1alpha1.ConditionStalled, v1alpha1.ConditionDegraded} {
		condition := metav1.Condition{Type: name, Status: metav1.ConditionFalse, Message: "about " + name}
		if slices.Contains(holding, name) {
			condition.Status = metav1.ConditionTrue
		}
		status.Conditions = append(status.Conditions, condition)
	}
	return status
}

var _ = DescribeTable("Argo CD's health of a policy that is",
	func(generation int, suspend bool, status v1alpha1.PolicyStatus, want string) {
		for _, policy := range []v1alpha1.Policy{
			&v1alpha1.TaintPolicy{}, &v1alpha1.ResourceDefaultPolicy{}, &v1alpha1.ImageWatch{}, &v1alpha1.CrashLoopPolicy{},
		} {
			policy.SetGeneration(int64(generation))
			policy.CommonSpec().Suspend, *policy.CommonStatus() = suspend, status
			Expect(health(policy)).To(HavePrefix(want), policy.PolicyKind())
		}
	},
	Entry("new", 1, false, v1alpha1.PolicyStatus{}, "Progressing"),
	Entry("edited", 3, false, evaluated(v1alpha1.ConditionReady), "Progressing"),
	Entry("being evaluated", 2, false, evaluated(v1alpha1.ConditionReconciling), "Progressing"),
	Entry("stalled", 2, false, evaluated(v1alpha1.ConditionStalled), "Degraded: about Ready"),
	Entry("short of a permission", 2, false, evaluated(), "Degraded: about Ready"),
	Entry("suspended", 2, true, evaluated(v1alpha1.ConditionReady), "Suspended: about Ready"),
	Entry("ready", 2, false, evaluated(v1alpha1.ConditionReady), "Healthy: about Ready"),
	Entry("ready, with an unhealthy target", 2, false, evaluated(v1alpha1.ConditionReady, v1alpha1.ConditionDegraded), "Healthy: about Degraded"),
)
