package signature

import (
	"encoding/hex"
	"strings"

	"github.com/sigstore/sigstore-go/pkg/bundle"
	"github.com/sigstore/sigstore-go/pkg/verify"
)

const (
	// BundleMediaType is the prefix of the media type of every version of a Sigstore bundle.
	BundleMediaType = "application/vnd.dev.sigstore.bundle"
	// PredicateAnnotation is set by cosign on a bundle's manifest. It is not signed, so it only saves the download of an attestation.
	PredicateAnnotation = "dev.sigstore.bundle.predicateType"
	// SignPredicate marks the statement that `cosign sign` makes. A statement with any other predicate is an attestation.
	SignPredicate = "https://sigstore.dev/cosign/sign/v1"
)

// Bundle judges a Sigstore bundle, which is what cosign 3 attaches to an image as a referrer.
func (v *Verifier) Bundle(document []byte, digest string) (verdict Verdict) {
	defer rejectOnPanic(&verdict)
	var b bundle.Bundle
	algorithm, encoded, _ := strings.Cut(digest, ":")
	sum, err := hex.DecodeString(encoded)
	if err != nil || b.UnmarshalJSON(document) != nil {
		return Malformed
	}
	// A bundle with no envelope signs the image's manifest itself.
	if b.GetDsseEnvelope() != nil {
		envelope, err := b.Envelope()
		if err != nil {
			return Malformed
		}
		statement, err := envelope.Statement()
		if err != nil {
			return Malformed
		}
		if statement.GetPredicateType() != SignPredicate {
			return AttestationOnly
		}
	}
	switch {
	case v.accepts(&b, &b, verify.WithArtifactDigest(algorithm, sum)):
		return Verified
	case b.GetDsseEnvelope() != nil && v.accepts(&b, &b, verify.WithoutArtifactUnsafe()):
		return OtherDigest
	}
	return OtherSigner
}
