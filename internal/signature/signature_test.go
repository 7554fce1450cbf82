package signature_test

import (
	"crypto"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/sigstore/sigstore-go/pkg/root"
	"github.com/sigstore/sigstore-go/pkg/testing/ca"
	"github.com/sigstore/sigstore-go/pkg/tlog"
	"github.com/sigstore/sigstore/pkg/cryptoutils"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/imageinfo"
	"shipkeeper.dev/shipkeeper/internal/signature"
	"shipkeeper.dev/shipkeeper/internal/signature/signaturetest"
)

func TestSignature(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Signature")
}

const (
	digest      = "sha256:1111111111111111111111111111111111111111111111111111111111111111"
	otherDigest = "sha256:2222222222222222222222222222222222222222222222222222222222222222"
	issuer      = "https://issuer.example"
	subject     = "ci@shop.example"
)

func must[V any](value V, err error) V {
	GinkgoHelper()
	Expect(err).NotTo(HaveOccurred())
	return value
}

func verifierFor(given v1alpha1.Verification, trustedRoot []byte) *signature.Verifier {
	GinkgoHelper()
	return must(signature.NewVerifier(must(imageinfo.ParseTrust("shop", &given)), trustedRoot))
}

var _ = Describe("a key", func() {
	var ours, stranger signaturetest.Key
	var verifier *signature.Verifier
	BeforeEach(func() {
		ours, stranger = signaturetest.NewKey(), signaturetest.NewKey()
		verifier = verifierFor(v1alpha1.Verification{Keys: []string{signaturetest.NewKey().PublicPEM(), ours.PublicPEM()}}, nil)
	})

	It("accepts a payload only if it signed it for that digest", func() {
		judge := func(key signaturetest.Key, signed, stored []byte) signature.Verdict {
			return verifier.SimpleSigning(stored, signaturetest.Annotations(key.SignMessage(signed)), digest)
		}
		right, wrong := signaturetest.Payload(digest), signaturetest.Payload(otherDigest)
		Expect(judge(ours, right, right)).To(Equal(signature.Verified))
		Expect(judge(stranger, right, right)).To(Equal(signature.OtherSigner))
		Expect(judge(ours, wrong, wrong)).To(Equal(signature.OtherDigest))
		Expect(judge(ours, wrong, right)).To(Equal(signature.OtherSigner))
		blob := fmt.Appendf(nil, `{"critical":{"image":{"docker-manifest-digest":%q}}}`, digest)
		Expect(judge(ours, blob, blob)).To(Equal(signature.Malformed))
		Expect(verifier.SimpleSigning(right, nil, digest)).To(Equal(signature.Malformed))
	})

	It("accepts a bundle only if it signed it for that digest, as a signature", func() {
		judge := func(key signaturetest.Key, signed, predicate string) signature.Verdict {
			return verifier.Bundle(key.Bundle(signaturetest.Statement(signed, predicate), nil), digest)
		}
		Expect(judge(ours, digest, signature.SignPredicate)).To(Equal(signature.Verified))
		Expect(judge(stranger, digest, signature.SignPredicate)).To(Equal(signature.OtherSigner))
		Expect(judge(ours, otherDigest, signature.SignPredicate)).To(Equal(signature.OtherDigest))
		Expect(judge(ours, digest, "https://slsa.dev/provenance/v1")).To(Equal(signature.AttestationOnly))
		Expect(verifier.Bundle([]byte(`{"mediaType": 7`), digest)).To(Equal(signature.Malformed))
	})

	DescribeTable("is refused without being quoted", func(text func() string, cause string) {
		_, err := imageinfo.ParseTrust("shop", &v1alpha1.Verification{Keys: []string{ours.PublicPEM(), text()}})
		Expect(err).To(MatchError(And(HavePrefix("keys[1] "+cause), Not(ContainSubstring("c2VjcmV0")))))
	},
		Entry("if it is private", func() string {
			return "-----BEGIN ENCRYPTED SIGSTORE PRIVATE KEY-----\nc2VjcmV0\n-----END ENCRYPTED SIGSTORE PRIVATE KEY-----"
		}, "is a private key"),
		Entry("if YAML has folded its lines", func() string { return "-----BEGIN PUBLIC KEY----- c2VjcmV0 -----END PUBLIC KEY-----" }, "is not a public key in PEM"),
		Entry("if it is cut short", func() string { return "-----BEGIN PUBLIC KEY-----\nc2VjcmV0\n-----END PUBLIC KEY-----" }, "is damaged"),
		Entry("if there are two", func() string { return ours.PublicPEM() + stranger.PublicPEM() }, "holds several keys"),
	)
})

// authority is sigstore-go's test authority. Its certificates have no SCT.
type authority struct{ *ca.VirtualSigstore }

func newAuthority() authority { return authority{must(ca.NewVirtualSigstore())} }

// rootParts says which logs a trusted root lists, besides the certificate and timestamp authorities.
type rootParts struct{ rekor, certificateLog bool }

func (a authority) trustedRoot(parts rootParts) []byte {
	GinkgoHelper()
	logs := func(listed bool, all map[string]*root.TransparencyLog) map[string]*root.TransparencyLog {
		for id, log := range all {
			log.ID = must(hex.DecodeString(id))
		}
		if !listed {
			return nil
		}
		return all
	}
	trusted := must(root.NewTrustedRoot(root.TrustedRootMediaType01,
		a.FulcioCertificateAuthorities(), logs(parts.certificateLog, a.CTLogs()), a.TimestampingAuthorities(), logs(parts.rekor, a.RekorLogs())))
	return must(trusted.MarshalJSON())
}

// signPayload returns the annotations that cosign 2 writes for a keyless signature, with its entry in the log.
func (a authority) signPayload(payload []byte) map[string]string {
	GinkgoHelper()
	entity := must(a.Sign(subject, issuer, payload))
	annotations := signaturetest.Annotations(must(entity.SignatureContent()).Signature())
	annotations["dev.sigstore.cosign/certificate"] = string(must(cryptoutils.MarshalCertificateToPEM(must(entity.VerificationContent()).Certificate())))
	entry := must(entity.TlogEntries())[0]
	logged := tlog.RekorPayload{Body: entry.Body(), IntegratedTime: entry.IntegratedTime().Unix(), LogIndex: entry.LogIndex(), LogID: must(a.RekorLogID())}
	annotations["dev.sigstore.cosign/bundle"] = fmt.Sprintf(`{"SignedEntryTimestamp":%s,"Payload":%s}`,
		signaturetest.Quote(must(a.RekorSignPayload(logged))), must(json.Marshal(logged)))
	return annotations
}

// signBundle returns a keyless bundle with a timestamp, and no entry in the log.
func (a authority) signBundle(statement []byte) []byte {
	GinkgoHelper()
	certificate, key, err := a.GenerateLeafCert(subject, issuer)
	Expect(err).NotTo(HaveOccurred())
	return signaturetest.Key{Signer: key.(crypto.Signer)}.Bundle(statement, func(signed []byte) string {
		return fmt.Sprintf(`{"certificate":{"rawBytes":%s},"timestampVerificationData":{"rfc3161Timestamps":[{"signedTimestamp":%s}]}}`,
			signaturetest.Quote(certificate.Raw), signaturetest.Quote(must(a.TimestampResponse(signed))))
	})
}

var _ = Describe("an identity", func() {
	var sigstore authority
	BeforeEach(func() { sigstore = newAuthority() })
	trusting := func(issuer, subject string, trustedRoot []byte) *signature.Verifier {
		GinkgoHelper()
		return verifierFor(v1alpha1.Verification{
			Keys:        []string{signaturetest.NewKey().PublicPEM()},
			Identities:  []v1alpha1.Identity{{Issuer: "https://other.example", Subject: "nobody"}, {Issuer: issuer, Subject: subject}},
			TrustedRoot: &v1alpha1.TrustedRoot{ConfigMapName: "sigstore"},
		}, trustedRoot)
	}
	payload, statement := signaturetest.Payload(digest), signaturetest.Statement(digest, signature.SignPredicate)

	DescribeTable("is matched in both formats", func(issuer, subject string, want signature.Verdict) {
		Expect(trusting(issuer, subject, sigstore.trustedRoot(rootParts{rekor: true})).SimpleSigning(payload, sigstore.signPayload(payload), digest)).To(Equal(want))
		Expect(trusting(issuer, subject, sigstore.trustedRoot(rootParts{})).Bundle(sigstore.signBundle(statement), digest)).To(Equal(want))
	},
		Entry("exactly", issuer, subject, signature.Verified),
		Entry("by a pattern", issuer, "*@shop.example", signature.Verified),
		Entry("not by a part", issuer, "i@shop.exampl", signature.OtherSigner),
		Entry("not as a regular expression", issuer, "c.@shop.example", signature.OtherSigner),
		Entry("not from another issuer", "https://issuer.example.evil", subject, signature.OtherSigner),
	)

	It("must sign that digest, under the trusted authority", func() {
		verifier := trusting(issuer, subject, sigstore.trustedRoot(rootParts{}))
		Expect(verifier.Bundle(sigstore.signBundle(statement), otherDigest)).To(Equal(signature.OtherDigest))
		Expect(verifier.Bundle(newAuthority().signBundle(statement), digest)).To(Equal(signature.OtherSigner))
		verifier = trusting(issuer, subject, sigstore.trustedRoot(rootParts{rekor: true}))
		Expect(verifier.SimpleSigning(payload, sigstore.signPayload(payload), otherDigest)).To(Equal(signature.OtherDigest))
		Expect(verifier.SimpleSigning(payload, newAuthority().signPayload(payload), digest)).To(Equal(signature.OtherSigner))
	})

	It("needs evidence from each sort of log that the trusted root lists, and a time", func() {
		for _, parts := range []rootParts{{rekor: true}, {certificateLog: true}} {
			Expect(trusting(issuer, subject, sigstore.trustedRoot(parts)).Bundle(sigstore.signBundle(statement), digest)).To(Equal(signature.OtherSigner))
		}
		verifier, annotations := trusting(issuer, subject, sigstore.trustedRoot(rootParts{})), sigstore.signPayload(payload)
		delete(annotations, "dev.sigstore.cosign/bundle")
		Expect(verifier.SimpleSigning(payload, annotations, digest)).To(Equal(signature.OtherSigner))
		signed := must(base64.StdEncoding.DecodeString(annotations["dev.cosignproject.cosign/signature"]))
		annotations["dev.sigstore.cosign/rfc3161timestamp"] = `{"SignedRFC3161Timestamp":` + signaturetest.Quote(must(sigstore.TimestampResponse(signed))) + `}`
		Expect(verifier.SimpleSigning(payload, annotations, digest)).To(Equal(signature.Verified))
	})

	It("names a trusted root that is none", func() {
		trust := must(imageinfo.ParseTrust("shop", &v1alpha1.Verification{
			Identities: []v1alpha1.Identity{{Issuer: issuer, Subject: subject}}, TrustedRoot: &v1alpha1.TrustedRoot{ConfigMapName: "sigstore"},
		}))
		Expect(signature.NewVerifier(trust, []byte("{}"))).Error().To(MatchError(HavePrefix("ConfigMap shop/sigstore holds no Sigstore trusted root")))
	})
})
