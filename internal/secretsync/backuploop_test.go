package secretsync

import (
	"context"
	"errors"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// unreachable fails every read.
type unreachable struct{ client.Client }

func (unreachable) Get(context.Context, client.ObjectKey, client.Object, ...client.GetOption) error {
	return errors.New("no answer")
}

var _ = It("A backup that keeps failing is tried less and less often, and never given up", func(ctx SpecContext) {
	s, retries := New(unreachable{}, clock.RealClock{}, nil), map[client.ObjectKey]retry{}
	s.trackBackup(client.ObjectKey{Namespace: "shop", Name: "db"})
	var tried []int
	for round := range 100 {
		if s.reconcileBackups(ctx, retries) != nil {
			tried = append(tried, round)
		}
	}
	Expect(tried).To(Equal([]int{0, 1, 3, 7, 15, 31, 63, 95}))
})
