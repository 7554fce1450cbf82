package plan

import (
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"

	"shipkeeper.dev/shipkeeper/controllers/resources/internal/fixture"
	"shipkeeper.dev/shipkeeper/internal/policy"
	"shipkeeper.dev/shipkeeper/internal/usage"
)

const (
	mebibyte      = 1 << 20
	measuredRules = `containers: [{requests: {cpu: 100m, memory: 128Mi}, limits: {memory: 512Mi},` +
		` measured: {min: {cpu: 10m, memory: 32Mi}, max: {cpu: 2, memory: 4Gi}}}]`
)

// measuring plays the controller, its sampler and the executor for one workload. Like them, it makes a plan only when asked to.
type measuring struct {
	Input
	outcome   policy.Outcome
	requeueAt time.Time
	// writes holds the time of each change to the record.
	writes []time.Time
}

// newMeasuring starts with so many running pods that set no resources.
func newMeasuring(fields string, pods int) *measuring {
	m := &measuring{Input: newInput(fields)}
	for i := range pods {
		addPod(m.Input, time.Duration(i+2)*time.Hour).Status.Phase = corev1.PodRunning
	}
	m.reconcile()
	return m
}

func (m *measuring) reconcile() {
	m.Usage = m.Record.Usage
	m.Sampling = SamplingOf(m.Input)
	m.Readings = m.Readings.For(m.Sampling)
	p := Decide(m.Input)
	m.State, m.requeueAt = p.State, time.Time{}
	if len(m.Policies) > 0 {
		m.outcome = p.Result.Outcomes[m.Policies[0].Key]
	}
	if p.Result.RequeueAfter > 0 {
		m.requeueAt = m.Now.Add(p.Result.RequeueAfter)
	}
	for _, a := range p.Actions {
		if a.Record != nil && !equality.Semantic.DeepEqual(a.Record.Usage, m.Record.Usage) {
			m.Record.Usage, m.writes = a.Record.Usage.DeepCopy(), append(m.writes, m.Now)
			// A changed record queues the workload.
			m.reconcile()
			return
		}
	}
}

func (m *measuring) restart() {
	m.State, m.Readings = State{}, Readings{}
	m.reconcile()
}

// answer lets a minute pass, and then gives an answer.
func (m *measuring) answer(answer Answer) {
	m.Now = m.Now.Add(time.Minute)
	answer.At, answer.Interval = m.Now, time.Minute
	var replan bool
	if m.Readings, replan = m.Readings.Add(m.Sampling, answer); replan || !m.requeueAt.IsZero() && !m.Now.Before(m.requeueAt) {
		m.reconcile()
	}
}

// use has each pod use the same for a while.
func (m *measuring) use(length time.Duration, cores float64, mebibytes int64) {
	pods := usage.Pods{}
	for _, pod := range m.Workload.Pods {
		pods[pod.Name] = []usage.Reading{{Container: "app", Cores: cores, Memory: mebibytes * mebibyte}}
	}
	for range length / time.Minute {
		m.answer(Answer{Pods: pods})
	}
}

// newPod returns a pod from the template, as admission leaves it.
func (m *measuring) newPod() *corev1.Pod {
	pod := &corev1.Pod{Spec: *m.Workload.Template.Spec.DeepCopy()}
	Admit(pod, m.DefaultsInput)
	return pod
}

func (m *measuring) newValues() string { return fixture.ValuesIn(m.newPod().Spec) }
