package main

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
)

// An operator of release 0.1.0 writes Events that have only a message. This file reads those messages, whose wording
// can no longer change. It is the only code in the plugin that parses a message.

// isOldEvent reports whether an Event comes from such an operator. Later releases set reportingComponent.
func isOldEvent(e corev1.Event) bool {
	return e.ReportingController == ""
}

// oldEventNamesPod reports whether one of the message's words is the pod's name.
func oldEventNamesPod(e corev1.Event, pod string) bool {
	words := strings.FieldsFunc(e.Message, func(r rune) bool { return strings.ContainsRune(" ,:;()/", r) })
	return slices.Contains(words, pod) || slices.Contains(words, pod+".")
}

// oldEventAnswer parses a message of the form "ImageWatch shop/follow: Current: message".
func oldEventAnswer(e corev1.Event) answer {
	policy, rest, _ := strings.Cut(e.Message, ": ")
	state, message, _ := strings.Cut(rest, ": ")
	return answer{Policy: policy, State: v1alpha1.State(state), Message: message}
}
