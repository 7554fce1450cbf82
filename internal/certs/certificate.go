package certs

import (
	"bytes"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	certutil "k8s.io/client-go/util/cert"
	"k8s.io/client-go/util/keyutil"
)

const (
	lifetime    = 365 * 24 * time.Hour
	renewBefore = lifetime / 3
	clockSkew   = time.Hour
	// maxTrusted is the most certificates in a caBundle. It includes older ones, which other replicas may still serve.
	maxTrusted = 3
)

// issue returns the data of a TLS Secret. The certificate is its own authority.
func issue(host string, now time.Time) (map[string][]byte, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, fmt.Errorf("making a key: %w", err)
	}
	template := &x509.Certificate{
		Subject:   pkix.Name{CommonName: fmt.Sprintf("shipkeeper@%d", now.UnixNano())},
		DNSNames:  []string{host},
		NotBefore: now.Add(-clockSkew), NotAfter: now.Add(lifetime),
		KeyUsage:    x509.KeyUsageDigitalSignature,
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}
	signed, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		return nil, fmt.Errorf("signing a certificate: %w", err)
	}
	keyPEM, err := keyutil.MarshalPrivateKeyToPEM(key)
	return map[string][]byte{corev1.TLSCertKey: encode(signed), corev1.TLSPrivateKeyKey: keyPEM}, err
}

func encode(der []byte) []byte {
	return pem.EncodeToMemory(&pem.Block{Type: certutil.CertificateBlockType, Bytes: der})
}

// validCertificate returns the Secret's certificate, or nil if it is damaged, for another host or due for renewal.
func validCertificate(secret *corev1.Secret, host string, now time.Time) *tls.Certificate {
	pair, err := tls.X509KeyPair(secret.Data[corev1.TLSCertKey], secret.Data[corev1.TLSPrivateKeyKey])
	if err != nil || pair.Leaf.VerifyHostname(host) != nil || now.Before(pair.Leaf.NotBefore) || now.Add(renewBefore).After(pair.Leaf.NotAfter) {
		return nil
	}
	return &pair
}

// addToBundle returns the bundle with the certificate added. It keeps the newest earlier certificates that are still valid.
func addToBundle(bundle []byte, certificate *x509.Certificate, now time.Time) []byte {
	earlier, _ := certutil.ParseCertsPEM(bundle) // A bundle that cannot be read has nothing to keep.
	if slices.ContainsFunc(earlier, certificate.Equal) {
		return bundle
	}
	kept := [][]byte{encode(certificate.Raw)}
	for _, other := range earlier {
		if len(kept) < maxTrusted && now.Before(other.NotAfter) {
			kept = append(kept, encode(other.Raw))
		}
	}
	return bytes.Join(kept, nil)
}
