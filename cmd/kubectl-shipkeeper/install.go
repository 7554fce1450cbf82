package main

import (
	"context"
	"flag"
	"fmt"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shipkeeper.dev/shipkeeper/controllers"
	"shipkeeper.dev/shipkeeper/internal/operator"
	"shipkeeper.dev/shipkeeper/internal/policy"
)

// defaultNamespace is where config/default installs the operator.
const defaultNamespace = "shipkeeper-system"

// install is one Deployment of the operator.
type install struct {
	operator.Options
	namespace, name string
	running         bool
	// down is true if the Deployment's controller reports no ready pod.
	down bool
}

func (s *session) listInstalls(ctx context.Context) ([]install, error) {
	var deployments appsv1.DeploymentList
	if err := s.reader.List(ctx, &deployments, client.MatchingLabels{policy.OwnLabel: policy.OwnLabelValue}); err != nil {
		return nil, err
	}
	var found []install
	for _, d := range deployments.Items {
		found = append(found, install{
			Options: optionsOf(&d), namespace: d.Namespace, name: d.Namespace + "/" + d.Name, running: ptr.Deref(d.Spec.Replicas, 1) > 0,
			down: d.Status.ObservedGeneration > 0 && d.Status.ReadyReplicas == 0,
		})
	}
	return found, nil
}

// optionsOf parses a Deployment's arguments and environment variables as the operator does. Callers use only the namespaces from
// the result, because anyone can give a Deployment the operator's label.
func optionsOf(d *appsv1.Deployment) operator.Options {
	container := d.Spec.Template.Spec.Containers[0]
	getenv := func(name string) string {
		i := slices.IndexFunc(container.Env, func(v corev1.EnvVar) bool { return v.Name == name })
		switch {
		case name == "POD_NAMESPACE":
			return d.Namespace
		case i < 0:
			return ""
		case container.Env[i].ValueFrom != nil && container.Env[i].ValueFrom.FieldRef != nil:
			// OLM passes its target namespaces in an annotation.
			key := strings.TrimSuffix(strings.TrimPrefix(container.Env[i].ValueFrom.FieldRef.FieldPath, "metadata.annotations['"), "']")
			return d.Spec.Template.Annotations[key]
		}
		return container.Env[i].Value
	}
	var options operator.Options
	flags := flag.NewFlagSet("", flag.ContinueOnError)
	options.Bind(flags)
	new(controllers.Options).Bind(flags)
	// A newer operator may have flags that this plugin does not know.
	if options.Parse(flags, container.Args, getenv) != nil && options.AdminNamespaces == nil {
		options.AdminNamespaces = []string{d.Namespace}
	}
	return options
}

// outage returns a message if the operator is known to be down, and otherwise an empty string. A status names no lease if it
// is from release 0.1.0, or from an operator without leader election. The operator's Deployment is then all that there is to go by.
func (s *session) outage(ctx context.Context, lease string) (string, error) {
	if lease != "" {
		return s.leaseOutage(ctx, lease)
	}
	installs, err := s.listInstalls(ctx)
	switch {
	case apierrors.IsForbidden(err):
		// A tenant may not list the operator's Deployment, and has to rely on the policies' status.
		return "", nil
	case err != nil:
		return "", fmt.Errorf("looking for the operator: %w", err)
	case len(installs) == 0:
		s.printNote("No operator is visible, so this status may be out of date.")
		return "", nil
	case slices.ContainsFunc(installs, func(i install) bool { return !i.down }):
		return "", nil
	}
	return "The operator's Deployment " + installs[0].name + " has no ready pod, so this status may be out of date", nil
}

// findAdminNamespaces reads the admin namespaces from the operator's Deployments, unless --admin-namespaces was given.
func (s *session) findAdminNamespaces(ctx context.Context) error {
	if s.adminNamespaces != nil {
		return nil
	}
	installs, err := s.listInstalls(ctx)
	if err != nil && !apierrors.IsForbidden(err) {
		return err
	}
	if len(installs) == 0 {
		s.adminNamespaces = []string{defaultNamespace}
	}
	// That a tenant may not list the operator's Deployment says nothing about the operator.
	if len(installs) == 0 && err == nil {
		s.printNote("No operator is visible, so %s counts as the admin namespace. To change that, use --admin-namespaces.", defaultNamespace)
	}
	for _, i := range installs {
		s.adminNamespaces = append(s.adminNamespaces, i.AdminNamespaces...)
	}
	slices.Sort(s.adminNamespaces)
	s.adminNamespaces = slices.Compact(s.adminNamespaces)
	return nil
}

// operatorNamespaces returns where a freeze of the cluster goes: --admin-namespaces, or else the namespace of each install.
func (s *session) operatorNamespaces(ctx context.Context) ([]string, error) {
	if len(s.adminNamespaces) > 0 {
		return s.adminNamespaces, nil
	}
	installs, err := s.listInstalls(ctx)
	if err != nil && !apierrors.IsForbidden(err) {
		return nil, err
	}
	var namespaces []string
	for _, i := range installs {
		namespaces = append(namespaces, i.namespace)
	}
	if len(namespaces) == 0 {
		return []string{defaultNamespace}, nil
	}
	slices.Sort(namespaces)
	return slices.Compact(namespaces), nil
}
