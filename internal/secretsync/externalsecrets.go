package secretsync

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// To find the ExternalSecrets that write a pod's Secrets, and to annotate them so that they sync.
// +kubebuilder:rbac:groups=external-secrets.io,resources=externalsecrets,verbs=list;patch

var externalSecret = kind{
	group: "external-secrets.io", name: "ExternalSecret", versions: []string{"v1", "v1beta1"}, read: readExternalSecret,
}

// randomCall matches a template action that calls one of Sprig's functions that generate a password or key.
var randomCall = regexp.MustCompile(`\{\{(?:[^}]*[^.$\w}])?(?:rand(?:Alpha|AlphaNum|Ascii|Numeric|Bytes|Int)|uuidv4|gen(?:PrivateKey|CA|SelfSignedCert|SignedCert)(?:WithKey)?)\b`)

func readExternalSecret(object *unstructured.Unstructured) []source {
	root := fields(object.Object)
	spec := root.object("spec")
	creation := cmp.Or(spec.text("target", "creationPolicy"), "Owner")
	if creation == "None" || spec.object("target", "manifest") != nil {
		return nil
	}
	src := source{
		object:  object,
		secret:  cmp.Or(spec.text("target", "name"), object.GetName()),
		trigger: "force-sync",
		// syncedResourceVersion changes with the annotations. refreshTime has only whole seconds, so it can miss a sync.
		syncMarker: root.text("status", "syncedResourceVersion"),
		noRefresh:  whyNeverSyncedAgain(spec),
	}
	if generates(spec) {
		src.noRenew = "generates a new value at each sync"
	}
	if owner := metav1.GetControllerOf(object); owner != nil && owner.Kind == "ClusterExternalSecret" {
		src.noRenew = "belongs to a ClusterExternalSecret, which undoes any annotation on it"
	}
	if creation != "Owner" {
		src.noRecreate = "has creationPolicy " + creation + ", not Owner"
	}
	if ready := root.condition("Ready"); ready.text("status") != "True" {
		src.unhealthy = "is not Ready"
		// Every failed sync has the same reason, so only the message identifies this one.
		src.blockedByImmutable = strings.Contains(ready.text("message"), "target is immutable")
	}
	return []source{src}
}

func whyNeverSyncedAgain(spec fields) string {
	policy := spec.text("refreshPolicy")
	interval, err := time.ParseDuration(spec.text("refreshInterval"))
	switch {
	case field[bool](spec, "target", "immutable"):
		return "writes an immutable Secret"
	case policy == "CreatedOnce":
		return "has refreshPolicy CreatedOnce"
	case policy != "OnChange" && err == nil && interval <= 0:
		return "has refreshInterval 0"
	}
	return ""
}

func generates(spec fields) bool {
	for _, entry := range slices.Concat(spec.objects("data"), spec.objects("dataFrom")) {
		if entry.object("sourceRef", "generatorRef") != nil {
			return true
		}
	}
	templates := spec.object("target", "template", "data")
	for key := range templates {
		if randomCall.MatchString(templates.text(key)) {
			return true
		}
	}
	return slices.ContainsFunc(spec.objects("target", "template", "templateFrom"), func(from fields) bool {
		return randomCall.MatchString(from.text("literal"))
	})
}
