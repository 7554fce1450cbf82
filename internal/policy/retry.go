package policy

import (
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
)

// A retry history is historyPrefix and the hashes of the values that were seen, the latest last.
// A full one is 123 characters long, and a record's field holds 128.
const (
	historyPrefix = "v2:"
	hashLength    = 8
	maxHashes     = 15
)

// Retried tells whether the policy or the target has a retry annotation with a value that it has not had before. Removing an
// annotation is not a retry. Neither is bringing back an earlier value, as a rollout undo or a GitOps sync does. seen is
// what the target's record holds, and next is what to store in its place. It is at most 128 characters long, and empty until
// there has been an annotation.
func (e *Entry[P, R]) Retried(target metav1.Object, seen string) (retried bool, next string) {
	none := &metav1.ObjectMeta{}
	var present []string
	for _, objects := range [][]metav1.Object{{e.Policy, none}, {none, target}} {
		if hash := token(objects, v1alpha1.RetryAnnotation); hash != "" {
			present = append(present, hash[:hashLength])
		}
	}
	history, complete := parseHistory(seen)
	// A token of release 0.1.0 says which values it stood for only if it matches one that is still there.
	known := complete || slices.ContainsFunc(present, func(hash string) bool { return slices.Contains(history, hash) })
	retried = known && slices.ContainsFunc(present, func(hash string) bool { return !slices.Contains(history, hash) })

	history = slices.DeleteFunc(history, func(hash string) bool { return slices.Contains(present, hash) })
	history = append(history, present...)
	if len(history) == 0 {
		return false, ""
	}
	return retried, historyPrefix + strings.Join(history[max(0, len(history)-maxHashes):], "")
}

// parseHistory also reads the token of release 0.1.0, which is one hash over both annotations. That is not complete:
// it equals the hash of a value only if there was just one. Anything else reads as an incomplete, empty history.
func parseHistory(seen string) (history []string, complete bool) {
	hashes, current := strings.CutPrefix(seen, historyPrefix)
	switch {
	case seen == "":
		return nil, true
	case len(hashes)%hashLength != 0 || hashes == "" || strings.Trim(hashes, "0123456789abcdef") != "":
		return nil, false
	case !current:
		return []string{hashes[:hashLength]}, false
	}
	for ; hashes != ""; hashes = hashes[hashLength:] {
		history = append(history, hashes[:hashLength])
	}
	return history, true
}
