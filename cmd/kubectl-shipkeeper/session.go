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
	"shipkeeper.dev/shipkeeper/controllers"
	"shipkeeper.dev/shipkeeper/internal/kubeclient"
)

const pollInterval = 250 * time.Millisecond

// fieldManager owns what the plugin writes. The default would be the program's name, and Flux removes the fields
// of every manager whose name begins with kubectl.
const fieldManager = "shipkeeper-cli"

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

	config    *rest.Config
	client    client.Client
	namespace string
	// unseen lists what the user may not read.
	unseen []string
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
	s.config.QPS = -1
	if s.namespace, _, err = loader.Namespace(); err != nil {
		return err
	}
	// The caches would wait for a server that is away, so ask once and say what is wrong.
	server, err := discovery.NewDiscoveryClientForConfig(s.config)
	if err == nil {
		err = server.RESTClient().Get().AbsPath("/api").Do(ctx).Error()
	}
	if err != nil {
		return fmt.Errorf("reaching the cluster: %w", err)
	}
	live, err := client.New(s.config, client.Options{Scheme: kubeclient.NewScheme()})
	if err != nil {
		return err
	}
	s.client = client.WithFieldOwner(live, fieldManager)
	return nil
}

// overlook notes a refusal, so that a command can go on with what the user may see. It returns any other error.
func (s *session) overlook(err error, what string) error {
	if !apierrors.IsForbidden(err) {
		return err
	}
	if !slices.Contains(s.unseen, what) {
		s.unseen = append(s.unseen, what)
		s.note("You may not read %s, so this may be incomplete.", what)
	}
	return nil
}

// policies is listPolicies, with a note in place of a refusal.
func (s *session) policies(ctx context.Context, kind, namespace string) ([]v1alpha1.Policy, error) {
	found, err := s.listPolicies(ctx, kind, namespace)
	if meta.IsNoMatchError(err) {
		return nil, errNotInstalled
	}
	return found, s.overlook(err, kind+" objects in "+inWords(namespace))
}

// listPolicies lists one kind in a namespace, or in all for "".
func (s *session) listPolicies(ctx context.Context, kind, namespace string) ([]v1alpha1.Policy, error) {
	list, err := s.client.Scheme().New(v1alpha1.GroupVersion.WithKind(kind + "List"))
	if err != nil {
		return nil, err
	}
	if err := s.client.List(ctx, list.(client.ObjectList), client.InNamespace(namespace)); err != nil {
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
	object, err := s.client.Scheme().New(v1alpha1.GroupVersion.WithKind(kind))
	if err != nil {
		return nil, err
	}
	p := object.(v1alpha1.Policy)
	return p, s.client.Get(ctx, key, p)
}

func inWords(namespace string) string {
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
