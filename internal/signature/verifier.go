// Package signature verifies cosign's image signatures with sigstore-go. It makes no request: the package registry fetches them.
package signature

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/sigstore/sigstore-go/pkg/root"
	"github.com/sigstore/sigstore-go/pkg/verify"
	sigstore "github.com/sigstore/sigstore/pkg/signature"

	"shipkeeper.dev/shipkeeper/internal/imageinfo"
)

// Verdict says what one signature is worth. Of an image's verdicts, the highest is the one to report.
type Verdict int

// The verdicts.
const (
	Unsigned Verdict = iota
	AttestationOnly
	Malformed
	TooLarge
	OtherSigner
	OtherDigest
	Verified
)

// String completes a sentence that begins with the image's name. It quotes nothing from the registry.
func (v Verdict) String() string {
	return [...]string{
		Unsigned:        "has no signature",
		AttestationOnly: "has an attestation, but no signature",
		Malformed:       "has a signature that cannot be read",
		TooLarge:        "has a signature past the size limit",
		OtherSigner:     "is signed, but not by any of the policy's keys or identities",
		OtherDigest:     "has only a signature that was made for another digest",
		Verified:        "is signed",
	}[v]
}

// Verifier checks signatures against one Trust.
type Verifier struct {
	signers []signer
}

// signer is one key, or all of the identities.
type signer struct {
	verifier *verify.Verifier
	policy   []verify.PolicyOption
	isKey    bool
}

// NewVerifier needs trustedRoot, in JSON, only if trust has identities.
func NewVerifier(trust *imageinfo.Trust, trustedRoot []byte) (*Verifier, error) {
	v := &Verifier{}
	for i, key := range trust.Keys {
		loaded, err := sigstore.LoadDefaultVerifier(key)
		if err != nil {
			return nil, fmt.Errorf("keys[%d] is of a type that cosign does not sign with", i)
		}
		material := root.NewTrustedPublicKeyMaterial(func(string) (root.TimeConstrainedVerifier, error) {
			return root.NewExpiringKey(loaded, time.Time{}, time.Time{}), nil
		})
		// A key does not expire, so its signature needs no log entry or timestamp.
		verifier, err := verify.NewVerifier(material, verify.WithNoObserverTimestamps())
		if err != nil {
			return nil, err
		}
		v.signers = append(v.signers, signer{verifier: verifier, policy: []verify.PolicyOption{verify.WithKey()}, isKey: true})
	}
	if len(trust.Identities) == 0 {
		return v, nil
	}
	identities, err := identitySigner(trust, trustedRoot)
	if err != nil {
		return nil, err
	}
	v.signers = append(v.signers, identities)
	return v, nil
}

// identitySigner requires evidence from each sort of log that the trusted root lists. A private Sigstore may have neither sort.
func identitySigner(trust *imageinfo.Trust, trustedRoot []byte) (s signer, err error) {
	material, err := root.NewTrustedRootFromJSON(trustedRoot)
	if err != nil || len(material.FulcioCertificateAuthorities()) == 0 {
		return s, errors.New("ConfigMap " + trust.Root.String() + " holds no Sigstore trusted root with a certificate authority")
	}
	options := []verify.VerifierOption{verify.WithObserverTimestamps(1)}
	if len(material.RekorLogs()) > 0 {
		options = append(options, verify.WithTransparencyLog(1))
	}
	if len(material.CTLogs()) > 0 {
		options = append(options, verify.WithSignedCertificateTimestamps(1))
	}
	for _, identity := range trust.Identities {
		subject := "^" + strings.ReplaceAll(regexp.QuoteMeta(identity.Subject), `\*`, ".*") + "$"
		matcher, err := verify.NewShortCertificateIdentity(identity.Issuer, "", "", subject)
		if err != nil {
			return s, err
		}
		s.policy = append(s.policy, verify.WithCertificateIdentity(matcher))
	}
	s.verifier, err = verify.NewVerifier(material, options...)
	return s, err
}

// accepts tells whether one of the signers made a signature. asKey is how a key sees it, and asIdentity how an identity does.
// Either may be nil.
func (v *Verifier) accepts(asKey, asIdentity verify.SignedEntity, artifact verify.ArtifactPolicyOption) bool {
	return slices.ContainsFunc(v.signers, func(s signer) bool {
		entity := asIdentity
		if s.isKey {
			entity = asKey
		}
		if entity == nil {
			return false
		}
		_, err := s.verifier.Verify(entity, verify.NewPolicy(artifact, s.policy...))
		return err == nil
	})
}

// rejectOnPanic is deferred around the parsing of a signature. Anyone who can push chooses those bytes, and a fault in one of the
// many parsers behind sigstore-go must not end the operator.
func rejectOnPanic(verdict *Verdict) {
	if recover() != nil {
		*verdict = Malformed
	}
}
