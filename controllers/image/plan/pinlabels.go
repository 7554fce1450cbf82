package plan

import (
	"cmp"
	"crypto/sha256"
	"encoding/base32"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/imageinfo"
	"shipkeeper.dev/shipkeeper/internal/kube"
)

// A pin's label is named after a hash of the image as written, and holds the digest. A second label, which ends in
// tagSuffix, holds the tag if a semver or pattern rule has moved it. Neither names a repository, so neither can change it.
const tagSuffix = "-tag"

// labelEncoding fits a SHA-256 digest into a label's 63 characters, which hexadecimal does not.
var labelEncoding = base32.StdEncoding.WithPadding(base32.NoPadding)

func isPinLabel(key string) bool { return strings.HasPrefix(key, v1alpha1.PinLabelPrefix) }

func pinLabel(written string) string { return v1alpha1.PinLabelPrefix + kube.Hash([]byte(written)) }

func digestInLabel(value string) (digest string, valid bool) {
	sum, err := labelEncoding.DecodeString(value)
	return "sha256:" + hex.EncodeToString(sum), err == nil && len(sum) == sha256.Size
}

func checkPinLabels(labels map[string]string) error {
	var damaged []string
	for key, value := range labels {
		if !isPinLabel(key) {
			continue
		}
		_, valid := digestInLabel(value)
		if strings.HasSuffix(key, tagSuffix) {
			valid = len(validation.IsValidLabelValue(value)) == 0
		}
		if !valid {
			damaged = append(damaged, key)
		}
	}
	if len(damaged) > 0 {
		return fmt.Errorf("the pod template's label %s is damaged, as it does not hold what Shipkeeper writes: remove it", slices.Min(damaged))
	}
	return nil
}

// pinInLabels returns the build that checked labels give an image, or "".
func pinInLabels(labels map[string]string, written string) string {
	key := pinLabel(written)
	digest, found := digestInLabel(labels[key])
	if !found {
		return ""
	}
	image, err := imageinfo.ParseImage(written)
	if err != nil || image.Digest != "" {
		return ""
	}
	return image.With(cmp.Or(labels[key+tagSuffix], image.Tag), digest)
}

// setPinLabels writes no label for a build that does not fit into one.
func setPinLabels(template *metav1.ObjectMeta, change v1alpha1.ImageChange) {
	key, tag := pinLabel(change.Image), tagOf(change.To)
	delete(template.Labels, key)
	delete(template.Labels, key+tagSuffix)
	sum, err := hex.DecodeString(strings.TrimPrefix(digestOf(change.To), "sha256:"))
	moved := !hasWrittenTag(change.Image, change.To)
	if change.ToLabels == "" || err != nil || len(sum) != sha256.Size || moved && len(validation.IsValidLabelValue(tag)) > 0 {
		return
	}
	metav1.SetMetaDataLabel(template, key, labelEncoding.EncodeToString(sum))
	if moved {
		template.Labels[key+tagSuffix] = tag
	}
}

// dropSparePinLabels removes the labels of images that have left the template, once there are more than maxSparePins.
func dropSparePinLabels(labels map[string]string, inUse map[string]bool) {
	spare := maps.Clone(labels)
	maps.DeleteFunc(spare, func(key, _ string) bool { return !isPinLabel(key) })
	if len(spare) <= maxSparePins {
		return
	}
	for written := range inUse {
		delete(spare, pinLabel(written))
		delete(spare, pinLabel(written)+tagSuffix)
	}
	for key := range spare {
		delete(labels, key)
	}
}
