package plan

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/deadline"
	"shipkeeper.dev/shipkeeper/internal/diagnosis"
	"shipkeeper.dev/shipkeeper/internal/policy"
)

// longestBackoff is the limit at which the back-off stops doubling.
const longestBackoff = 24 * time.Hour

// Rules is a policy's spec, parsed and with its defaults.
type Rules struct {
	containers v1alpha1.Patterns
	crashLoop  diagnosis.CrashLoop
	removal    v1alpha1.Removal
	steer      bool
	// secrets is nil if Secrets are left alone.
	secrets         *secretRules
	maxAttempts     int32
	backoff         time.Duration
	maxConcurrent   int32
	extraOwnerKinds v1alpha1.Kinds
	// memory is nil if no limit is raised.
	memory *memoryRules
	// moveStuckAfter is zero if a pod that cannot start is only reported.
	moveStuckAfter time.Duration
	logLines       int32
}

type memoryRules struct {
	increasePercent int
	// max is in bytes.
	max int64
}

type secretRules struct {
	refresh bool
	// recreate is nil if no Secret may be deleted.
	recreate labels.Selector
	timeout  time.Duration
}

// Compile parses a policy. Even with an error it returns usable rules, so that a stalled policy can still report.
func Compile(p *v1alpha1.CrashLoopPolicy) (*Rules, error) {
	spec := &p.Spec
	r := &Rules{
		containers:      spec.Containers,
		crashLoop:       diagnosis.CrashLoop{Restarts: max(1, cmp.Or(spec.RestartThreshold, 5))},
		removal:         cmp.Or(spec.Removal, v1alpha1.RemovalEvict),
		steer:           spec.Placement != v1alpha1.PlacementAnywhere,
		maxAttempts:     cmp.Or(spec.MaxAttempts, 3),
		maxConcurrent:   cmp.Or(spec.MaxConcurrent, 3),
		extraOwnerKinds: spec.ExtraOwnerKinds,
		logLines:        diagnosis.LogLines(spec.LogLines),
	}
	var stableErr, backoffErr, secretsErr, memoryErr, stuckErr error
	r.crashLoop.StableAfter, stableErr = parseDuration("spec.stableAfter", spec.StableAfter, 10*time.Minute, time.Second)
	r.backoff, backoffErr = parseDuration("spec.backoff", spec.Backoff, time.Minute, 0)
	r.secrets, secretsErr = compileSecrets(spec.Secrets)
	r.memory, memoryErr = compileMemory(spec.Memory)
	if spec.MoveStuckAfter != "" {
		r.moveStuckAfter, stuckErr = parseDuration("spec.moveStuckAfter", spec.MoveStuckAfter, 0, time.Second)
	}
	return r, cmp.Or(stableErr, backoffErr, secretsErr, memoryErr, stuckErr)
}

func compileMemory(spec *v1alpha1.MemoryRaise) (*memoryRules, error) {
	if spec == nil {
		return nil, nil
	}
	percent, err := strconv.Atoi(strings.TrimSuffix(cmp.Or(spec.Increase, "50%"), "%"))
	if err != nil || percent < 10 || percent > 400 {
		return nil, fmt.Errorf("spec.memory.increase: %q is not a share from 10%% to 400%%", spec.Increase)
	}
	highest, err := spec.Max.Parse()
	if err != nil {
		return nil, fmt.Errorf("spec.memory.max: %w", err)
	}
	if highest.CmpInt64(mebibyte) < 0 || highest.CmpInt64(1<<50) > 0 {
		return nil, fmt.Errorf("spec.memory.max: %s is not between 1Mi and 1Pi: write an amount such as 512Mi or 2Gi", spec.Max)
	}
	return &memoryRules{increasePercent: percent, max: highest.Value()}, nil
}

func compileSecrets(spec *v1alpha1.SecretRenewal) (*secretRules, error) {
	if spec == nil || (!spec.Refresh && spec.Recreate == nil) {
		return nil, nil
	}
	timeout, err := parseDuration("spec.secrets.timeout", spec.Timeout, time.Minute, time.Second)
	if err != nil {
		return nil, err
	}
	s := &secretRules{refresh: spec.Refresh, timeout: timeout}
	if spec.Recreate == nil {
		return s, nil
	}
	if s.recreate, err = metav1.LabelSelectorAsSelector(&spec.Recreate.Selector); err != nil {
		return nil, fmt.Errorf("spec.secrets.recreate.selector: %w", err)
	}
	if s.recreate.Empty() {
		return nil, errors.New("spec.secrets.recreate.selector: an empty selector would allow every Secret to be deleted")
	}
	return s, nil
}

func parseDuration(field string, text v1alpha1.Duration, fallback, least time.Duration) (time.Duration, error) {
	parsed, err := text.Parse(fallback)
	if err != nil {
		return fallback, fmt.Errorf("%s: %w", field, err)
	}
	if parsed < least {
		return fallback, fmt.Errorf("%s: %s is too short: write at least %s", field, text, least)
	}
	return parsed, nil
}

// Steers tells whether the policy keeps a replacement off the nodes where pods have looped.
func (r *Rules) Steers() bool { return r.steer }

// RaisesMemory tells whether the policy gives an OOM-killed pod's replacement more memory.
func (r *Rules) RaisesMemory() bool { return r.memory != nil }

// backoffEnd is when the next attempt may begin. It is zero if there is no earlier attempt to wait after.
func (r *Rules) backoffEnd(record *v1alpha1.CrashLoopRecord) time.Time {
	if record.LastAttemptEnd == nil {
		return time.Time{}
	}
	return record.LastAttemptEnd.Add(r.backoffAfter(record.FailedAttempts))
}

func (r *Rules) watches(container string) bool {
	return policy.Allows(r.containers, container)
}

// backoffAfter is the wait after an attempt, given how many have failed.
func (r *Rules) backoffAfter(failed int32) time.Duration {
	return deadline.Doubled(r.backoff, failed, longestBackoff)
}
