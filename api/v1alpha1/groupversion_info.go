// Package v1alpha1 holds the types of the shipkeeper.dev API group and their validation rules. It makes no request, and imports no
// other package of the project.
//
// +kubebuilder:object:generate=true
// +groupName=shipkeeper.dev
package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// GroupVersion names this API.
var GroupVersion = schema.GroupVersion{Group: "shipkeeper.dev", Version: "v1alpha1"}

// The kinds of this API.
const (
	KindTaintPolicy           = "TaintPolicy"
	KindResourceDefaultPolicy = "ResourceDefaultPolicy"
	KindImageWatch            = "ImageWatch"
	KindCrashLoopPolicy       = "CrashLoopPolicy"
	KindWorkloadRecord        = "WorkloadRecord"
)

// AddToScheme registers the kinds of this API.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion,
		&TaintPolicy{}, &TaintPolicyList{},
		&ResourceDefaultPolicy{}, &ResourceDefaultPolicyList{},
		&ImageWatch{}, &ImageWatchList{},
		&CrashLoopPolicy{}, &CrashLoopPolicyList{},
		&WorkloadRecord{}, &WorkloadRecordList{},
	)
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return nil
}
