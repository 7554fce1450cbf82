package publish

import (
	"fmt"

	"shipkeeper.dev/shipkeeper/hack/release/source"
)

// Subscription returns the objects that make OLM install the operator from a catalog image, or upgrade to it.
// The CatalogSource is in the Subscription's namespace, because OpenShift and upstream OLM use different global catalog namespaces.
func Subscription(catalogImage, channel string) []byte {
	return fmt.Appendf(nil, `apiVersion: v1
kind: Namespace
metadata:
  name: %[1]s
---
apiVersion: operators.coreos.com/v1alpha1
kind: CatalogSource
metadata:
  name: %[2]s
  namespace: %[1]s
spec:
  displayName: Shipkeeper
  sourceType: grpc
  image: %[3]q
  grpcPodConfig:
    securityContextConfig: restricted
---
apiVersion: operators.coreos.com/v1
kind: OperatorGroup
metadata:
  name: %[2]s
  namespace: %[1]s
---
apiVersion: operators.coreos.com/v1alpha1
kind: Subscription
metadata:
  name: %[2]s
  namespace: %[1]s
spec:
  name: %[2]s
  channel: %[4]q
  source: %[2]s
  sourceNamespace: %[1]s
`, source.Namespace, source.Package, catalogImage, channel)
}
