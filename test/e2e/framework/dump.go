package framework

import (
	"fmt"
	"slices"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

const dumpLines = 60

// dumpIfFailed shows what the cluster looked like when a spec failed, before its clean-up changes that.
func dumpIfFailed() {
	if report := CurrentSpecReport(); report.Failed() {
		dump(report.StartTime)
	}
}

// dump prints the cluster's state and the operator's log. It makes no assertion, so that it prints as much as it can on a broken
// cluster.
func dump(since time.Time) {
	namespaces := currentNamespaces()
	for _, namespace := range append(slices.Clone(namespaces), OperatorNamespace) {
		show("Policies in "+namespace, "get", "shipkeeper", "--namespace", namespace, "--output",
			`jsonpath={range .items[*]}{.kind}/{.metadata.name} {.status}{"\n"}{end}`)
		show("Pods in "+namespace, "get", "pods", "--namespace", namespace, "--output=wide")
		if namespace != OperatorNamespace || len(namespaces) == 0 {
			show("Events in "+namespace, "events", "--namespace", namespace)
		}
	}
	for _, namespace := range namespaces {
		show("Records in "+namespace, "get", "workloadrecords", "--namespace", namespace, "--output",
			`jsonpath={range .items[*]}{.metadata.name} {.spec}{"\n"}{end}`)
	}
	show("Nodes", "get", "nodes", "--output=custom-columns=NAME:.metadata.name,TAINTS:.spec.taints[*].key")

	var pods corev1.PodList
	if err := K8s.List(background, &pods, operatorLabels); err != nil {
		section("The operator's pods", err.Error())
	}
	for _, pod := range pods.Items {
		showLog(pod, &corev1.PodLogOptions{SinceTime: &metav1.Time{Time: since}}, namespaces)
		if statuses := pod.Status.ContainerStatuses; len(statuses) > 0 && statuses[0].RestartCount > 0 {
			showLog(pod, &corev1.PodLogOptions{Previous: true}, namespaces)
		}
	}
}

// showLog prints a pod's log, without the lines about other specs' namespaces.
func showLog(pod corev1.Pod, options *corev1.PodLogOptions, namespaces []string) {
	title := "Log of " + pod.Name
	if options.Previous {
		title += " before its restart"
	}
	log, err := Clientset.CoreV1().Pods(pod.Namespace).GetLogs(pod.Name, options).DoRaw(background)
	if err != nil {
		section(title, err.Error())
		return
	}
	var kept strings.Builder
	for line := range strings.Lines(string(log)) {
		isOurs := slices.ContainsFunc(namespaces, func(namespace string) bool { return strings.Contains(line, namespace) })
		if isOurs || !strings.Contains(line, "e2e-") {
			kept.WriteString(line)
		}
	}
	section(title, kept.String())
}

func show(title string, args ...string) {
	out, err := TryKubectl(append(args, "--request-timeout=20s")...)
	if err != nil {
		out = err.Error()
	}
	section(title, out)
}

func section(title, text string) {
	if text = strings.TrimSpace(text); text == "" {
		return
	}
	lines := strings.Split(text, "\n")
	if len(lines) > dumpLines {
		title += fmt.Sprintf(" (the last %d of %d lines)", dumpLines, len(lines))
		lines = lines[len(lines)-dumpLines:]
	}
	GinkgoWriter.Printf("\n--- %s\n%s\n", title, strings.Join(lines, "\n"))
}
