// Package signaturetest makes signatures in cosign's two formats for tests, without cosign. It makes no request.
package signaturetest

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha256"
	"crypto/x509"
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

// Key is a key pair of the sort that cosign generates.
type Key struct{ crypto.Signer }

// NewKey returns a new pair.
func NewKey() Key {
	GinkgoHelper()
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	Expect(err).NotTo(HaveOccurred())
	return Key{key}
}

// PublicPEM is the content of cosign.pub.
func (k Key) PublicPEM() string {
	GinkgoHelper()
	encoded, err := x509.MarshalPKIXPublicKey(k.Public())
	Expect(err).NotTo(HaveOccurred())
	return string(pem.EncodeToMemory(&pem.Block{Type: "PUBLIC KEY", Bytes: encoded}))
}

// SignMessage signs the SHA-256 hash of a message.
func (k Key) SignMessage(message []byte) []byte {
	GinkgoHelper()
	sum := sha256.Sum256(message)
	signed, err := k.Sign(rand.Reader, sum[:], crypto.SHA256)
	Expect(err).NotTo(HaveOccurred())
	return signed
}

// Payload is what cosign 2 signs.
func Payload(digest string) []byte {
	return fmt.Appendf(nil, `{"critical":{"identity":{"docker-reference":"registry.example/app"},"image":{"docker-manifest-digest":%q},`+
		`"type":"cosign container image signature"},"optional":null}`, digest)
}

// Annotations returns those of a payload's layer.
func Annotations(signature []byte) map[string]string {
	return map[string]string{"dev.cosignproject.cosign/signature": base64.StdEncoding.EncodeToString(signature)}
}

// Statement is what cosign 3 signs, and what an attestation does.
func Statement(digest, predicateType string) []byte {
	return fmt.Appendf(nil, `{"_type":"https://in-toto.io/Statement/v1","subject":[{"digest":{"sha256":%q}}],"predicateType":%q,"predicate":{}}`,
		strings.TrimPrefix(digest, "sha256:"), predicateType)
}

// Bundle signs a statement. material returns the bundle's verification material for the signature, in JSON. If it is nil, the bundle
// has a key's hint.
func (k Key) Bundle(statement []byte, material func(signature []byte) string) []byte {
	const payloadType = "application/vnd.in-toto+json"
	signed := k.SignMessage(fmt.Appendf(nil, "DSSEv1 %d %s %d %s", len(payloadType), payloadType, len(statement), statement))
	verification := `{"publicKey":{"hint":"any"}}`
	if material != nil {
		verification = material(signed)
	}
	return fmt.Appendf(nil, `{"mediaType":"application/vnd.dev.sigstore.bundle.v0.3+json","verificationMaterial":%s,`+
		`"dsseEnvelope":{"payloadType":%q,"payload":%s,"signatures":[{"sig":%s}]}}`, verification, payloadType, Quote(statement), Quote(signed))
}

// Quote writes bytes as a JSON string, in base 64.
func Quote(content []byte) string {
	encoded, _ := json.Marshal(content) // Bytes always encode.
	return string(encoded)
}
