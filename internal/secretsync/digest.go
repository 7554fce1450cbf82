package secretsync

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
)

const (
	digestBytes = 16
	// absentDigest stands for an object that does not exist.
	absentDigest = "absent"
)

// digest returns an HMAC of the data, keyed with the object's UID. A plain hash would let a reader of the WorkloadRecord test
// guesses at a password. The UID is random and is read with the data, so the key needs no storage. It must stay out of
// records, Events and status.
func digest(uid types.UID, data map[string][]byte) string {
	mac := hmac.New(sha256.New, []byte(uid))
	for _, key := range slices.Sorted(maps.Keys(data)) {
		_, _ = fmt.Fprintf(mac, "%d:%s%d:%s", len(key), key, len(data[key]), data[key])
	}
	return hex.EncodeToString(mac.Sum(nil)[:digestBytes])
}

func secretDigest(secret *corev1.Secret) string {
	if secret == nil {
		return absentDigest
	}
	return digest(secret.UID, secret.Data)
}

// identity returns a value that distinguishes a Secret from an earlier one of the same name.
func identity(secret *corev1.Secret) string { return digest(secret.UID, nil) }

// hash is for text that is not secret.
func hash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:digestBytes])
}
