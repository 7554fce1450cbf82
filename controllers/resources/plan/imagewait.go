package plan

import (
	"fmt"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/validation"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/deadline"
	"shipkeeper.dev/shipkeeper/internal/text"
)

// maxImageWait ends the wait if the ImageWatch is suspended or always busy, or if its record was written by hand.
const maxImageWait = 6 * time.Hour

// imageWait postpones a template's patch while an ImageWatch may still roll an image back.
// If both changed the pods at once, neither could tell which change made them fail.
type imageWait struct {
	policy string
	until  time.Time
}

func (w *imageWait) String() string {
	return fmt.Sprintf("It waits for ImageWatch %s to finish rolling out an image and watching it, until %s at the latest."+
		" If that ImageWatch is suspended, resume it", w.policy, text.Time(w.until))
}

// findImageWait returns what a patch has to wait for, or nil. It ignores a rollout that the operator cannot have recorded.
func findImageWait(in Input) *imageWait {
	if in.Record == nil || in.Record.Images == nil {
		return nil
	}
	for _, rollout := range []*v1alpha1.ImageRollout{in.Record.Images.Rollout, in.Record.Images.Probation} {
		if rollout == nil || rollout.Since.IsZero() || rollout.Since.After(in.Now.Add(maxClockSkew)) || !isPolicyKey(rollout.Policy) {
			continue
		}
		if until := deadline.Earliest(rollout.Since.Time, in.State.imageWaitSince).Add(maxImageWait); in.Now.Before(until) {
			return &imageWait{policy: rollout.Policy, until: until}
		}
	}
	return nil
}

func isPolicyKey(key string) bool {
	namespace, name, _ := strings.Cut(key, "/")
	return len(validation.IsDNS1123Label(namespace))+len(validation.IsDNS1123Subdomain(name)) == 0
}
