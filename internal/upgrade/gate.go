// Package upgrade asks OLM not to replace the operator in the middle of an action.
//
// It reads and writes only the operator's own OperatorCondition, and does nothing in an install without OLM.
package upgrade

import (
	"context"
	"fmt"
	"os"
	"sync"
	"time"

	operatorsv2 "github.com/operator-framework/api/pkg/operators/v2"
	"github.com/operator-framework/operator-lib/conditions"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"
)

// Reasons of the Upgradeable condition.
const (
	ReasonIdle             = "Idle"
	ReasonActionInProgress = "ActionInProgress"
)

const (
	// conditionNameVariable is set only by OLM v0.
	conditionNameVariable = "OPERATOR_CONDITION_NAME"
	writeTimeout          = 5 * time.Second
	retryInterval         = 10 * time.Second
)

// Gate reports Upgradeable=False while any key is held, for a few minutes at most. A nil Gate does nothing.
type Gate struct {
	condition conditions.Condition
	changed   chan struct{}

	mutex   sync.Mutex
	actions actionTracker
}

// NewGate returns a Gate that writes the condition while mgr is the leader, or nil if there is no OperatorCondition.
func NewGate(mgr manager.Manager) (*Gate, error) {
	if os.Getenv(conditionNameVariable) == "" {
		return nil, nil //nolint:nilnil // A nil Gate is a working Gate that does nothing.
	}
	scheme := runtime.NewScheme()
	if err := operatorsv2.AddToScheme(scheme); err != nil {
		return nil, fmt.Errorf("registering OperatorCondition: %w", err)
	}
	// OLM grants access to the one object by name, so a cache could not list it.
	uncached, err := client.New(mgr.GetConfig(), client.Options{Scheme: scheme, HTTPClient: mgr.GetHTTPClient()})
	if err != nil {
		return nil, fmt.Errorf("creating the OperatorCondition client: %w", err)
	}
	condition, err := conditions.InClusterFactory{Client: uncached}.NewCondition(operatorsv2.ConditionType(operatorsv2.Upgradeable))
	if err != nil {
		return nil, fmt.Errorf("finding the OperatorCondition named by %s: %w", conditionNameVariable, err)
	}
	gate := newGate(condition)
	if err := mgr.Add(manager.RunnableFunc(gate.run)); err != nil {
		return nil, fmt.Errorf("adding the upgrade gate: %w", err)
	}
	return gate, nil
}

func newGate(condition conditions.Condition) *Gate {
	return &Gate{condition: condition, changed: make(chan struct{}, 1)}
}

// Hold marks the action named key as under way. It is idempotent and does not block.
func (g *Gate) Hold(key string) {
	g.change(func(t *actionTracker) { t.add(key, time.Now()) })
}

// Release marks the action named key as over. It is idempotent and does not block.
func (g *Gate) Release(key string) {
	g.change(func(t *actionTracker) { t.remove(key) })
}

func (g *Gate) change(edit func(*actionTracker)) {
	if g == nil {
		return
	}
	g.mutex.Lock()
	defer g.mutex.Unlock()
	edit(&g.actions)
	select {
	case g.changed <- struct{}{}:
	default:
	}
}

func (g *Gate) currentState() blockState {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	return g.actions.advance(time.Now())
}

// run keeps the condition current until ctx ends. Its first write clears a block that a crashed leader left.
func (g *Gate) run(ctx context.Context) error {
	var reported, blocked bool
	for {
		state := g.currentState()
		if !reported || blocked != state.blocked {
			blocked = state.blocked
			reported = g.report(ctx, blocked)
		}
		var wake <-chan time.Time
		changed := g.changed
		if !reported {
			// After a failed write, ignore changes until the retry, or every action would cause another failing request.
			wake, changed = time.After(retryInterval), nil
		} else if !state.until.IsZero() {
			wake = time.After(time.Until(state.until))
		}
		select {
		case <-changed:
		case <-wake:
		case <-ctx.Done():
			if blocked || !reported {
				// Lift the block on shutdown, because there may be no next leader to do it.
				g.report(ctx, false)
			}
			return nil
		}
	}
}

// report writes the condition, even after ctx has ended, and returns whether that worked.
func (g *Gate) report(ctx context.Context, blocked bool) bool {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), writeTimeout)
	defer cancel()
	status, reason, message := metav1.ConditionTrue, ReasonIdle, "No action needs the upgrade to wait."
	if blocked {
		status, reason = metav1.ConditionFalse, ReasonActionInProgress
		message = fmt.Sprintf("Shipkeeper is replacing a pod or a Secret. An upgrade waits for that, %s at most.", maxBlock)
	}
	// OLM copies every write to the status, so the next one often meets a conflict.
	err := retry.RetryOnConflict(retry.DefaultBackoff, func() error {
		return g.condition.Set(ctx, status, conditions.WithReason(reason), conditions.WithMessage(message))
	})
	if err != nil {
		log.FromContext(ctx).Error(err, "Cannot report Upgradeable to OLM; policies are not affected")
	}
	return err == nil
}
