package main

import (
	"context"
	"flag"
	"slices"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/cmd/kubectl-shipkeeper/internal/manifest"
	"shipkeeper.dev/shipkeeper/controllers"
	"shipkeeper.dev/shipkeeper/internal/engine"
	"shipkeeper.dev/shipkeeper/internal/kubeclient"
	"shipkeeper.dev/shipkeeper/internal/policy"
)

// evaluation runs the operator's own decision code, read-only and with the user's permissions.
type evaluation struct {
	*engine.Env
	kinds map[string]engine.Evaluator
	// namespacesErr is set if the user may not list namespaces, so that no namespaceSelector can be evaluated.
	namespacesErr error
}

// bindRegistryFlags adds the operator's flags that configure how registries are reached.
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

// newEvaluation sets up the kinds for the given namespaces, or for all if none is given. It includes each admin namespace whose
// policies the user may read.
func (s *session) newEvaluation(ctx context.Context, namespaces []string, proposed []v1alpha1.Policy) (*evaluation, error) {
	if err := s.findAdminNamespaces(ctx); err != nil {
		return nil, err
	}
	scope := &policy.Scope{ReadOnly: true, Proposed: proposed}
	for _, namespace := range s.adminNamespaces {
		_, err := s.listPolicies(ctx, manifest.PolicyKinds[0], namespace)
		if err == nil || meta.IsNoMatchError(err) || slices.Contains(namespaces, namespace) || len(namespaces) == 0 {
			scope.AdminNamespaces = append(scope.AdminNamespaces, namespace)
		} else if apierrors.IsForbidden(err) && proposed == nil {
			// What these policies do to a stored workload is in their reports to its namespace.
			continue
		} else if err := s.tolerateForbidden(err, "the policies in admin namespace "+namespace); err != nil {
			return nil, err
		}
	}
	var namespacesErr error
	if len(scope.AdminNamespaces) > 0 {
		namespacesErr = s.reader.List(ctx, &corev1.NamespaceList{}, client.Limit(1))
		if err := s.tolerateForbidden(namespacesErr, "namespaces, which a namespaceSelector needs"); err != nil {
			return nil, err
		}
	}

	cluster, err := kubeclient.NewCluster(ctx, s.config, namespaces)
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
