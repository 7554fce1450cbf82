package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/cli-runtime/pkg/genericclioptions"
	"k8s.io/cli-runtime/pkg/genericiooptions"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/cmd/kubectl-shipkeeper/internal/access"
	"shipkeeper.dev/shipkeeper/controllers"
)

const pollInterval = 250 * time.Millisecond

var errNotInstalled = errors.New("this cluster does not have Shipkeeper's CustomResourceDefinitions: install the operator first")

// session is one run of the plugin.
type session struct {
	genericiooptions.IOStreams
	kubectl         *genericclioptions.ConfigFlags
	format          format
	timeout         time.Duration
	adminNamespaces []string
	kindOptions     controllers.Options
	kindFlags       *flag.FlagSet

	// config and reader are read-only. See newWriter.
	config    *rest.Config
	reader    *access.Reader
	namespace string
	// unseen lists what the user turned out not to be allowed to read.
	unseen []string
}

func newSession(streams genericiooptions.IOStreams) *session {
	return &session{IOStreams: streams, kubectl: access.NewFlags()}
}

func (s *session) connect(ctx context.Context) (err error) {
	loader := s.kubectl.ToRawKubeConfigLoader()
	// With no kubeconfig, the loader would fall back on localhost:8080.
	if raw, err := loader.RawConfig(); err == nil && len(raw.Clusters) == 0 && *s.kubectl.APIServer == "" {
		if _, err := rest.InClusterConfig(); err != nil {
			return errors.New("no cluster is configured: set " + clientcmd.RecommendedConfigPathEnvVar + " or --kubeconfig")
		}
	}
	if s.config, err = s.kubectl.ToRESTConfig(); err != nil {
		return err
	}
	if s.namespace, _, err = loader.Namespace(); err != nil {
		return err
	}
	// The caches would keep waiting for an unreachable server, so one request is made first to get a clear error.
	server, err := discovery.NewDiscoveryClientForConfig(s.config)
	if err == nil {
		err = server.RESTClient().Get().AbsPath("/api").Do(ctx).Error()
	}
	if err != nil {
		return fmt.Errorf("reaching the cluster: %w", err)
	}
	s.reader, err = access.NewReader(s.config)
	return err
}

// newWriter returns the means to change the cluster. Only the commands that write call it.
func (s *session) newWriter() (*access.Writer, error) {
	return access.NewWriter(s.kubectl, s.reader)
}

// tolerateForbidden turns a Forbidden error into a note, so that a command can continue with what the user may read. It returns
// any other error unchanged.
func (s *session) tolerateForbidden(err error, what string) error {
	if !apierrors.IsForbidden(err) {
		return err
	}
	if !slices.Contains(s.unseen, what) {
		s.unseen = append(s.unseen, what)
		s.printNote("You may not read %s, so this may be incomplete.", what)
	}
	return nil
}

// readablePolicies is like listPolicies, but prints a note if the user may not list the kind.
func (s *session) readablePolicies(ctx context.Context, kind, namespace string) ([]v1alpha1.Policy, error) {
	found, err := s.listPolicies(ctx, kind, namespace)
	if meta.IsNoMatchError(err) {
		return nil, errNotInstalled
	}
	return found, s.tolerateForbidden(err, kind+" objects in "+describeNamespace(namespace))
}

// listPolicies lists one kind in a namespace, or in all namespaces if namespace is empty.
func (s *session) listPolicies(ctx context.Context, kind, namespace string) ([]v1alpha1.Policy, error) {
	list, err := s.reader.Scheme.New(v1alpha1.GroupVersion.WithKind(kind + "List"))
	if err != nil {
		return nil, err
	}
	if err := s.reader.List(ctx, list.(client.ObjectList), client.InNamespace(namespace)); err != nil {
		return nil, err
	}
	var found []v1alpha1.Policy
	err = meta.EachListItem(list, func(item runtime.Object) error {
		found = append(found, item.(v1alpha1.Policy))
		return nil
	})
	return found, err
}

func (s *session) getPolicy(ctx context.Context, kind string, key client.ObjectKey) (v1alpha1.Policy, error) {
	object, err := s.reader.Scheme.New(v1alpha1.GroupVersion.WithKind(kind))
	if err != nil {
		return nil, err
	}
	p := object.(v1alpha1.Policy)
	return p, s.reader.Get(ctx, key, p)
}

func describeNamespace(namespace string) string {
	if namespace == "" {
		return "all namespaces"
	}
	return "namespace " + namespace
}

// policyID names a policy in a report.
type policyID struct {
	Kind      string `json:"kind"`
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
}

func idOf(p v1alpha1.Policy) policyID {
	return policyID{Kind: p.PolicyKind(), Namespace: p.GetNamespace(), Name: p.GetName()}
}

func (id policyID) String() string {
	return id.Kind + " " + id.Namespace + "/" + id.Name
}
