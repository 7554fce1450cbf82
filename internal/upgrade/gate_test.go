package upgrade

import (
	"context"
	"errors"
	"strconv"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"
	"github.com/operator-framework/operator-lib/conditions"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// These tests run under testing/synctest, whose clock needs a *testing.T, so they use Gomega without Ginkgo.

// recorder stands in for the OperatorCondition.
type recorder struct {
	conditions.Condition

	mutex  sync.Mutex
	broken bool
	writes []metav1.ConditionStatus
}

func (r *recorder) Set(_ context.Context, status metav1.ConditionStatus, _ ...conditions.Option) error {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.broken {
		return errors.New("forbidden")
	}
	r.writes = append(r.writes, status)
	return nil
}

func (r *recorder) setBroken(broken bool) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.broken = broken
}

// history waits until the gate is idle, and returns the statuses that it wrote, one letter each.
func (r *recorder) history() string {
	synctest.Wait()
	r.mutex.Lock()
	defer r.mutex.Unlock()
	letters := make([]byte, len(r.writes))
	for i, status := range r.writes {
		letters[i] = status[0]
	}
	return string(letters)
}

func TestGate(t *testing.T) {
	for name, scenario := range map[string]func(g Gomega, gate *Gate, olm *recorder, stop func()){
		"blocks until the last hold is released, writing only changes": func(g Gomega, gate *Gate, olm *recorder, _ func()) {
			gate.Hold("a")
			gate.Hold("a")
			gate.Hold("b")
			g.Expect(olm.history()).To(Equal("TF"))
			gate.Release("a")
			gate.Release("unknown")
			g.Expect(olm.history()).To(Equal("TF"))
			gate.Release("b")
			time.Sleep(time.Hour)
			g.Expect(olm.history()).To(Equal("TFT"))
		},
		"forgets a hold that is never released": func(g Gomega, gate *Gate, olm *recorder, _ func()) {
			gate.Hold("a")
			time.Sleep(maxBlock - time.Second)
			g.Expect(olm.history()).To(Equal("TF"))
			time.Sleep(time.Second)
			g.Expect(olm.history()).To(Equal("TFT"))
			time.Sleep(time.Hour)
			g.Expect(olm.history()).To(Equal("TFT"))
		},
		"opens for a while when actions overlap without end": func(g Gomega, gate *Gate, olm *recorder, _ func()) {
			overlap := func(duration time.Duration) {
				for range duration / time.Second {
					now := int(time.Now().Unix())
					gate.Hold(strconv.Itoa(now))
					gate.Release(strconv.Itoa(now - 1))
					time.Sleep(time.Second)
				}
			}
			overlap(maxBlock + minOpen - time.Second)
			g.Expect(olm.history()).To(Equal("TFT"))
			overlap(2 * time.Second)
			g.Expect(olm.history()).To(Equal("TFTF"))
		},
		"writes again after a failure": func(g Gomega, gate *Gate, olm *recorder, _ func()) {
			olm.setBroken(true)
			gate.Hold("a")
			g.Expect(olm.history()).To(Equal("T"))
			olm.setBroken(false)
			time.Sleep(retryInterval)
			g.Expect(olm.history()).To(Equal("TF"))
		},
		"lifts its block when the operator stops": func(g Gomega, gate *Gate, olm *recorder, stop func()) {
			gate.Hold("a")
			g.Expect(olm.history()).To(Equal("TF"))
			stop()
			g.Expect(olm.history()).To(Equal("TFT"))
		},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				g := NewWithT(t)
				olm := &recorder{}
				gate := newGate(olm)
				ctx, stop := context.WithCancel(t.Context())
				defer stop()
				go func() { g.Expect(gate.run(ctx)).To(Succeed()) }()
				g.Expect(olm.history()).To(Equal("T"))
				scenario(g, gate, olm, stop)
			})
		})
	}
}

func TestGateWithoutOperatorCondition(t *testing.T) {
	g := NewWithT(t)
	t.Setenv(conditionNameVariable, "")
	gate, err := NewGate(nil)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(func() { gate.Hold("a"); gate.Release("a") }).NotTo(Panic())
}
