package kubeclient

import (
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// ReplacePatch sets the field at a JSON pointer to an encoded value, whatever it held before.
// It fails with a Conflict if the object has been written since it was read.
func ReplacePatch(read metav1.Object, path string, value []byte) client.Patch {
	return client.RawPatch(types.JSONPatchType, fmt.Appendf(nil,
		`[{"op":"replace","path":"/metadata/resourceVersion","value":%q},{"op":"add","path":%q,"value":%s}]`, read.GetResourceVersion(), path, value))
}
