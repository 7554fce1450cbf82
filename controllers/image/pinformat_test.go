package image

import (
	"crypto/sha256"
	"encoding/base32"
	"encoding/hex"
	"fmt"
	"strings"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/kube"
)

// This file spells out how a pin is stored, so that the specs notice if that changes.

func digestFor(build string) string { return fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(build))) }

func digestOf(build string) string { return strings.Split(build, "@")[1] }

func withoutDigest(build string) string { return strings.Split(build, "@")[0] }

func pinOf(image, build string) string { return fmt.Sprintf("{%q:%q}", image, build) }

func pinLabel(image string) string { return v1alpha1.PinLabelPrefix + kube.Hash([]byte(image)) }

func pinLabelValue(build string) string {
	sum, _ := hex.DecodeString(strings.TrimPrefix(digestOf(build), "sha256:"))
	return base32.StdEncoding.WithPadding(base32.NoPadding).EncodeToString(sum)
}
