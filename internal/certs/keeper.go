// Package certs issues and renews the webhooks' serving certificate in installs where OLM does not provide one.
//
// It reads and writes one Secret in the operator's namespace, and patches the caBundle of the operator's own
// MutatingWebhookConfigurations. It connects to nothing but the API server.
package certs

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
)

const (
	// The objects are polled, as a watch would need the right to list Secrets.
	pollInterval  = 10 * time.Second
	retryInterval = time.Second
	// After maxStartFailures the replica reports ready without a certificate, so that the kinds that need no webhook can work.
	maxStartFailures = 5
)

// Keeper stores a certificate in a Secret that all replicas share, and adds it to the webhook configurations' caBundle. Every
// replica runs one.
type Keeper struct {
	Client client.Client
	Clock  clock.PassiveClock
	// Namespace holds the Secret and the Service.
	Namespace, Secret, Service string
	// Configurations names the MutatingWebhookConfigurations. An install may leave some out, but not all.
	Configurations []string

	serving atomic.Pointer[tls.Certificate]
	// next is already in every caBundle. It is served from the next Sync on, by when every API server has seen the new bundle.
	next     *tls.Certificate
	failures atomic.Int32
	// synced is true once the configurations have trusted a certificate.
	synced atomic.Bool
}

// GetCertificate is for tls.Config.
func (k *Keeper) GetCertificate(*tls.ClientHelloInfo) (*tls.Certificate, error) {
	if certificate := k.serving.Load(); certificate != nil {
		return certificate, nil
	}
	return nil, errors.New("the webhooks have no certificate yet")
}

// Ready is a readiness check.
func (k *Keeper) Ready(context.Context) error {
	if !k.synced.Load() && k.failures.Load() < maxStartFailures {
		return errors.New("the webhook configurations do not trust this replica's certificate yet")
	}
	return nil
}

// NeedLeaderElection implements manager.LeaderElectionRunnable.
func (*Keeper) NeedLeaderElection() bool { return false }

// Start implements manager.Runnable.
func (k *Keeper) Start(ctx context.Context) error {
	for {
		wait := pollInterval
		if err := k.Sync(ctx); err == nil {
			k.failures.Store(0)
		} else if failures := k.failures.Add(1); failures < maxStartFailures {
			wait = retryInterval
		} else if failures == maxStartFailures {
			log.FromContext(ctx).Error(err, "Cannot maintain the webhooks' certificate; new pods and nodes may be admitted without changes")
		}
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(wait):
		}
	}
}

// Sync renews the certificate and updates the caBundles if needed, and otherwise writes nothing. A failure with one
// configuration does not stop the others.
func (k *Keeper) Sync(ctx context.Context) error {
	configurations, failures := k.readConfigurations(ctx)
	if len(configurations) == 0 {
		return errors.Join(failures...)
	}
	certificate, err := k.ensureCertificate(ctx, configurations[0])
	if err != nil {
		return fmt.Errorf("reading or renewing Secret %s/%s: %w", k.Namespace, k.Secret, err)
	}
	// A renewal waits until every configuration trusts the new certificate. It does not wait for one that the operator
	// may not read, so that a role which names only the pod webhook's configuration keeps that webhook working.
	trusted := !slices.ContainsFunc(failures, func(err error) bool { return !apierrors.IsForbidden(err) })
	for _, configuration := range configurations {
		if err := k.updateCABundle(ctx, configuration, certificate); err != nil {
			trusted, failures = false, append(failures, fmt.Errorf("writing the caBundle of %s: %w", configuration.Name, err))
		}
	}
	serving := k.serving.Load()
	if serving == nil || k.Clock.Now().After(serving.Leaf.NotAfter) || trusted && k.next != nil && k.next.Leaf.Equal(certificate.Leaf) {
		k.serving.Store(certificate)
	}
	if trusted {
		k.next = certificate
		k.synced.Store(true)
	}
	return errors.Join(failures...)
}

// readConfigurations returns the configurations that exist, and a failure for each that cannot be read.
func (k *Keeper) readConfigurations(ctx context.Context) (found []*admissionv1.MutatingWebhookConfiguration, failures []error) {
	for _, name := range k.Configurations {
		configuration := &admissionv1.MutatingWebhookConfiguration{}
		if err := k.Client.Get(ctx, client.ObjectKey{Name: name}, configuration); err == nil {
			found = append(found, configuration)
		} else if !apierrors.IsNotFound(err) {
			failures = append(failures, fmt.Errorf("reading MutatingWebhookConfiguration %s: %w", name, err))
		}
	}
	if len(found)+len(failures) == 0 {
		failures = append(failures, fmt.Errorf("there is no MutatingWebhookConfiguration named %s", strings.Join(k.Configurations, " or ")))
	}
	return found, failures
}

func (k *Keeper) ensureCertificate(ctx context.Context, owner *admissionv1.MutatingWebhookConfiguration) (*tls.Certificate, error) {
	host, now := k.Service+"."+k.Namespace+".svc", k.Clock.Now()
	secret := &corev1.Secret{}
	err := k.Client.Get(ctx, client.ObjectKey{Namespace: k.Namespace, Name: k.Secret}, secret)
	if client.IgnoreNotFound(err) != nil {
		return nil, err
	}
	if certificate := validCertificate(secret, host, now); certificate != nil {
		return certificate, nil
	}
	missing := apierrors.IsNotFound(err)
	if secret.Data, err = issue(host, now); err != nil {
		return nil, err
	}
	if missing {
		secret.Namespace, secret.Name, secret.Type = k.Namespace, k.Secret, corev1.SecretTypeTLS
		// With this owner, an uninstall deletes the Secret too.
		secret.OwnerReferences = []metav1.OwnerReference{{
			APIVersion: admissionv1.SchemeGroupVersion.String(), Kind: "MutatingWebhookConfiguration", Name: owner.Name, UID: owner.UID,
		}}
		err = k.Client.Create(ctx, secret)
	} else {
		err = k.Client.Update(ctx, secret)
	}
	if err != nil {
		return nil, err
	}
	pair, err := tls.X509KeyPair(secret.Data[corev1.TLSCertKey], secret.Data[corev1.TLSPrivateKeyKey])
	return &pair, err
}

func (k *Keeper) updateCABundle(ctx context.Context, configuration *admissionv1.MutatingWebhookConfiguration, certificate *tls.Certificate) error {
	patch := client.StrategicMergeFrom(configuration.DeepCopy(), client.MergeFromWithOptimisticLock{})
	changed := false
	for i := range configuration.Webhooks {
		target := &configuration.Webhooks[i].ClientConfig
		bundle := target.CABundle
		if serving := k.serving.Load(); serving != nil && len(bundle) == 0 {
			bundle = encode(serving.Leaf.Raw)
		}
		if bundle = addToBundle(bundle, certificate.Leaf, k.Clock.Now()); !bytes.Equal(bundle, target.CABundle) {
			target.CABundle, changed = bundle, true
		}
	}
	if !changed {
		return nil
	}
	return k.Client.Patch(ctx, configuration, patch)
}
