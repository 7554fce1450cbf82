package image

import (
	"encoding/json"
	"slices"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/policy"
)

const tick = 5 * time.Second

// scene runs the decision against a model of one Deployment. Nothing but the record passes from
// one decision to the next, so each is also the first after a restart.
type scene struct {
	*modelWorld
	watch      *v1alpha1.ImageWatch
	deployment *appsv1.Deployment
	templates  []corev1.PodTemplateSpec
	pods       []*corev1.Pod
	made       int

	webhookDown, noAdmission, noSlot, quotaFull, allCrash, refusePatches, controllerAway bool

	brokenBuild string
	// nodeCopies holds the digests that the one node has pulled.
	nodeCopies map[string]bool

	record  *v1alpha1.ImageRecord
	outcome policy.Outcome
	events  []string
	edits   []edit
	removed []removal
	saves   int
}

// newScene has two ready pods with a container for each tag, on the build "A", and a policy that has yet to look.
func newScene(tags ...string) *scene {
	s := &scene{modelWorld: newModelWorld(), nodeCopies: map[string]bool{}, deployment: &appsv1.Deployment{
		TypeMeta:   metav1.TypeMeta{APIVersion: "apps/v1", Kind: "Deployment"},
		ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "app", Generation: 1},
		Spec:       appsv1.DeploymentSpec{Replicas: new(int32(2))},
	}}
	spec := &s.deployment.Spec.Template.Spec
	for _, tag := range tags {
		s.push(tag, "A")
		spec.Containers = append(spec.Containers, corev1.Container{Name: tag, Image: repository + ":" + tag})
	}
	s.pass(time.Minute)
	s.watch = &v1alpha1.ImageWatch{
		ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "follow"},
		Spec:       v1alpha1.ImageWatchSpec{Images: []v1alpha1.ImageRule{{}}, Rollback: v1alpha1.Rollback{Timeout: "3m"}},
	}
	return s
}

func (s *scene) entry() *entry { return policy.NewEntry(&policy.Scope{}, s.watch, compile) }

func (s *scene) situation() situation {
	w := s.view()
	uses, err := usesOf(w)
	Expect(err).NotTo(HaveOccurred())
	return situation{
		now: s.now, policy: s.entry(), workload: w, uses: uses, record: s.record, world: s.modelWorld,
		noSlot: s.noSlot, refused: s.refusePatches, noAdmission: s.noAdmission,
	}
}

func (s *scene) pass(d time.Duration) {
	GinkgoHelper()
	for range d / tick {
		s.now = s.now.Add(tick)
		if s.watch != nil {
			s.operate()
		}
		s.control()
	}
}

// settle lets any rollout run its course.
func (s *scene) settle() {
	GinkgoHelper()
	s.pass(5 * time.Minute)
}

func (s *scene) operate() {
	GinkgoHelper()
	for range maxSteps {
		p := decide(s.situation())
		if s.outcome = p.outcome; !s.entry().Acts() {
			return
		}
		s.save(p)
		for _, r := range p.removals {
			s.removed = append(s.removed, r)
			s.pods = slices.DeleteFunc(s.pods, func(pod *corev1.Pod) bool { return pod == r.pod })
		}
		if p.edit == nil || s.refusePatches {
			return
		}
		s.edits = append(s.edits, *p.edit)
		s.change(func(spec *appsv1.DeploymentSpec) { p.edit.apply(&spec.Template) })
	}
	Fail("the decision keeps patching the template")
}

func (s *scene) save(p plan) {
	GinkgoHelper()
	before, err := json.Marshal(s.record)
	Expect(err).NotTo(HaveOccurred())
	after, err := json.Marshal(p.record)
	Expect(err).NotTo(HaveOccurred())
	if string(before) != string(after) {
		s.saves, s.record = s.saves+1, nil
		Expect(json.Unmarshal(after, &s.record)).To(Succeed())
		Expect(checkRecord(s.record)).To(Succeed())
	}
	for _, event := range p.events {
		s.events = append(s.events, event.Reason)
	}
}

// ship pushes a build and lets the policy do what it will.
func (s *scene) ship(tag, build string) {
	GinkgoHelper()
	s.push(tag, build)
	s.settle()
}

func (s *scene) retry() {
	GinkgoHelper()
	metav1.SetMetaDataAnnotation(&s.deployment.ObjectMeta, v1alpha1.RetryAnnotation, clock(s.now))
	s.settle()
}

func (s *scene) holdsSlot() bool {
	return slotHolder(&v1alpha1.WorkloadRecordSpec{Images: s.record}) != ""
}

func (s *scene) blocking() blockTimes {
	return blocksIn(&v1alpha1.WorkloadRecord{Spec: v1alpha1.WorkloadRecordSpec{Images: s.record}})
}

func (s *scene) closeWindow() {
	s.watch.Spec.Windows = []v1alpha1.Window{{Schedule: "0 2 1 1 *", Duration: "1h"}}
}

// expect checks the state, what all pods run, and how often the template has been patched.
func (s *scene) expect(state v1alpha1.State, build string, patches int) {
	GinkgoHelper()
	Expect(s.outcome).To(HaveField("State", state))
	Expect(s.running()).To(HaveEach(build))
	Expect(s.edits).To(HaveLen(patches))
}
