package secretsync

import (
	"context"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

// Fingerprint returns fingerprints of the Secrets and ConfigMaps that the pod uses. It only reads.
func (s *Syncer) Fingerprint(ctx context.Context, pod *corev1.Pod) (v1alpha1.Fingerprints, error) {
	return s.fingerprint(ctx, pod, nil)
}

func (s *Syncer) fingerprint(ctx context.Context, pod *corev1.Pod, before v1alpha1.Fingerprints) (v1alpha1.Fingerprints, error) {
	used := workload.Uses(&pod.Spec)
	secrets := first(used.Secrets, v1alpha1.MaxSecretsPerPod)
	var sources map[string][]source
	var providerErr error
	if len(secrets) > 0 {
		if sources, providerErr = s.sourcesOf(ctx, pod); providerErr != nil {
			log.FromContext(ctx).V(1).Info("Fingerprinting Secrets without their providers", "cause", providerErr.Error())
		}
	}
	var fingerprints v1alpha1.Fingerprints
	for _, name := range secrets {
		entry, err := s.fingerprintSecret(ctx, client.ObjectKey{Namespace: pod.Namespace, Name: name}, sources[name])
		if err != nil {
			return nil, err
		}
		// While a provider's API is down, no renewal can happen. Keep the last known one, so that a person's fix is still seen.
		if was, found := find(before, entry); found && providerErr != nil {
			entry.Renewal = was.Renewal
		}
		fingerprints = append(fingerprints, entry)
	}
	for _, name := range first(used.ConfigMaps, v1alpha1.MaxSecretsPerPod-len(fingerprints)) {
		entry, err := s.fingerprintConfigMap(ctx, client.ObjectKey{Namespace: pod.Namespace, Name: name})
		if err != nil {
			return nil, err
		}
		fingerprints = append(fingerprints, entry)
	}
	return fingerprints, nil
}

// Changed returns the Secrets and ConfigMaps whose data has changed since before, unless Shipkeeper caused the change. The
// caller must store now in place of before, even if nothing has changed. It only reads.
func (s *Syncer) Changed(ctx context.Context, pod *corev1.Pod, before v1alpha1.Fingerprints) (changed []string, now v1alpha1.Fingerprints, err error) {
	// Another workload's whole renewal can happen between reading a provider and reading its Secret, so a change counts only if
	// it is seen twice.
	for range 2 {
		if now, err = s.fingerprint(ctx, pod, before); err != nil {
			return nil, nil, err
		}
		if changed = changedByOthers(before, now); len(changed) == 0 {
			break
		}
	}
	return changed, now, nil
}

func changedByOthers(before, now v1alpha1.Fingerprints) []string {
	var changed []string
	for _, is := range now {
		was, found := find(before, is)
		if !found {
			continue
		}
		renewed := was.Digest == "" || is.Digest == "" || was.Renewal != is.Renewal
		// An object that is replaced by hand counts once, when it is back.
		if !renewed && is.Digest != was.Digest && is.Digest != absentDigest {
			changed = append(changed, is.Kind+" "+is.Name)
		}
	}
	return changed
}

// find returns the fingerprint of the same object.
func find(fingerprints v1alpha1.Fingerprints, like v1alpha1.Fingerprint) (v1alpha1.Fingerprint, bool) {
	for _, entry := range fingerprints {
		if entry.Kind == like.Kind && entry.Name == like.Name {
			return entry, true
		}
	}
	return v1alpha1.Fingerprint{}, false
}

func (s *Syncer) fingerprintSecret(ctx context.Context, key client.ObjectKey, sources []source) (v1alpha1.Fingerprint, error) {
	entry := v1alpha1.Fingerprint{Kind: "Secret", Name: key.Name}
	for _, src := range sources {
		if src.renewal() != "" {
			entry.Renewal = hash(entry.Renewal + src.renewal())
		}
	}
	if slices.ContainsFunc(sources, func(src source) bool { return src.syncPending(s.clock.Now()) }) {
		return entry, nil
	}
	// Without the lock, the Secret could be read just before it is deleted, and the backup just after it is dropped.
	defer s.lock(key)()
	if entry.Renewal != "" {
		if saved, err := s.backupOf(ctx, key); err != nil || saved != nil {
			return entry, err
		}
	}
	secret, err := s.secret(ctx, key)
	// From version 1.6 the CSI driver writes its Secret from each pod's files in turn. Replacing a pod then changes
	// the data, and the older pods change it back every five minutes, so no change shows that someone has fixed it.
	if !writtenByDriver(secret) {
		entry.Digest = secretDigest(secret)
	}
	return entry, err
}

func (s *Syncer) fingerprintConfigMap(ctx context.Context, key client.ObjectKey) (v1alpha1.Fingerprint, error) {
	entry := v1alpha1.Fingerprint{Kind: "ConfigMap", Name: key.Name, Digest: absentDigest}
	configMap := &corev1.ConfigMap{}
	err := s.client.Get(ctx, key, configMap)
	if apierrors.IsNotFound(err) {
		return entry, nil
	}
	if err != nil {
		return entry, fmt.Errorf("reading ConfigMap %s: %w", key.Name, err)
	}
	data := map[string][]byte{}
	maps.Copy(data, configMap.BinaryData)
	for name, value := range configMap.Data {
		data[name] = []byte(value)
	}
	entry.Digest = digest(configMap.UID, data)
	return entry, nil
}

func first(names []string, limit int) []string { return names[:min(len(names), limit)] }
