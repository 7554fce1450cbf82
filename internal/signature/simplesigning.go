package signature

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"encoding/pem"

	protobundle "github.com/sigstore/protobuf-specs/gen/pb-go/bundle/v1"
	protocommon "github.com/sigstore/protobuf-specs/gen/pb-go/common/v1"
	protorekor "github.com/sigstore/protobuf-specs/gen/pb-go/rekor/v1"
	"github.com/sigstore/sigstore-go/pkg/bundle"
	"github.com/sigstore/sigstore-go/pkg/verify"
)

// cosign 2 signs a small JSON payload that names the digest. The payload is a layer under the tag sha256-DIGEST.sig, and the rest is
// in that layer's annotations. sigstore-go reads only bundles, so this file assembles one.

const (
	// SimpleSigningMediaType is that of a payload's layer.
	SimpleSigningMediaType = "application/vnd.dev.cosign.simplesigning.v1+json"

	payloadType           = "cosign container image signature"
	signatureAnnotation   = "dev.cosignproject.cosign/signature"
	certificateAnnotation = "dev.sigstore.cosign/certificate"
	logEntryAnnotation    = "dev.sigstore.cosign/bundle"
	timestampAnnotation   = "dev.sigstore.cosign/rfc3161timestamp"
)

// SimpleSigning judges one layer of a .sig tag.
func (v *Verifier) SimpleSigning(payload []byte, annotations map[string]string, digest string) (verdict Verdict) {
	defer rejectOnPanic(&verdict)
	var claim struct {
		Critical struct {
			Type  string
			Image struct {
				Digest string `json:"docker-manifest-digest"`
			}
		}
	}
	signed, err := base64.StdEncoding.DecodeString(annotations[signatureAnnotation])
	if err != nil || len(signed) == 0 || json.Unmarshal(payload, &claim) != nil || claim.Critical.Type != payloadType {
		return Malformed
	}
	sum := sha256.Sum256(payload)
	message := &protocommon.MessageSignature{
		MessageDigest: &protocommon.HashOutput{Algorithm: protocommon.HashAlgorithm_SHA2_256, Digest: sum[:]}, Signature: signed,
	}
	key := &protobundle.VerificationMaterial{Content: &protobundle.VerificationMaterial_PublicKey{PublicKey: &protocommon.PublicKeyIdentifier{}}}
	switch {
	case !v.accepts(assemble(message, key), assemble(message, certificateIn(annotations)), payloadAsArtifact(payload)):
		return OtherSigner
	case claim.Critical.Image.Digest != digest:
		return OtherDigest
	}
	return Verified
}

// payloadAsArtifact gives each signer a reader of its own.
func payloadAsArtifact(payload []byte) verify.ArtifactPolicyOption {
	return func(config *verify.PolicyConfig) error { return verify.WithArtifact(bytes.NewReader(payload))(config) }
}

// assemble returns nil if the parts do not make a valid bundle. Version 0.1 is the one whose log entries need no inclusion proof,
// which cosign does not store in this format.
func assemble(message *protocommon.MessageSignature, material *protobundle.VerificationMaterial) verify.SignedEntity {
	if material == nil {
		return nil
	}
	assembled, err := bundle.NewBundle(&protobundle.Bundle{
		MediaType: BundleMediaType + "+json;version=0.1", VerificationMaterial: material,
		Content: &protobundle.Bundle_MessageSignature{MessageSignature: message},
	})
	if err != nil {
		return nil
	}
	return assembled
}

// certificateIn returns a keyless signature's certificate, log entry and timestamp, or nil. It leaves out a part that cannot be read,
// and the verifier then misses it.
func certificateIn(annotations map[string]string) *protobundle.VerificationMaterial {
	certificate, _ := pem.Decode([]byte(annotations[certificateAnnotation]))
	if certificate == nil {
		return nil
	}
	material := &protobundle.VerificationMaterial{Content: &protobundle.VerificationMaterial_X509CertificateChain{
		X509CertificateChain: &protocommon.X509CertificateChain{Certificates: []*protocommon.X509Certificate{{RawBytes: certificate.Bytes}}},
	}}
	if entry := logEntry(annotations[logEntryAnnotation]); entry != nil {
		material.TlogEntries = []*protorekor.TransparencyLogEntry{entry}
	}
	var timestamp struct{ SignedRFC3161Timestamp []byte }
	if json.Unmarshal([]byte(annotations[timestampAnnotation]), &timestamp) == nil {
		material.TimestampVerificationData = &protobundle.TimestampVerificationData{
			Rfc3161Timestamps: []*protocommon.RFC3161SignedTimestamp{{SignedTimestamp: timestamp.SignedRFC3161Timestamp}},
		}
	}
	return material
}

func logEntry(annotation string) *protorekor.TransparencyLogEntry {
	var promise struct {
		SignedEntryTimestamp []byte
		Payload              struct {
			Body                     []byte
			IntegratedTime, LogIndex int64
			LogID                    string
		}
	}
	var body struct{ Kind, APIVersion string }
	if json.Unmarshal([]byte(annotation), &promise) != nil || json.Unmarshal(promise.Payload.Body, &body) != nil {
		return nil
	}
	logID, err := hex.DecodeString(promise.Payload.LogID)
	if err != nil {
		return nil
	}
	return &protorekor.TransparencyLogEntry{
		LogIndex: promise.Payload.LogIndex, LogId: &protocommon.LogId{KeyId: logID}, IntegratedTime: promise.Payload.IntegratedTime,
		KindVersion:       &protorekor.KindVersion{Kind: body.Kind, Version: body.APIVersion},
		InclusionPromise:  &protorekor.InclusionPromise{SignedEntryTimestamp: promise.SignedEntryTimestamp},
		CanonicalizedBody: promise.Payload.Body,
	}
}
