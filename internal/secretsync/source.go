package secretsync

import (
	"context"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// unservedFor is how long a provider is remembered as not installed, which saves a discovery request at each poll.
const unservedFor = 10 * time.Second

// A source is what a provider's resource, such as an ExternalSecret, says about one Secret that it writes.
// Each reason completes a sentence that begins with the resource's name, and is empty if it does not apply.
type source struct {
	object *unstructured.Unstructured
	secret string

	// trigger is the annotation whose change makes the provider sync.
	trigger string
	// syncMarker is a value that changes whenever the provider has synced.
	syncMarker string
	// needsNewPod is set if the provider writes a missing Secret only as a pod starts.
	needsNewPod bool
	// onlyKeys lists the keys that the provider writes, if it would leave others in place.
	onlyKeys []string

	// noRenew is why the Secret must not be renewed in any way.
	noRenew string
	// noRefresh is why the provider would not answer a request to sync.
	noRefresh string
	// noRecreate is why the provider would not write the Secret again.
	noRecreate string
	// unhealthy is why the provider seems not to be working.
	unhealthy string
	// blockedByImmutable is set if the provider is unhealthy only because it has new data and the Secret is immutable.
	blockedByImmutable bool
}

func (src source) String() string { return src.object.GetKind() + " " + src.object.GetName() }

// A kind is one kind of provider resource.
type kind struct {
	group, name string
	// versions is in order of preference.
	versions []string
	read     func(*unstructured.Unstructured) []source
}

// sourcesOf returns the sources of the pod's Secrets, by Secret name. It has to list them, because a Secret has no reference
// to a resource that only merges keys into it.
func (s *Syncer) sourcesOf(ctx context.Context, pod *corev1.Pod) (map[string][]source, error) {
	all, err := s.mountedSources(ctx, pod)
	if err != nil {
		return nil, err
	}
	for _, k := range []kind{externalSecret, vaultStaticSecret, vaultDynamicSecret, vaultPKISecret} {
		listed, err := s.list(ctx, k, client.InNamespace(pod.Namespace))
		if err != nil {
			return nil, err
		}
		all = append(all, listed...)
	}
	bySecret := map[string][]source{}
	for _, src := range all {
		bySecret[src.secret] = append(bySecret[src.secret], src)
	}
	return bySecret, nil
}

// list returns nothing for a kind that is not installed.
func (s *Syncer) list(ctx context.Context, k kind, options ...client.ListOption) ([]source, error) {
	for _, version := range k.versions {
		gvk := schema.GroupVersionKind{Group: k.group, Version: version, Kind: k.name + "List"}
		if s.knownUnserved(gvk) {
			continue
		}
		list := &unstructured.UnstructuredList{}
		list.SetGroupVersionKind(gvk)
		err := s.client.List(ctx, list, options...)
		if absent(err) {
			s.mutex.Lock()
			s.unserved[gvk] = s.clock.Now()
			s.mutex.Unlock()
			continue
		}
		if err != nil {
			return nil, fmt.Errorf("listing each %s: %w", k.name, err)
		}
		var sources []source
		for i := range list.Items {
			sources = append(sources, k.read(&list.Items[i])...)
		}
		return sources, nil
	}
	return nil, nil
}

// knownUnserved reports whether the kind was lately found not to be installed.
func (s *Syncer) knownUnserved(gvk schema.GroupVersionKind) bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	at, known := s.unserved[gvk]
	return known && s.clock.Since(at) < unservedFor
}

func absent(err error) bool { return meta.IsNoMatchError(err) || apierrors.IsNotFound(err) }
