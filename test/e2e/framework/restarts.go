package framework

import (
	"slices"
	"sync"

	. "github.com/onsi/ginkgo/v2"
)

// A spec that restarts or stops the operator must be Serial, and spends most of its time waiting. A RestartGroup runs several such
// scenarios at the same time, in one spec. The operator is first restarted, and later stopped and started. Each of these steps is
// taken once every scenario is waiting for it, is waiting for a later one, or has ended.
type RestartGroup struct {
	scenarios []scenario
}

type scenario struct {
	text   string
	labels Labels
	run    func(*Restarts)
}

// Add adds a scenario. Call it while the package is initialised.
func (g *RestartGroup) Add(text string, labels Labels, run func(*Restarts)) bool {
	g.scenarios = append(g.scenarios, scenario{text, labels, run})
	return true
}

// Labels returns those of all scenarios, for the spec that calls Run.
func (g *RestartGroup) Labels() (all Labels) {
	for _, s := range g.scenarios {
		all = append(all, s.labels...)
	}
	return all
}

// Run runs the scenarios that the label filter selects. The restart adds env to the operator's environment.
func (g *RestartGroup) Run(env map[string]string) {
	selected := slices.DeleteFunc(slices.Clone(g.scenarios), func(s scenario) bool { return !s.labels.MatchesLabelFilter(GinkgoLabelFilter()) })
	steps := []*step{{take: func() { Operator.SetEnv(env) }}, {take: Operator.Stop}, {take: Operator.Start}}
	for _, s := range steps {
		s.waiting.Add(len(selected))
		s.taken = make(chan struct{})
	}
	var running sync.WaitGroup
	for _, s := range selected {
		running.Go(func() {
			r := &Restarts{steps: steps}
			defer r.allow(len(steps) - 1)
			defer GinkgoRecover()
			By(s.text, func() { s.run(r) })
		})
	}
	for _, s := range steps {
		s.waiting.Wait()
		s.take()
		close(s.taken)
	}
	running.Wait()
}

type step struct {
	take    func()
	waiting sync.WaitGroup
	taken   chan struct{}
}

// Restarts is how one scenario of a RestartGroup waits for the shared steps.
type Restarts struct {
	steps []*step
	// allowed counts the steps that need not wait for this scenario any longer.
	allowed int
}

// Restart returns once the operator has been replaced in a rolling update, and has a new leader.
func (r *Restarts) Restart() { r.await(0) }

// WhileStopped calls do while no operator runs, and returns once one runs again.
func (r *Restarts) WhileStopped(do func()) {
	r.await(1)
	do()
	r.await(2)
}

func (r *Restarts) await(step int) {
	r.allow(step)
	<-r.steps[step].taken
}

func (r *Restarts) allow(last int) {
	for ; r.allowed <= last; r.allowed++ {
		r.steps[r.allowed].waiting.Done()
	}
}
