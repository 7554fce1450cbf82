package kube

import (
	"encoding/json"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// This file reads the annotations that say who set a container's requests and limits.

// DefaultedEntry is one entry of the annotation shipkeeper.dev/defaulted: what one policy gave one container.
type DefaultedEntry struct {
	Container string     `json:"container"`
	Policy    string     `json:"policy"`
	Requests  RawAmounts `json:"requests,omitempty"`
	Limits    RawAmounts `json:"limits,omitempty"`
}

// RawAmounts holds unparsed text, because anyone can write the annotation, and a quantity with a huge exponent
// takes practically forever to parse.
type RawAmounts map[corev1.ResourceName]string

// Defaulted returns the entries in the text of shipkeeper.dev/defaulted, or none if the text is damaged.
func Defaulted(encoded string) []DefaultedEntry {
	var entries []DefaultedEntry
	if json.Unmarshal([]byte(encoded), &entries) != nil {
		return nil
	}
	return entries
}

// The LimitRanger admission plugin fills in a LimitRange's defaults before any webhook runs, and lists them in this annotation.
const limitRangerAnnotation = "kubernetes.io/limit-ranger"

// ResourceField names one request or one limit of a container.
type ResourceField struct {
	Container string
	Resource  corev1.ResourceName
	Limit     bool
}

// SetByLimitRanger returns the fields that LimitRanger set in a pod. Its annotation has the form
// "LimitRanger plugin set: cpu, memory request for container app; cpu limit for init container setup".
func SetByLimitRanger(pod *corev1.Pod) []ResourceField {
	var fields []ResourceField
	_, clauses, _ := strings.Cut(pod.Annotations[limitRangerAnnotation], ": ")
	for clause := range strings.SplitSeq(clauses, "; ") {
		for _, kind := range []string{"request", "limit"} {
			names, subject, found := strings.Cut(clause, " "+kind+" for ")
			if !found {
				continue
			}
			for name := range strings.SplitSeq(names, ", ") {
				fields = append(fields, ResourceField{
					Container: subject[strings.LastIndex(subject, " ")+1:], Resource: corev1.ResourceName(name), Limit: kind == "limit",
				})
			}
		}
	}
	return fields
}
