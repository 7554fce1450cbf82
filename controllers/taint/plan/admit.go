package plan

import (
	"k8s.io/apimachinery/pkg/types"
)

// Admit adds taints and their record to in.Node, which is being created. It removes no taint and adds no NoExecute
// taint. If it needs caps that are missing from in.Caps, it leaves the node unchanged and returns their policies.
func Admit(in Input) (needsCaps []types.UID) {
	e := &evaluation{Input: in, atAdmission: true}
	resolved := resolveNode(e, desiredByAll(e))
	if len(e.missingCaps) == 0 && resolved.changed {
		resolved.applyTo(in.Node)
	}
	return e.missingCaps
}
