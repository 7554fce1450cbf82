package plan

import (
	"errors"
	"fmt"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"pgregory.net/rapid"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/controllers/resources/internal/fixture"
	"shipkeeper.dev/shipkeeper/internal/action"
	"shipkeeper.dev/shipkeeper/internal/filter"
	"shipkeeper.dev/shipkeeper/internal/workload"
	"shipkeeper.dev/shipkeeper/test/property"
)

// simulatedDeployment is a Deployment, with what the operator keeps about it.
type simulatedDeployment struct {
	*appsv1.Deployment
	record *v1alpha1.ResourceRecord
	state  State
	// rollingOut is true from a patch until its rollout ends, or until someone else changes the template.
	rollingOut bool
	// patchTimes holds the times of the patches since a person last gave a reason to try again.
	patchTimes []time.Time
}

// redeploy puts the manifest back, as a GitOps tool does.
func (d *simulatedDeployment) redeploy() {
	d.Spec.Template = fixture.Deployment(d.Namespace, d.Name, 1, fixture.Container("app", "memory=64Mi", "")).Spec.Template
	d.Generation++
	d.rollingOut = false
}

// simulationCounts shows that the drawn histories reach the cases that the invariants are about.
type simulationCounts struct {
	patches, atMaxConcurrent, gaveUp int
}

// simulation runs one policy that writes templates, and stands in for the cluster and the executor.
type simulation struct {
	g             Gomega
	counts        *simulationCounts
	now           time.Time
	maxConcurrent int
	cpu           int
	// inactive holds the policy's field that keeps it from acting, or is "".
	inactive    string
	deployments []*simulatedDeployment
}

func newSimulation(t *rapid.T, g Gomega, counts *simulationCounts) *simulation {
	s := &simulation{g: g, counts: counts, now: noon, maxConcurrent: rapid.IntRange(1, 3).Draw(t, "maxConcurrent"), cpu: 100}
	for i := range 6 {
		d := &simulatedDeployment{Deployment: fixture.Deployment("shop", fmt.Sprint("api-", i), 1)}
		d.redeploy()
		s.deployments = append(s.deployments, d)
	}
	s.deployments[5].OwnerReferences = []metav1.OwnerReference{{Kind: "Database", Name: "db", Controller: new(true)}}
	return s
}

func (s *simulation) drawDeployment(t *rapid.T) *simulatedDeployment {
	return s.deployments[rapid.IntRange(0, len(s.deployments)-1).Draw(t, "deployment")]
}

// step lets time pass, changes something in the cluster, and reconciles some of the Deployments.
func (s *simulation) step(t *rapid.T) {
	s.now = s.now.Add(rapid.SampledFrom([]time.Duration{0, time.Minute, 20 * time.Minute, 5 * time.Hour, recordTTL}).Draw(t, "time passes"))
	d := s.drawDeployment(t)
	// A change is listed several times to make it more likely.
	changes := []string{"none", "redeploy", "finish rollout", "redeploy", "finish rollout", "redeploy", "finish rollout", "retry", "new rules", "mode"}
	switch rapid.SampledFrom(changes).Draw(t, "change") {
	case "finish rollout":
		d.Status = appsv1.DeploymentStatus{ObservedGeneration: d.Generation, Replicas: 1, UpdatedReplicas: 1, AvailableReplicas: 1}
		d.rollingOut = false
	case "redeploy":
		d.redeploy()
	case "retry":
		d.Annotations, d.patchTimes = map[string]string{v1alpha1.RetryAnnotation: d.Annotations[v1alpha1.RetryAnnotation] + "1"}, nil
	case "new rules":
		s.cpu++
		for _, each := range s.deployments {
			each.patchTimes = nil
		}
	case "mode":
		s.inactive = rapid.SampledFrom([]string{"", "", "mode: Preview,", "suspend: true,"}).Draw(t, "mode")
	}
	for range rapid.IntRange(0, 3).Draw(t, "reconciliations") {
		s.reconcile(t, s.drawDeployment(t))
	}
}

func (s *simulation) count(matches func(*simulatedDeployment) bool) int {
	return len(filter.Keep(s.deployments, matches))
}

func (s *simulation) reconcile(t *rapid.T, d *simulatedDeployment) {
	fields := fmt.Sprintf("%s writeTo: Template, maxConcurrent: %d, containers: [{requests: {cpu: %dm, memory: 128Mi}}]", s.inactive, s.maxConcurrent, s.cpu)
	in := Input{
		DefaultsInput: DefaultsInput{Policies: onePolicy(fields), Now: s.now}, Workload: workload.New(d.DeepCopy()),
		Record: &v1alpha1.WorkloadRecordSpec{Resources: d.record.DeepCopy()}, State: d.state,
	}
	p := Decide(in)
	s.g.Expect(in.Record.Resources).To(Equal(d.record), "the plan changed the record in its input")
	s.g.Expect(fixture.ValuesIn(in.Workload.Template.Spec)).To(Equal(fixture.ValuesIn(d.Spec.Template.Spec)), "the plan changed the template in its input")

	result, killed := s.execute(t, d, p.Actions)
	if killed {
		for _, each := range s.deployments {
			each.state = State{}
		}
		return
	}
	if p.PatchesTemplate() {
		p = AfterPatch(in, p, result)
		s.execute(t, d, p.Actions)
	}
	d.state = p.State
	if p.Result.Outcomes[in.Policies[0].Key].State == v1alpha1.StateConflict {
		s.counts.gaveUp++
	}
}

// execute does what the executor does. A patch may be refused, and the operator may be killed between saving and patching.
func (s *simulation) execute(t *rapid.T, d *simulatedDeployment, actions []action.Action) (result action.Result, killed bool) {
	for _, a := range actions {
		inProgress := s.count(func(other *simulatedDeployment) bool {
			return other != d && InProgress(&v1alpha1.WorkloadRecordSpec{Resources: other.record}) == a.Policy.Key.String()
		})
		if a.MaxConcurrent > 0 && inProgress >= int(a.MaxConcurrent) {
			s.counts.atMaxConcurrent++
			return action.Result{Status: action.AtMaxConcurrent}, false
		}
		d.record, result = a.Record.Resources.DeepCopy(), action.Result{Status: action.Done, Saved: true}
		patch, isPatch := a.Change.(action.PatchTemplate)
		if !isPatch {
			continue
		}
		switch rapid.SampledFrom([]string{"made", "made", "made", "killed", "refused"}).Draw(t, "patch") {
		case "killed":
			return action.Result{}, true
		case "refused":
			result.Status, result.Refusal = action.Refused, &action.Refusal{Err: errors.New("forbidden")}
		default:
			s.patch(d, patch.Edit)
			result.Workload = workload.New(d.DeepCopy())
		}
	}
	return result, false
}

// patch edits the template, and checks what must be true of every patch.
func (s *simulation) patch(d *simulatedDeployment, edit action.TemplateEdit) {
	edit.Apply(&d.Spec.Template)
	d.Generation++
	d.rollingOut, d.patchTimes = true, append(d.patchTimes, s.now)
	s.counts.patches++

	s.g.Expect(s.inactive).To(BeEmpty(), "a policy that does not act wrote a template")
	s.g.Expect(d.OwnerReferences).To(BeEmpty(), "another controller's template was written")
	s.g.Expect(fixture.ValuesIn(d.Spec.Template.Spec)).To(Equal(fmt.Sprintf("app: requests cpu=%dm memory=64Mi", s.cpu)))
	s.g.Expect(s.count(func(each *simulatedDeployment) bool { return each.rollingOut })).To(BeNumerically("<=", s.maxConcurrent))
	if n := len(d.patchTimes); n > maxPatches {
		s.g.Expect(s.now.Sub(d.patchTimes[n-1-maxPatches])).To(BeNumerically(">=", recordTTL), "an undone patch was repeated too often")
	}
}

var _ = Describe("Writing templates, over drawn histories", func() {
	It("keeps to maxConcurrent, stops repeating an undone patch, and changes no set value and no template that another controller owns", func() {
		var counts simulationCounts
		property.Check(400, func(t *rapid.T, g Gomega) {
			t.Repeat(map[string]func(*rapid.T){"step": newSimulation(t, g, &counts).step})
		})
		AddReportEntry("reached", fmt.Sprintf("%+v", counts))
		Expect(min(counts.patches, counts.atMaxConcurrent, counts.gaveUp)).To(BeNumerically(">=", 20), "too few histories test anything: %+v", counts)
	})
})
