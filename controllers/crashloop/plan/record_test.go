package plan

import (
	"encoding/json"
	"fmt"
	"testing"
	"time"

	. "github.com/onsi/gomega"
)

// FuzzRecord shows that no record causes a panic or a removal that the pod's own state does not call for.
// The fakeOperator checks each removal.
func FuzzRecord(f *testing.F) {
	for _, phase := range []string{"Renewing", "Due", "Removing", "Replacing", "Watching", "FromALaterRelease"} {
		for _, rest := range []string{
			``, `,"blocked":"a budget"`, `,"avoid":["a"],"vacancy":{"since":"2030-01-01T00:00:00Z","newest":null,"replicas":-1}`,
		} {
			for _, pod := range []string{"api-1", "gone"} {
				saved := fmt.Sprintf(`{"templateHash":"1","attempt":{"policy":"shop/remediate","phase":%q,"podUID":%q%s}}`, phase, pod, rest)
				f.Add(saved, false)
				f.Add(saved, true)
			}
		}
	}
	for _, fields := range []string{
		`"failedAttempts":-5`, `"failedAttempts":2147483647,"oneMore":true,"lastAttemptEnd":"2029-01-01T00:00:00Z"`, `"failedAttempts":9`,
		`"recoveredAt":"9999-01-01T00:00:00Z"`, `"quietSince":"9999-01-01T00:00:00Z","failedNodes":["","a","b","c"]`,
	} {
		f.Add(`{"templateHash":"1",`+fields+`}`, true)
	}
	f.Fuzz(func(t *testing.T, saved string, looping bool) {
		RegisterTestingT(t)
		c := newCluster(2, spec{RestartThreshold: 2, StableAfter: "2m"})
		if !looping {
			c.crashes = never
		}
		c.atMaxConcurrent = true
		c.runFor(time.Minute)
		if c.record, c.atMaxConcurrent = nil, false; json.Unmarshal([]byte(saved), &c.record) != nil {
			return
		}
		// The fakeOperator's renewal trusts its state, unlike the real one.
		if c.record != nil && c.record.Attempt != nil {
			c.record.Attempt.Secrets = nil
		}
		c.runFor(5 * time.Minute)
		if !looping {
			Expect(c.removals).To(BeEmpty())
		}
	})
}
