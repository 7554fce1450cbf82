package v1alpha1

// NamespaceReport is the part of an admin policy's status that concerns one namespace. It is stored in that namespace, whose users
// may not read the policy itself.
type NamespaceReport struct {
	// Kind is the policy's kind.
	// +kubebuilder:validation:MaxLength=64
	Kind string `json:"kind"`

	// Namespace is the policy's namespace.
	// +kubebuilder:validation:MaxLength=63
	Namespace string `json:"namespace"`

	// Name is the policy's name.
	// +kubebuilder:validation:MaxLength=253
	Name string `json:"name"`

	// Mode is the policy's mode.
	// +optional
	Mode Mode `json:"mode,omitempty"`

	// Suspend is true if the policy is suspended.
	// +optional
	Suspend bool `json:"suspend,omitempty"`

	// Mandatory is true if the policy is mandatory.
	// +optional
	Mandatory bool `json:"mandatory,omitempty"`

	// Status is the status that the policy would have if it selected only this namespace.
	Status PolicyStatus `json:"status"`
}
