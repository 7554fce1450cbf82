package diagnosis_test

import (
	"strconv"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shipkeeper.dev/shipkeeper/internal/diagnosis"
	"shipkeeper.dev/shipkeeper/internal/kube"
)

// The workloads began to fail so many minutes ago, and take turns on the nodes.
var _ = DescribeTable("FindOutage", func(minutesAgo []int, nodes, total, members int) {
	failing := map[kube.Ref]diagnosis.Failure{}
	for i, minutes := range minutesAgo {
		failing[kube.Ref{Name: strconv.Itoa(i)}] = diagnosis.Failure{
			Since: metav1.NewTime(ago(time.Duration(minutes) * time.Minute)), Nodes: []string{strconv.Itoa(i % nodes)},
		}
	}
	found, since := diagnosis.FindOutage(failing, total)
	Expect(found).To(HaveLen(members))
	Expect(since.IsZero()).To(Equal(members == 0))
},
	Entry("finds five of sixteen on two nodes", []int{10, 3, 2, 1, 0}, 2, 16, 5),
	Entry("finds one that began hours ago", []int{300, 300, 299, 299, 298}, 2, 5, 5),
	Entry("leaves out a workload that failed long before, or after", []int{900, 64, 63, 62, 61, 60, 0}, 3, 7, 5),
	Entry("follows one that spreads", []int{16, 14, 12, 10, 8, 6, 4, 2, 0}, 3, 9, 9),
	Entry("needs five", []int{3, 2, 1, 0}, 2, 4, 0),
	Entry("needs 30%", []int{4, 3, 2, 1, 0}, 2, 17, 0),
	Entry("needs ten minutes", []int{11, 3, 2, 1, 0}, 2, 5, 0),
	Entry("needs two nodes", []int{4, 3, 2, 1, 0}, 1, 5, 0),
)
