// Package freeze says whether the cluster or a namespace is frozen. It lists and watches the ConfigMaps that hold a freeze, and no
// others. It writes nothing.
package freeze

import (
	"fmt"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/text"
)

// maxText keeps a long name or reason from pushing the rest out of a condition's message.
const maxText = 200

// Freeze is a freeze that holds.
type Freeze struct {
	// Namespace is the frozen one, or "" for the whole cluster.
	Namespace string
	// Reason and Message are those of the Frozen condition.
	Reason, Message string
}

// end returns when a freeze ends by itself. It is zero if it never does, which is also the case if that time cannot be read.
func end(stored *corev1.ConfigMap) time.Time {
	until, _ := time.Parse(time.RFC3339, strings.TrimSpace(stored.Data[v1alpha1.FreezeUntilKey]))
	return until
}

// Describe says who made a freeze, why and until when, in the form " by ann until 2027-01-10T06:00:00Z: database incident".
func Describe(stored *corev1.ConfigMap) string {
	value := func(key string) string {
		return text.Shorten(text.Message(strings.TrimSpace(stored.Data[key])), maxText)
	}
	var details string
	if by := value(v1alpha1.FreezeByKey); by != "" {
		details = " by " + by
	}
	switch given := value(v1alpha1.FreezeUntilKey); {
	case !end(stored).IsZero():
		details += " until " + text.Time(end(stored))
	case given != "":
		details += fmt.Sprintf(` with no end, as "%s" is not a time such as 2027-01-10T06:00:00Z`, given)
	default:
		details += " with no end"
	}
	if reason := value(v1alpha1.FreezeReasonKey); reason != "" {
		details += ": " + reason
	}
	return details
}

// trim keeps the three keys, each cut short, because any tenant can write a ConfigMap of a megabyte.
func trim(stored *corev1.ConfigMap) {
	kept := map[string]string{}
	for _, key := range []string{v1alpha1.FreezeByKey, v1alpha1.FreezeReasonKey, v1alpha1.FreezeUntilKey} {
		kept[key] = text.Shorten(stored.Data[key], maxText)
	}
	stored.Data, stored.BinaryData, stored.Annotations, stored.ManagedFields = kept, nil, nil, nil
}
