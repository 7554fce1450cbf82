package bundle

import (
	"fmt"
	"slices"

	operators "github.com/operator-framework/api/pkg/operators/v1alpha1"
	admission "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"

	"shipkeeper.dev/shipkeeper/hack/release/source"
)

// addInstallStrategy copies the Deployment, its roles and its webhooks into the ClusterServiceVersion, from which OLM creates them.
func addInstallStrategy(csv *operators.ClusterServiceVersion, objects source.Objects) error {
	deployment, err := source.One[appsv1.Deployment](objects, "Deployment")
	if err != nil {
		return err
	}
	pod := &deployment.Spec.Template.Spec
	clusterWide, err := permissions(objects, "ClusterRoleBinding", pod.ServiceAccountName)
	if err != nil {
		return err
	}
	namespaced, err := permissions(objects, "RoleBinding", pod.ServiceAccountName)
	if err != nil {
		return err
	}
	csv.Spec.InstallStrategy = operators.NamedInstallStrategy{
		StrategyName: operators.InstallStrategyNameDeployment,
		StrategySpec: operators.StrategyDetailsDeployment{
			DeploymentSpecs:    []operators.StrategyDeploymentSpec{{Name: deployment.Name, Label: deployment.Labels, Spec: deployment.Spec}},
			ClusterPermissions: clusterWide,
			Permissions:        namespaced,
		},
	}
	csv.Spec.WebhookDefinitions, err = webhooks(objects, deployment)
	return err
}

// permissions returns the rules that the bindings of one kind grant to the ServiceAccount.
func permissions(objects source.Objects, bindingKind, account string) ([]operators.StrategyDeploymentPermissions, error) {
	bindings, err := source.All[rbacv1.RoleBinding](objects, bindingKind)
	if err != nil {
		return nil, err
	}
	granted := operators.StrategyDeploymentPermissions{ServiceAccountName: account}
	for _, binding := range bindings {
		if !slices.ContainsFunc(binding.Subjects, func(subject rbacv1.Subject) bool { return subject.Name == account }) {
			continue
		}
		role, err := source.One[rbacv1.Role](objects.Named(binding.RoleRef.Name), binding.RoleRef.Kind)
		if err != nil {
			return nil, fmt.Errorf("finding the role of %s %s: %w", bindingKind, binding.Name, err)
		}
		granted.Rules = append(granted.Rules, role.Rules...)
	}
	if len(granted.Rules) == 0 {
		return nil, nil
	}
	return []operators.StrategyDeploymentPermissions{granted}, nil
}

func webhooks(objects source.Objects, deployment *appsv1.Deployment) ([]operators.WebhookDescription, error) {
	configurations, err := source.All[admission.MutatingWebhookConfiguration](objects, "MutatingWebhookConfiguration")
	if err != nil {
		return nil, err
	}
	var all []admission.MutatingWebhook
	for _, configuration := range configurations {
		all = append(all, configuration.Webhooks...)
	}
	var descriptions []operators.WebhookDescription
	for _, webhook := range all {
		service, err := source.One[corev1.Service](objects.Named(webhook.ClientConfig.Service.Name), "Service")
		if err != nil {
			return nil, fmt.Errorf("finding the Service of webhook %s: %w", webhook.Name, err)
		}
		port := service.Spec.Ports[0]
		descriptions = append(descriptions, operators.WebhookDescription{
			Type:                    operators.MutatingAdmissionWebhook,
			GenerateName:            webhook.Name,
			DeploymentName:          deployment.Name,
			ContainerPort:           port.Port,
			TargetPort:              &port.TargetPort,
			WebhookPath:             webhook.ClientConfig.Service.Path,
			Rules:                   webhook.Rules,
			FailurePolicy:           webhook.FailurePolicy,
			MatchPolicy:             webhook.MatchPolicy,
			ObjectSelector:          webhook.ObjectSelector,
			SideEffects:             webhook.SideEffects,
			TimeoutSeconds:          webhook.TimeoutSeconds,
			AdmissionReviewVersions: webhook.AdmissionReviewVersions,
			ReinvocationPolicy:      webhook.ReinvocationPolicy,
		})
	}
	return descriptions, nil
}
