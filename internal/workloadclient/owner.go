package workloadclient

import (
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shipkeeper.dev/shipkeeper/internal/kube"
	"shipkeeper.dev/shipkeeper/internal/kubeclient"
	"shipkeeper.dev/shipkeeper/internal/workload"
)

// parentOf returns the next step from an object towards its workload, or nil if the object is the workload.
func parentOf(object client.Object) *metav1.OwnerReference {
	owner := metav1.GetControllerOfNoCopy(object)
	if owner == nil {
		return nil
	}
	var isWorkloadOwner bool
	switch kind := workload.OwnerKind(owner); object.(type) {
	case *corev1.Pod:
		// A static pod's controller is its node. Neither that nor another pod is a workload.
		isWorkloadOwner = kind != workload.Pod && kind != schema.GroupKind{Kind: "Node"}
	case *appsv1.ReplicaSet:
		isWorkloadOwner = kind == workload.Deployment || kind == workload.Rollout
	case *batchv1.Job:
		isWorkloadOwner = kind == workload.CronJob
	}
	if !isWorkloadOwner {
		return nil
	}
	return owner
}

// ownerMetadata builds an object from an owner reference, for a custom kind that the operator cannot read.
func ownerMetadata(namespace string, owner *metav1.OwnerReference) client.Object {
	return &metav1.PartialObjectMetadata{
		TypeMeta:   metav1.TypeMeta{APIVersion: owner.APIVersion, Kind: owner.Kind},
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: owner.Name, UID: owner.UID},
	}
}

const parentIndex = "parent"

func parentKey(ref kube.Ref) string {
	return ref.Namespace + "/" + ref.Name + "/" + ref.Kind + "." + ref.Group
}

func indexByParent[T client.Object](store *kubeclient.Store[T]) {
	store.AddIndex(parentIndex, func(object T) []string {
		if owner := parentOf(object); owner != nil {
			return []string{parentKey(workload.OwnerRef(object.GetNamespace(), owner))}
		}
		return nil
	})
}
