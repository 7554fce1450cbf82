// Package secretsync renews the Secrets that a pod uses through the operators that write them, and detects when someone else
// has changed a pod's Secrets or ConfigMaps.
//
// It reads Secrets and ConfigMaps by name only, and stores a Secret's data nowhere but in another Secret. It lists, annotates
// and labels the providers' resources. To recreate a Secret, it creates a backup, deletes the Secret and, if needed, restores
// it. It connects to nothing but the API server.
package secretsync

import (
	"context"
	"fmt"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/utils/clock"
	"k8s.io/utils/keymutex"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// To fingerprint what a pod uses, and to see whether a provider has written a Secret.
// +kubebuilder:rbac:groups="",resources=secrets;configmaps,verbs=get

const fieldOwner = client.FieldOwner("shipkeeper")

// Syncer renews Secrets. A process must have only one, and run its Start.
type Syncer struct {
	client     client.Client
	clock      clock.PassiveClock
	namespaces []string

	// secretLocks keeps one goroutine from dropping a backup while another deletes its Secret.
	secretLocks keymutex.KeyMutex

	mutex sync.Mutex
	// tracked holds the Secrets that may have a backup, which Start checks.
	tracked map[client.ObjectKey]struct{}
	// unserved holds when each kind was last found not to be installed.
	unserved map[schema.GroupVersionKind]time.Time
}

// New returns a Syncer that works through an uncached client. No namespaces means all.
func New(c client.Client, clk clock.PassiveClock, namespaces []string) *Syncer {
	if len(namespaces) == 0 {
		namespaces = []string{corev1.NamespaceAll}
	}
	return &Syncer{
		client:      c,
		clock:       clk,
		namespaces:  namespaces,
		secretLocks: keymutex.NewHashed(64),
		tracked:     map[client.ObjectKey]struct{}{},
		unserved:    map[schema.GroupVersionKind]time.Time{},
	}
}

// secret returns nil if there is no such Secret.
func (s *Syncer) secret(ctx context.Context, key client.ObjectKey) (*corev1.Secret, error) {
	secret := &corev1.Secret{}
	err := s.client.Get(ctx, key, secret)
	if apierrors.IsNotFound(err) {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("reading Secret %s: %w", key.Name, err)
	}
	return secret, nil
}

func (s *Syncer) lock(key client.ObjectKey) (unlock func()) {
	s.secretLocks.LockKey(key.String())
	return func() { _ = s.secretLocks.UnlockKey(key.String()) }
}
