package resources

import (
	"fmt"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/validation"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/deadline"
)

const (
	// maxImageWait ends the wait for an ImageWatch that is suspended or never at rest, and for a record written by hand.
	maxImageWait = 6 * time.Hour
	// maxSkew is how far the clock of an earlier leader may have been ahead.
	maxSkew = time.Minute
)

// imageWait holds a template's defaults back while an ImageWatch may still roll an image back.
// If both changed the pods at once, neither could tell whose change made them fail.
type imageWait struct {
	policy string
	until  time.Time
}

func (w imageWait) String() string {
	return fmt.Sprintf("It waits for ImageWatch %s to finish rolling out an image and watching it, until %s at the latest."+
		" If that ImageWatch is suspended, resume it", w.policy, w.until.UTC().Format(time.RFC3339))
}

// imageWait tells whether to wait, and for what. It passes over an entry that the operator cannot have written.
func (s situation) imageWait() (imageWait, bool) {
	if s.images == nil {
		return imageWait{}, false
	}
	for _, r := range []*v1alpha1.ImageRollout{s.images.Rollout, s.images.Probation} {
		if r == nil || r.Since.IsZero() || r.Since.After(s.now.Add(maxSkew)) || !isPolicyKey(r.Policy) {
			continue
		}
		if until := deadline.Earliest(r.Since.Time, s.waitingSince).Add(maxImageWait); s.now.Before(until) {
			return imageWait{policy: r.Policy, until: until}, true
		}
	}
	return imageWait{}, false
}

func isPolicyKey(key string) bool {
	namespace, name, _ := strings.Cut(key, "/")
	return len(validation.IsDNS1123Label(namespace))+len(validation.IsDNS1123Subdomain(name)) == 0
}
