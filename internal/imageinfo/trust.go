package imageinfo

import (
	"crypto"
	"crypto/sha256"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/types"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
)

// Trust says whose signatures a rule accepts.
type Trust struct {
	// ID is equal for two values that accept the same signatures.
	ID         string
	Keys       []crypto.PublicKey
	Identities []v1alpha1.Identity
	// Root is the ConfigMap with the trusted root. It is set if there are identities.
	Root types.NamespacedName
}

// ParseTrust reads the verify field of a policy in the given namespace.
func ParseTrust(namespace string, given *v1alpha1.Verification) (*Trust, error) {
	t := &Trust{Identities: given.Identities}
	for i, text := range given.Keys {
		key, err := parsePublicKey(text)
		if err != nil {
			return nil, fmt.Errorf("keys[%d] %w", i, err)
		}
		t.Keys = append(t.Keys, key)
	}
	switch {
	case len(t.Keys)+len(t.Identities) == 0:
		return nil, errors.New("list keys or identities, or leave verify out")
	case len(t.Identities) > 0 && given.TrustedRoot == nil:
		return nil, errors.New("identities need a trustedRoot")
	case len(t.Identities) > 0:
		t.Root = types.NamespacedName{Namespace: namespace, Name: given.TrustedRoot.ConfigMapName}
	}
	t.ID = fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q %q %s", given.Keys, given.Identities, t.Root)))
	return t, nil
}

// parsePublicKey never quotes the text, because someone may have pasted a private key.
func parsePublicKey(text string) (crypto.PublicKey, error) {
	block, rest := pem.Decode([]byte(strings.TrimSpace(text)))
	switch {
	case block != nil && strings.Contains(block.Type, "PRIVATE"):
		return nil, errors.New("is a private key: replace it with a new pair, and give the content of cosign.pub")
	case block == nil || block.Type != "PUBLIC KEY":
		return nil, errors.New("is not a public key in PEM: give the content of cosign.pub, with its line breaks")
	case strings.Contains(string(rest), "-----BEGIN"):
		return nil, errors.New("holds several keys: give each an entry of its own")
	}
	key, err := x509.ParsePKIXPublicKey(block.Bytes)
	if err != nil {
		return nil, errors.New("is damaged: copy cosign.pub again")
	}
	return key, nil
}
