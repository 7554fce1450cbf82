package registry

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	logf "sigs.k8s.io/controller-runtime/pkg/log"

	"shipkeeper.dev/shipkeeper/internal/imageinfo"
	"shipkeeper.dev/shipkeeper/internal/registry/cloud"
)

// A check logs in as the workload's pods do. Only get: the operator never lists or watches Secrets.
// +kubebuilder:rbac:groups="",resources=secrets,verbs=get
// A ServiceAccount's pull secrets do not appear on a pod template.
// +kubebuilder:rbac:groups="",resources=serviceaccounts,verbs=get

const (
	// maxSecretAge is how long a pull secret is used before it is read again, unless the interval is shorter.
	maxSecretAge = time.Minute
	// maxCredentials bounds the logins that one workload can cause.
	maxCredentials = 32
)

// Access says which credentials a workload has.
type Access struct {
	Namespace string
	// ServiceAccount is "default" if empty.
	ServiceAccount string
	PullSecrets    []string
	// OwnPullSecrets is set if the pod's spec lists any, even one with no name. It then gets none from its ServiceAccount.
	OwnPullSecrets bool
	// CloudIdentity allows the operator's own identity. It is for policies in admin namespaces.
	CloudIdentity bool
}

// AccessFor returns the access of a pod or pod template.
func AccessFor(namespace string, spec *corev1.PodSpec, cloudIdentity bool) Access {
	return Access{
		Namespace:      namespace,
		ServiceAccount: cmp.Or(spec.ServiceAccountName, spec.DeprecatedServiceAccount),
		PullSecrets:    secretNames(spec.ImagePullSecrets),
		OwnPullSecrets: len(spec.ImagePullSecrets) > 0,
		CloudIdentity:  cloudIdentity,
	}
}

func secretNames(refs []corev1.LocalObjectReference) []string {
	var names []string
	for _, ref := range refs {
		if ref.Name != "" {
			names = append(names, ref.Name)
		}
	}
	return names
}

// credentialStore finds a workload's credentials.
type credentialStore struct {
	reader        client.Reader
	defaultSecret types.NamespacedName
	cloud         *cloud.Identity // nil unless opted in

	accounts resultCache[types.NamespacedName, []string]
	keyrings resultCache[types.NamespacedName, keyring]
	logins   resultCache[string, cloud.Login]
}

// find returns the credentials to try, in order, and the problems that kept it from finding more. A problem has the reason
// Unreachable if it may hide a credential that the kubelet has, and BadResponse if it makes the kubelet fail every pull.
func (s *credentialStore) find(ctx context.Context, c *check, access Access, l location) (found []credential, problems []*checkError) {
	add := func(credentials []credential, err *checkError) {
		if err != nil && !slices.ContainsFunc(problems, func(p *checkError) bool { return p.Message == err.Message }) {
			problems = append(problems, err)
		}
		for _, one := range credentials {
			if !slices.Contains(found, one) && len(found) < maxCredentials {
				found = append(found, one)
			}
		}
	}
	names := access.PullSecrets
	if !access.OwnPullSecrets {
		fromAccount, err := s.accountSecrets(ctx, c, types.NamespacedName{Namespace: access.Namespace, Name: cmp.Or(access.ServiceAccount, "default")})
		add(nil, err)
		names = slices.Concat(names, fromAccount)
	}
	var pods keyring
	for _, name := range names {
		ring, err := s.keyring(ctx, c, types.NamespacedName{Namespace: access.Namespace, Name: name})
		add(nil, err)
		pods = append(pods, ring...)
	}
	add(pods.lookup(l), nil)
	if s.defaultSecret.Name != "" {
		ring, err := s.keyring(ctx, c, s.defaultSecret)
		if err != nil && err.Reason == imageinfo.BadResponse {
			// No pod names this Secret, so a malformed entry in it fails no pull.
			err = failf(imageinfo.Unreachable, "%s", err.Message)
		}
		add(ring.lookupForNode(l), err)
	}
	if s.cloud != nil && access.CloudIdentity && cloud.Serves(l.host) {
		add(s.cloudLogin(ctx, c, l.host))
	}
	return found, problems
}

func findProblem(problems []*checkError, reason imageinfo.Reason) *checkError {
	if i := slices.IndexFunc(problems, func(problem *checkError) bool { return problem.Reason == reason }); i >= 0 {
		return problems[i]
	}
	return nil
}

func (s *credentialStore) accountSecrets(ctx context.Context, c *check, key types.NamespacedName) ([]string, *checkError) {
	return getRecent(c, &s.accounts, key, func() ([]string, *checkError) {
		var account corev1.ServiceAccount
		err := s.read(ctx, "ServiceAccount", key, &account)
		return secretNames(account.ImagePullSecrets), err
	})
}

func (s *credentialStore) keyring(ctx context.Context, c *check, key types.NamespacedName) (keyring, *checkError) {
	return getRecent(c, &s.keyrings, key, func() (keyring, *checkError) {
		var secret corev1.Secret
		if err := s.read(ctx, "Secret", key, &secret); err != nil {
			return nil, err
		}
		// Like the kubelet, check the Secret's type, so that no other kind of Secret is ever sent to a registry.
		if secret.Type != corev1.SecretTypeDockerConfigJson && secret.Type != corev1.SecretTypeDockercfg {
			return nil, failf(imageinfo.Unauthorized, "Secret %s is not a valid %s Secret", key, corev1.SecretTypeDockerConfigJson)
		}
		ring, ok := parseKeyring(&secret)
		if !ok {
			return nil, failf(imageinfo.BadResponse, "Secret %s has an entry that cannot be decoded", key)
		}
		return ring, nil
	})
}

func (s *credentialStore) read(ctx context.Context, kind string, key types.NamespacedName, into client.Object) *checkError {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	switch err := s.reader.Get(ctx, key, into); {
	case err == nil:
		return nil
	case apierrors.IsNotFound(err):
		return failf(imageinfo.Unauthorized, "%s %s does not exist", kind, key)
	case apierrors.IsForbidden(err):
		return failf(imageinfo.Unreachable, "reading %s %s is forbidden", kind, key)
	default:
		logf.FromContext(ctx).Error(err, "Cannot read registry credentials", "kind", kind, "object", key)
		return failf(imageinfo.Unreachable, "%s %s could not be read", kind, key)
	}
}

func (s *credentialStore) cloudLogin(ctx context.Context, c *check, host string) ([]credential, *checkError) {
	got := s.logins.get(host, func(r result[cloud.Login]) bool {
		if r.err != nil {
			return isRecent(c, r)
		}
		return time.Until(r.value.Expires) > time.Minute
	}, func() (cloud.Login, *checkError) {
		login, err := s.cloud.Login(ctx, host)
		if err != nil {
			logf.FromContext(ctx).Error(err, "Cannot log in with the cloud identity", "registry", host)
			return login, failf(imageinfo.Unreachable, "the operator's cloud identity could not log in, as its log explains")
		}
		return login, nil
	})
	if got.err != nil {
		return nil, got.err
	}
	return []credential{{username: got.value.Username, password: got.value.Password}}, nil
}

func (s *credentialStore) sweep(now time.Time) {
	// Secrets are dropped from memory as soon as they are too old to use.
	s.accounts.sweep(now.Add(-maxSecretAge))
	s.keyrings.sweep(now.Add(-maxSecretAge))
	s.logins.sweep(now.Add(-time.Hour))
}

func getRecent[V any](c *check, m *resultCache[types.NamespacedName, V], key types.NamespacedName, fetch func() (V, *checkError)) (V, *checkError) {
	got := m.get(key, func(r result[V]) bool { return isRecent(c, r) }, fetch)
	return got.value, got.err
}

func isRecent[V any](c *check, r result[V]) bool {
	return !r.began.Before(c.notBefore) && time.Since(r.ended) < min(c.interval, maxSecretAge)
}

// explainDenial adds what was tried, and what to do, to a denial.
func explainDenial(denial *checkError, access Access, tried bool, problems []*checkError) *checkError {
	advice := "no pull secret of the pod or its ServiceAccount matches: add one, or check the image's name"
	if access.OwnPullSecrets {
		advice = "no pull secret of the pod matches, and a pod that lists any gets none from its ServiceAccount: add one, or check the image's name"
	}
	if tried {
		advice = "every matching credential was turned down: renew the pull secret, or check the image's name"
	}
	const maxProblems = 3
	parts := []string{denial.Message}
	for _, problem := range problems[:min(len(problems), maxProblems)] {
		parts = append(parts, problem.Message)
	}
	return failf(imageinfo.Unauthorized, "%s; %s", strings.Join(parts, "; "), advice)
}
