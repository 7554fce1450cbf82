package plan

import (
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/controllers/resources/internal/fixture"
	"shipkeeper.dev/shipkeeper/internal/action"
	"shipkeeper.dev/shipkeeper/internal/policy"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

func TestPlan(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "ResourceDefaultPolicy's plan")
}

var noon = time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)

// onePolicy returns the policy shop/defaults, with the given fields.
func onePolicy(fields string) Policies {
	return Policies{policy.NewEntry(&policy.Scope{}, fixture.Policy("shop", "defaults", fields), Compile)}
}

// newInput returns the input for a Deployment that sets no resources, has no pods and has an empty record.
func newInput(fields string) Input {
	d := fixture.Deployment("shop", "api", 1)
	d.Generation = 5
	return Input{
		DefaultsInput: DefaultsInput{Policies: onePolicy(fields), Now: noon},
		Workload:      workload.New(d), Record: &v1alpha1.WorkloadRecordSpec{},
	}
}

// addPod adds a pod that sets no resources.
func addPod(in Input, age time.Duration) *corev1.Pod {
	pod := fixture.PlainPod("shop", "api-"+age.String())
	pod.CreationTimestamp = metav1.NewTime(in.Now.Add(-age))
	in.Workload.Pods = append(in.Workload.Pods, pod)
	return pod
}

func firstOutcome(in Input) policy.Outcome {
	return Decide(in).Result.Outcomes[in.Policies[0].Key]
}

// requeueTime is when the plan asks to be made again.
func requeueTime(in Input) time.Time {
	return in.Now.Add(Decide(in).Result.RequeueAfter)
}

func lastAction(p Plan) action.Action {
	GinkgoHelper()
	Expect(p.Actions).NotTo(BeEmpty())
	return p.Actions[len(p.Actions)-1]
}

// savedRecord returns the section of the record that a plan saves.
func savedRecord(p Plan) *v1alpha1.ResourceRecord {
	GinkgoHelper()
	return lastAction(p).Record.Resources
}
