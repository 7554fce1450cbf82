package v1alpha1

import (
	"cmp"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// The annotations with which a person steers deliveries.
const (
	// ApprovedAnnotation lists digests, separated by commas, on an ImageWatch or on a workload. Under approval: Required, no other
	// digest is delivered.
	ApprovedAnnotation = "shipkeeper.dev/approved"
	// HoldAnnotation keeps a workload from getting new builds. Its value is HoldCurrent, or a list of digests to return to, separated
	// by commas.
	HoldAnnotation = "shipkeeper.dev/hold"
	// HoldCurrent is the value of HoldAnnotation that keeps a workload on the builds that it runs.
	HoldCurrent = "true"
)

// TrustedRootKey is the key of a ConfigMap that holds a Sigstore trusted root.
const TrustedRootKey = "trusted_root.json"

// The states of a workload for which a build waits until a person or a signature lets it through.
const (
	StateUnverified       State = "Unverified"
	StateAwaitingApproval State = "AwaitingApproval"
	StateHeld             State = "Held"
)

// ConditionReadinessProbed is false while a workload has neither a readiness probe nor minReadySeconds.
const ConditionReadinessProbed = "ReadinessProbed"

// The reasons of conditions and Events that concern releases.
const (
	ReasonNoReadinessProbe    = "NoReadinessProbe"
	ReasonUpstreamUnavailable = "UpstreamUnavailable"
	ReasonUpstreamCycle       = "UpstreamCycle"
	ReasonAwaitingApproval    = "AwaitingApproval"
	ReasonUnverified          = "Unverified"
	ReasonProven              = "Proven"
)

// CauseHeld is the cause of a delivery that HoldAnnotation asked for.
const CauseHeld Cause = "Held"

// Approval says whether a build needs a person's approval.
// +kubebuilder:validation:Enum=Automatic;Required
type Approval string

// The values of Approval.
const (
	ApprovalAutomatic Approval = "Automatic"
	ApprovalRequired  Approval = "Required"
)

// Upstream names an ImageWatch whose workloads must be healthy on a build first.
type Upstream struct {
	// Namespace is that of the ImageWatch, which must list this policy's namespace in shareWith. If omitted, it is this policy's own.
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`
	// +optional
	Namespace string `json:"namespace,omitempty"`

	// Name is the name of the ImageWatch.
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$`
	Name string `json:"name"`

	// HealthyFor is how long each of its workloads that use the repository must have been healthy on the build, without a break.
	HealthyFor Duration `json:"healthyFor"`
}

// Key names the upstream of a policy in the given namespace.
func (u Upstream) Key(namespace string) types.NamespacedName {
	return types.NamespacedName{Namespace: cmp.Or(u.Namespace, namespace), Name: u.Name}
}

// Verification says whose cosign signature a build needs. One key or identity that verifies is enough.
// +kubebuilder:validation:XValidation:rule="has(self.keys) || has(self.identities)",message="list keys or identities, or leave verify out"
// +kubebuilder:validation:XValidation:rule="!has(self.identities) || has(self.trustedRoot)",message="identities need a trustedRoot"
type Verification struct {
	// Keys lists public keys in PEM, as in the file cosign.pub.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=8
	// +kubebuilder:validation:items:MaxLength=4096
	// +listType=atomic
	// +optional
	Keys []string `json:"keys,omitempty"`

	// Identities lists who may sign with a certificate from Sigstore, in place of a key.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=8
	// +listType=atomic
	// +optional
	Identities []Identity `json:"identities,omitempty"`

	// TrustedRoot says which authorities and logs vouch for the identities.
	// +optional
	TrustedRoot *TrustedRoot `json:"trustedRoot,omitempty"`
}

// Identity matches the certificate of a keyless signature.
type Identity struct {
	// Issuer is the exact URL of the OIDC issuer, such as https://token.actions.githubusercontent.com.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=512
	Issuer string `json:"issuer"`

	// Subject is a pattern for the signer's e-mail address or workflow URL, in which * matches any sequence of characters.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=512
	Subject string `json:"subject"`
}

// TrustedRoot says where a Sigstore trusted root is.
type TrustedRoot struct {
	// ConfigMapName names a ConfigMap in the policy's namespace, with the key trusted_root.json.
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$`
	ConfigMapName string `json:"configMapName"`
}

// Candidate is a build that an image's rule has named, and that may be delivered once it has passed the policy's gates.
type Candidate struct {
	// Build is the image with its digest.
	Build string `json:"build"`

	// Since is when the build was first seen.
	Since metav1.Time `json:"since"`

	// Rejected is true if the build failed in this workload, or someone undid it.
	// +optional
	Rejected bool `json:"rejected,omitempty"`
}

// WaitingBuild is the candidate that is closest to being delivered.
type WaitingBuild struct {
	// Build is the image with its digest.
	Build string `json:"build"`

	// State says which gate it waits at.
	State State `json:"state"`

	// Announced is true once an Event has said so.
	// +optional
	Announced bool `json:"announced,omitempty"`
}

// HeldBuild is a build with the reason why it is not rolled out.
type HeldBuild struct {
	// Build is the image with its digest.
	Build string `json:"build"`

	// Hold is the reason.
	Hold ImageHold `json:"hold"`
}

// BuildHealth says how long a workload has been healthy on one build.
type BuildHealth struct {
	// Build is the image with its digest.
	Build string `json:"build"`

	// Since is when the present healthy period began. It is unset if the workload is not healthy on the build now.
	// +optional
	Since *metav1.Time `json:"since,omitempty"`

	// LongestSeconds is the length of the longest healthy period that has ended.
	// +optional
	LongestSeconds int32 `json:"longestSeconds,omitempty"`

	// Ended is when the last healthy period ended.
	// +optional
	Ended *metav1.Time `json:"ended,omitempty"`

	// RanPods is false for a CronJob until one of its Jobs has succeeded on the build.
	// +optional
	RanPods bool `json:"ranPods,omitempty"`

	// Withdrawn is true if the workload was taken back from the build. It then proves nothing.
	// +optional
	Withdrawn bool `json:"withdrawn,omitempty"`

	// Announced is true once the Event Proven has been recorded.
	// +optional
	Announced bool `json:"announced,omitempty"`
}
