package plan

import (
	"encoding/json"
	"slices"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/action"
	"shipkeeper.dev/shipkeeper/internal/history"
	"shipkeeper.dev/shipkeeper/internal/policy"
	"shipkeeper.dev/shipkeeper/internal/text"
)

const tick = 5 * time.Second

// simulator runs plans against a model of one Deployment. Nothing but the record passes from one reconciliation to the
// next, so each is also the first after a restart.
type simulator struct {
	g Gomega
	*fakeRegistry
	watch      *v1alpha1.ImageWatch
	deployment *appsv1.Deployment
	templates  []corev1.PodTemplateSpec
	pods       []*corev1.Pod
	made       int

	webhookDown, noWebhook, atMaxConcurrent, quotaFull, allCrash, refusePatches, controllerDown, frozen bool

	// isCronJob has the plans see a CronJob with the Deployment's template.
	isCronJob, tracksHealth bool
	jobs                    []*batchv1.Job

	brokenBuild string
	// hungBuild is not ready in the pods that were created after hungSince.
	hungBuild string
	hungSince time.Time
	// obstacle is what keeps the pods that were created after obstacleSince from running, whatever their build.
	obstacle      v1alpha1.Cause
	obstacleSince time.Time
	// unreadable is true while the evidence about a pod cannot be read.
	unreadable    bool
	watchingSince time.Time
	// nodeCopies holds the digests that the one node has pulled.
	nodeCopies map[string]bool

	record  *v1alpha1.ImageRecord
	outcome policy.Outcome
	events  []string
	history v1alpha1.History
	edits   []action.TemplateEdit
	removed []action.RemovePod
	saves   int
	// inspections counts the queries about failures.
	inspections int
}

// newSimulator has two ready pods with a container for each tag, on the build "A", and a policy that has not run yet.
func newSimulator(tags ...string) *simulator {
	s := &simulator{g: Default, fakeRegistry: newFakeRegistry(), nodeCopies: map[string]bool{}, deployment: &appsv1.Deployment{
		TypeMeta:   metav1.TypeMeta{APIVersion: "apps/v1", Kind: "Deployment"},
		ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "app", Generation: 1},
		Spec:       appsv1.DeploymentSpec{Replicas: new(int32(2))},
	}}
	spec := &s.deployment.Spec.Template.Spec
	for _, tag := range tags {
		s.push(tag, "A")
		spec.Containers = append(spec.Containers, corev1.Container{Name: tag, Image: repository + ":" + tag})
	}
	s.runFor(time.Minute)
	s.watch = &v1alpha1.ImageWatch{
		ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "follow"},
		Spec:       v1alpha1.ImageWatchSpec{Images: []v1alpha1.ImageRule{{}}, Rollback: v1alpha1.Rollback{Timeout: "3m"}},
	}
	return s
}

func (s *simulator) entry() *Policy { return policy.NewEntry(&policy.Scope{}, s.watch, Compile) }

func (s *simulator) input() Input {
	w, entry := s.view(), s.entry()
	assignment := Assign(w, Policies{entry})
	s.g.Expect(assignment.pinErr).NotTo(HaveOccurred())
	return assignment.InputFor(entry, Input{
		Now: s.now, Workload: w, Record: s.record, State: State{patchFailed: s.refusePatches}, HasWebhook: !s.noWebhook,
		WatchingSince: s.watchingSince, Outage: s.sharedOutage(), Frozen: s.frozen, TracksHealth: s.tracksHealth,
	})
}

// decide answers a plan's queries, as the controller does.
func (s *simulator) decide(in Input) Plan {
	record := in.Record.DeepCopy()
	in.Answers = map[Query]Answer{}
	p := Decide(in)
	for ; len(p.Queries) > 0; p = Decide(in) {
		for _, query := range p.Queries {
			in.Answers[query] = s.inspect(query)
		}
	}
	s.g.Expect(in.Record).To(Equal(record), "a plan does not change its input")
	s.g.Expect(s.frozen && slices.ContainsFunc(p.Actions, func(a action.Action) bool { return a.Disruptive })).To(BeFalse(), "a freeze is kept")
	return p
}

func (s *simulator) nextPlan() Plan { return s.decide(s.input()) }

func (s *simulator) runFor(d time.Duration) {
	GinkgoHelper()
	for range d / tick {
		s.now = s.now.Add(tick)
		if s.watch != nil {
			s.reconcile()
		}
		s.runDeploymentController()
	}
}

// settle lets enough time pass for any rollout to end.
func (s *simulator) settle() {
	GinkgoHelper()
	s.runFor(5 * time.Minute)
}

func (s *simulator) reconcile() {
	GinkgoHelper()
	in := s.input()
	for range MaxSteps {
		p := s.decide(in)
		s.g.Expect(p.Err).NotTo(HaveOccurred())
		if s.outcome = p.Outcome; len(p.Actions) == 0 {
			return
		}
		if p.Actions[0].MaxConcurrent > 0 && s.atMaxConcurrent {
			in.AtMaxConcurrent = true
			continue
		}
		s.save(p)
		in.Record, in.State = s.record, p.State
		for _, a := range p.Actions[1:] {
			switch change := a.Change.(type) {
			case action.RemovePod:
				s.removed = append(s.removed, change)
				s.pods = slices.DeleteFunc(s.pods, func(pod *corev1.Pod) bool { return pod == change.Pod })
			case action.PatchTemplate:
				if s.refusePatches {
					return
				}
				s.g.Expect(a.Disruptive).To(Equal(s.record.Rollout.Phase == v1alpha1.RolloutDelivering), "only a rollback is exempt")
				s.edits = append(s.edits, change.Edit)
				s.change(func(spec *appsv1.DeploymentSpec) { change.Edit.Apply(&spec.Template) })
				var err error
				in, err = in.AfterPatch(p, s.view())
				s.g.Expect(err).NotTo(HaveOccurred())
			}
		}
		if !p.Replan {
			return
		}
	}
	s.g.Expect(s.outcome).To(BeZero(), "the plans do not end within MaxSteps")
}

// save carries out only the first action of a plan, if it has any.
func (s *simulator) save(p Plan) {
	GinkgoHelper()
	if len(p.Actions) == 0 {
		return
	}
	before, err := json.Marshal(s.record)
	s.g.Expect(err).NotTo(HaveOccurred())
	after, err := json.Marshal(p.Actions[0].Record.Images)
	s.g.Expect(err).NotTo(HaveOccurred())
	if string(before) != string(after) {
		s.saves, s.record = s.saves+1, nil
		s.g.Expect(json.Unmarshal(after, &s.record)).To(Succeed())
		s.g.Expect(CheckRecord(s.record)).To(Succeed())
	}
	s.history = history.Add(s.history, p.Actions[0], s.now)
	for _, event := range p.Actions[0].Events {
		s.events = append(s.events, event.Reason)
	}
}

func (s *simulator) pushAndSettle(tag, build string) {
	GinkgoHelper()
	s.push(tag, build)
	s.settle()
}

func (s *simulator) retry() {
	GinkgoHelper()
	metav1.SetMetaDataAnnotation(&s.deployment.ObjectMeta, v1alpha1.RetryAnnotation, text.Time(s.now))
	s.settle()
}

func (s *simulator) holdsSlot() bool {
	return slotHolder(s.record) != ""
}

func (s *simulator) blocks() map[BlockKey]time.Time {
	return BlocksIn(&v1alpha1.WorkloadRecord{Spec: v1alpha1.WorkloadRecordSpec{Images: s.record}})
}

func (s *simulator) closeWindow() {
	s.watch.Spec.Windows = []v1alpha1.Window{{Schedule: "0 2 1 1 *", Duration: "1h"}}
}

// expect checks the state, what all pods run, and how often the template has been patched.
func (s *simulator) expect(state v1alpha1.State, build string, patches int) {
	GinkgoHelper()
	s.g.Expect(s.outcome).To(HaveField("State", state))
	s.g.Expect(s.running()).To(HaveEach(build))
	s.g.Expect(s.edits).To(HaveLen(patches))
}
