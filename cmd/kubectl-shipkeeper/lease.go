package main

import (
	"context"
	"fmt"
	"strings"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// renewalTimeout is how long to watch a lease that looks expired. A leader renews it every two seconds, and a standby takes a
// released one as fast.
const renewalTimeout = 5 * time.Second

// leaseOutage returns a message if no operator holds a lease, which is given as namespace/name. This machine's clock may be wrong,
// so a lease counts as expired only once it has been watched for a renewal.
func (s *session) leaseOutage(ctx context.Context, lease string) (string, error) {
	namespace, name, _ := strings.Cut(lease, "/")
	var firstSeen *time.Time
	for deadline := time.Now().Add(renewalTimeout); time.Now().Before(deadline); time.Sleep(pollInterval) {
		var stored coordinationv1.Lease
		err := s.reader.Get(ctx, client.ObjectKey{Namespace: namespace, Name: name}, &stored)
		if apierrors.IsNotFound(err) {
			break
		}
		if err != nil {
			return "", fmt.Errorf("reading the operator's lease: %w", err)
		}
		spec := stored.Spec
		if spec.RenewTime == nil {
			continue
		}
		renewed := time.Since(spec.RenewTime.Time).Abs() < time.Duration(ptr.Deref(spec.LeaseDurationSeconds, 0))*time.Second ||
			firstSeen != nil && !firstSeen.Equal(spec.RenewTime.Time)
		if renewed && ptr.Deref(spec.HolderIdentity, "") != "" {
			return "", nil
		}
		firstSeen = &spec.RenewTime.Time
	}
	return "No operator holds the lease " + lease + ", so no policy acts and this status may be out of date", nil
}
