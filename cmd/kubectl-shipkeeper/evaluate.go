package main

import (
	"context"
	"flag"
	"fmt"
	"net/http"
	"slices"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/client-go/rest"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/cmd/kubectl-shipkeeper/internal/manifest"
	"shipkeeper.dev/shipkeeper/controllers"
	"shipkeeper.dev/shipkeeper/internal/engine"
	"shipkeeper.dev/shipkeeper/internal/kubeclient"
	"shipkeeper.dev/shipkeeper/internal/policy"
)

// evaluation is the operator's own decision code, running with the user's rights.
type evaluation struct {
	*engine.Env
	kinds map[string]engine.Evaluator
	// namespacesErr is why a namespaceSelector cannot be evaluated.
	namespacesErr error
}

// bindRegistryFlags offers those of the operator's flags that say how to reach a registry from here.
func (s *session) bindRegistryFlags(command *cobra.Command) {
	if s.kindFlags == nil {
		s.kindFlags = flag.NewFlagSet("", flag.ContinueOnError)
		s.kindOptions.Bind(s.kindFlags)
	}
	s.kindFlags.VisitAll(func(f *flag.Flag) {
		if slices.Contains([]string{"insecure-registries", "registry-mirrors", "registry-ca-file", "default-pull-secret"}, f.Name) {
			command.Flags().AddGoFlag(f)
		}
	})
}

// evaluate reads the given namespaces, or all for none, and as many of the admin namespaces as the user may.
func (s *session) evaluate(ctx context.Context, namespaces []string, proposed []v1alpha1.Policy) (*evaluation, error) {
	if err := s.findAdminNamespaces(ctx); err != nil {
		return nil, err
	}
	scope := &policy.Scope{ReadOnly: true, Proposed: proposed}
	for _, namespace := range s.adminNamespaces {
		_, err := s.listPolicies(ctx, manifest.PolicyKinds[0], namespace)
		if err == nil || meta.IsNoMatchError(err) || slices.Contains(namespaces, namespace) || len(namespaces) == 0 {
			scope.AdminNamespaces = append(scope.AdminNamespaces, namespace)
		} else if err := s.overlook(err, "the policies in admin namespace "+namespace); err != nil {
			return nil, err
		}
	}
	var namespacesErr error
	if len(scope.AdminNamespaces) > 0 {
		namespacesErr = s.client.List(ctx, &corev1.NamespaceList{}, client.Limit(1))
		if err := s.overlook(namespacesErr, "namespaces, which a namespaceSelector needs"); err != nil {
			return nil, err
		}
	}

	config := rest.CopyConfig(s.config)
	config.Wrap(func(next http.RoundTripper) http.RoundTripper { return readOnly{next} })
	cluster, err := kubeclient.NewCluster(ctx, config, namespaces)
	if err != nil {
		return nil, err
	}
	e := &evaluation{Env: engine.NewEnv(cluster, scope, clock.RealClock{}), kinds: map[string]engine.Evaluator{}, namespacesErr: namespacesErr}
	kinds, err := controllers.Setup(e.Env, s.kindOptions)
	for _, kind := range kinds {
		e.kinds[kind.Kind()] = kind
	}
	return e, err
}

// readOnly keeps the promise of no writes, whatever the decision code does.
type readOnly struct {
	next http.RoundTripper
}

func (r readOnly) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.Method != http.MethodGet {
		return nil, fmt.Errorf("%s %s: an evaluation may only read", request.Method, request.URL.Path)
	}
	return r.next.RoundTrip(request)
}
