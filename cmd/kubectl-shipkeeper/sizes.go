package main

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/duration"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/controllers/resources"
	resourcesplan "shipkeeper.dev/shipkeeper/controllers/resources/plan"
	"shipkeeper.dev/shipkeeper/internal/kubeclient"
	"shipkeeper.dev/shipkeeper/internal/record"
	"shipkeeper.dev/shipkeeper/internal/usage"
	"shipkeeper.dev/shipkeeper/internal/workloadclient"
)

// sizeReport is one container of one workload.
type sizeReport struct {
	Workload targetID `json:"workload"`
	resourcesplan.Size
}

type sizesReport struct {
	Containers []sizeReport `json:"containers"`
	// MetricsError says why the present use is not known.
	MetricsError string   `json:"metricsError,omitempty"`
	Unseen       []string `json:"unseen,omitempty"`
}

func (s *session) sizesCommand() *cobra.Command {
	var all bool
	command := &cobra.Command{
		Use:     "sizes",
		Short:   "Set each container's use beside its requests, the largest waste first",
		Example: "  kubectl shipkeeper sizes -n shop\n  kubectl shipkeeper sizes -A -o json",
		Args:    cobra.NoArgs,
		RunE: s.connected(func(ctx context.Context, _ []string) error {
			if all {
				s.namespace = metav1.NamespaceAll
			}
			return s.sizes(ctx)
		}),
	}
	command.Flags().BoolVarP(&all, "all-namespaces", "A", false, "List the workloads of all namespaces")
	return command
}

func (s *session) sizes(ctx context.Context) error {
	report, err := s.readSizes(ctx)
	if err != nil {
		return err
	}
	slices.SortStableFunc(report.Containers, func(a, b sizeReport) int { return a.CompareWaste(b.Size) })
	switch err := printReport(s, report, func() { s.sizeTable(report.Containers) }); {
	case err != nil:
		return err
	case report.MetricsError != "":
		return errors.New("the present use is not known. " + report.MetricsError)
	case len(report.Containers) == 0:
		s.printNote("No pod runs in %s.", describeNamespace(s.namespace))
	case slices.ContainsFunc(report.Containers, func(r sizeReport) bool { return r.Use != nil && r.HistorySeconds == 0 }):
		s.printNote("One reading misses every peak. A ResourceDefaultPolicy with measured collects a week of them, also in Preview.")
	}
	return nil
}

func (s *session) readSizes(ctx context.Context) (sizesReport, error) {
	report := sizesReport{Containers: []sizeReport{}}
	stored, err := s.storedUsage(ctx)
	if err != nil {
		return report, err
	}
	cluster, err := kubeclient.NewCluster(ctx, s.config, strings.Fields(s.namespace))
	if err != nil {
		return report, err
	}
	workloads := workloadclient.NewReader(cluster)
	if err := cluster.Pods.Ready(ctx); err != nil {
		return report, err
	}
	refs, err := workloads.List(ctx, s.namespace)
	if err := s.tolerateForbidden(err, "every kind of workload"); err != nil {
		return report, err
	}
	present := map[string]usage.Pods{}
	for _, ref := range refs {
		w, err := workloads.Get(ctx, ref)
		if errors.Is(err, workloadclient.ErrNotFound) {
			continue
		}
		if err != nil {
			return report, err
		}
		// After a failure, only the stored history is used, so that a broken API is not waited for in each namespace.
		if _, read := present[ref.Namespace]; !read && report.MetricsError == "" {
			if present[ref.Namespace], err = cluster.ReadUsage(ctx, ref.Namespace); err != nil {
				report.MetricsError = resources.DescribeMetricsError(err).Message
			}
		}
		history := stored[ref.Namespace+"/"+record.Name(w.Kind, w.Name, w.Object.GetUID())]
		for _, size := range resourcesplan.SizesOf(w, history, present[ref.Namespace], time.Now()) {
			report.Containers = append(report.Containers, sizeReport{Workload: targetID{ref.Kind, ref.Namespace, ref.Name}, Size: size})
		}
	}
	report.Unseen = s.unseen
	return report, nil
}

// storedUsage returns what the operator has measured, by the namespace and name of the record. It needs no operator.
func (s *session) storedUsage(ctx context.Context) (map[string]*v1alpha1.UsageRecord, error) {
	records, err := s.readableRecords(ctx, s.namespace)
	if errors.Is(err, errNotInstalled) {
		return nil, nil
	}
	stored := map[string]*v1alpha1.UsageRecord{}
	for i := range records {
		stored[records[i].Namespace+"/"+records[i].Name] = records[i].Spec.Usage
	}
	return stored, err
}

func (s *session) sizeTable(reports []sizeReport) {
	rows := [][]string{{"WORKLOAD", "CONTAINER", "PODS", "CPU REQUEST", "CPU USE", "MEMORY REQUEST", "MEMORY USE", "HISTORY", "PUT IN GIT"}}
	for _, r := range reports {
		history, advice := "none", "-"
		if r.Use != nil {
			history, advice = "one reading", "requests: "+flowMapping(r.Fitting)
		}
		if r.HistorySeconds > 0 {
			history = duration.HumanDuration(time.Duration(r.HistorySeconds) * time.Second)
		}
		rows = append(rows, []string{
			r.Workload.String(), r.Container, strconv.Itoa(r.Pods),
			amountOr(r.Requests, corev1.ResourceCPU, "-"), amountOr(r.Use, corev1.ResourceCPU, "?"),
			amountOr(r.Requests, corev1.ResourceMemory, "-"), amountOr(r.Use, corev1.ResourceMemory, "?"), history, advice,
		})
	}
	s.table(rows)
}

func amountOr(list corev1.ResourceList, name corev1.ResourceName, missing string) string {
	if amount, found := list[name]; found {
		return amount.String()
	}
	return missing
}

// flowMapping gives YAML such as {cpu: 10m, memory: 32Mi}.
func flowMapping(list corev1.ResourceList) string {
	var items []string
	for _, name := range slices.Sorted(maps.Keys(list)) {
		items = append(items, string(name)+": "+amountOr(list, name, ""))
	}
	return "{" + strings.Join(items, ", ") + "}"
}
