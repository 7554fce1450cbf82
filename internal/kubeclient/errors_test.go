package kubeclient

import (
	"errors"
	"fmt"
	"net/http"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

var _ = Describe("A Forbidden", func() {
	denial := errors.New(`User "system:serviceaccount:a:b" cannot patch resource "nodes" in API group "" at the cluster scope`)

	DescribeTable("is a missing permission", func(err error, want bool) {
		Expect(IsMissingPermission(fmt.Errorf("writing: %w", err))).To(Equal(want))
	},
		Entry("on one object", apierrors.NewForbidden(corev1.Resource("nodes"), "a", denial), true),
		Entry("on a collection", apierrors.NewForbidden(corev1.Resource("nodes"), "", denial), true),
		Entry("not when a webhook gives it, whatever its words", &apierrors.StatusError{ErrStatus: metav1.Status{
			Code: http.StatusForbidden, Reason: metav1.StatusReasonForbidden,
			Message: `admission webhook "guard.example.com" denied the request: nodes is forbidden: ` + denial.Error(),
		}}, false),
	)
})
