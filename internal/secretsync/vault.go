package secretsync

import "k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

// To find the VaultStaticSecrets that write a pod's Secrets, and to annotate them so that they sync.
// +kubebuilder:rbac:groups=secrets.hashicorp.com,resources=vaultstaticsecrets,verbs=list;patch
// To recognize Secrets that hold issued credentials, which are left alone.
// +kubebuilder:rbac:groups=secrets.hashicorp.com,resources=vaultdynamicsecrets;vaultpkisecrets,verbs=list

var (
	vaultStaticSecret  = vaultKind("VaultStaticSecret", readVaultStaticSecret)
	vaultDynamicSecret = vaultKind("VaultDynamicSecret", readVaultIssuer)
	vaultPKISecret     = vaultKind("VaultPKISecret", readVaultIssuer)
)

func vaultKind(name string, read func(*unstructured.Unstructured) []source) kind {
	return kind{group: "secrets.hashicorp.com", name: name, versions: []string{"v1beta1"}, read: read}
}

func readVaultStaticSecret(object *unstructured.Unstructured) []source {
	root := fields(object.Object)
	healthy := root.condition("Healthy")
	src := source{
		object:  object,
		secret:  root.text("spec", "destination", "name"),
		trigger: "vso.hashicorp.com/resync",
		// Vault Secrets Operator updates the Healthy condition's time at each sync. Before 1.0.1 only a change of data is visible.
		syncMarker: root.text("status", "secretMAC") + " " + healthy.text("lastTransitionTime"),
	}
	if !field[bool](root, "spec", "destination", "create") {
		src.noRecreate = "does not have destination.create set"
	}
	// The restart would change the pod template, which resets the count of attempts, so remediation would never end.
	if len(root.objects("spec", "rolloutRestartTargets")) > 0 {
		src.noRecreate = "has rolloutRestartTargets, so writing it again would restart them"
	}
	switch {
	case healthy != nil && healthy.text("status") != "True":
		src.unhealthy = "is not Healthy"
	case field[int64](root, "status", "lastGeneration") != object.GetGeneration():
		src.unhealthy = "has not synced its current spec"
	}
	return []source{src}
}

func readVaultIssuer(object *unstructured.Unstructured) []source {
	return []source{{
		object:  object,
		secret:  fields(object.Object).text("spec", "destination", "name"),
		noRenew: "may have Vault issue new credentials at each sync",
	}}
}
