package diagnosis

import (
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"shipkeeper.dev/shipkeeper/internal/deadline"
	"shipkeeper.dev/shipkeeper/internal/kube"
)

// A shared outage is at least outageWorkloads of a policy's workloads, and outagePercent of them, that began to fail within
// outageWindow, on more than one node.
const (
	outageWorkloads = 5
	outagePercent   = 30
	outageWindow    = 10 * time.Minute
)

// How soon a plan that waits because of an Outage looks again. That makes no request.
const (
	// OutagePoll applies while the outage lasts.
	OutagePoll = 5 * time.Second
	// OutageUnknownPoll applies while Outage.Unknown is true.
	OutageUnknownPoll = 250 * time.Millisecond
)

// longestRecovery is the longest that a restarted container must stay ready before its workload no longer counts as failing.
const longestRecovery = 2 * time.Minute

// Failure says that a workload's containers are crashing.
type Failure struct {
	Since metav1.Time
	// Nodes names up to two of the nodes on which they do, which is enough to tell one node from several.
	Nodes []string
}

// AddNode notes another node on which the workload fails.
func (f *Failure) AddNode(node string) {
	if len(f.Nodes) < 2 && !slices.Contains(f.Nodes, node) {
		f.Nodes = append(f.Nodes, node)
	}
}

// RecoveredAt is when a container that has restarted will count as running again, unless it changes. It returns false if
// the container is not ready.
func RecoveredAt(status corev1.ContainerStatus) (at time.Time, ready bool) {
	return StartTime(status.State).Add(min(ProofTime(LastRun(status)), longestRecovery)), status.Ready
}

// Outage is what one workload's plan knows about a shared outage among the workloads of its policy.
type Outage struct {
	// Unknown is true until all of the policy's workloads have been looked at once.
	Unknown bool
	// Since is when the outage began. It is zero if there is none.
	Since time.Time
	// Member is true if the workload is one of those that fail together.
	Member bool
	// Uncounted is true if the workload's last outcome had no Failure, so that it may be a member without knowing.
	Uncounted bool
	// LeftAt is when a workload that still fails stopped being a member, because too few others still fail.
	LeftAt time.Time
}

// Active tells whether there is an outage.
func (o Outage) Active() bool { return !o.Since.IsZero() }

// FindOutage returns the workloads that fail together, and when the first of them began to. total is how many workloads the policy has.
func FindOutage(failing map[kube.Ref]Failure, total int) (members sets.Set[kube.Ref], since time.Time) {
	needed := max(outageWorkloads, (total*outagePercent+99)/100)
	if len(failing) < needed {
		return nil, time.Time{}
	}
	refs := slices.SortedFunc(maps.Keys(failing), func(a, b kube.Ref) int { return failing[a].Since.Compare(failing[b].Since.Time) })
	members = sets.New[kube.Ref]()
	// nodes counts the failures in refs[first:end] by node. Those before marked have been added to members, or never will be.
	nodes, end, marked := map[string]int{}, 0, 0
	for first, ref := range refs {
		began := failing[ref].Since.Time
		for ; end < len(refs) && failing[refs[end]].Since.Sub(began) <= outageWindow; end++ {
			for _, node := range failing[refs[end]].Nodes {
				nodes[node]++
			}
		}
		if end-first >= needed && len(nodes) > 1 {
			members.Insert(refs[max(first, marked):end]...)
			since, marked = deadline.Earliest(since, began), end
		}
		for _, node := range failing[ref].Nodes {
			if nodes[node]--; nodes[node] == 0 {
				delete(nodes, node)
			}
		}
	}
	return members, since
}
