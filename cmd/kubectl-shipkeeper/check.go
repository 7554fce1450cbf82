package main

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/cmd/kubectl-shipkeeper/internal/manifest"
	"shipkeeper.dev/shipkeeper/internal/kube"
)

// checkRequest is a new value for the check or retry annotation.
type checkRequest struct {
	annotation, token string
}

// answer is one policy's result for a checked node or workload.
type answer struct {
	Policy  string         `json:"policy"`
	State   v1alpha1.State `json:"state"`
	Message string         `json:"message,omitempty"`
}

type answersReport struct {
	Target  string   `json:"target"`
	Answers []answer `json:"answers"`
}

func (s *session) checkCommand() *cobra.Command {
	return s.requestCommand("check", "Have a policy or a workload evaluated now, and print the result", v1alpha1.CheckAnnotation)
}

func (s *session) retryCommand() *cobra.Command {
	return s.requestCommand("retry", "Like check, and first clear attempt counts and blocked digests", v1alpha1.RetryAnnotation)
}

func (s *session) requestCommand(name, short, annotation string) *cobra.Command {
	return &cobra.Command{
		Use:               name + " KIND/NAME",
		Short:             short,
		Example:           fmt.Sprintf("  kubectl shipkeeper %[1]s imagewatch/follow\n  kubectl shipkeeper %[1]s deploy/api -n shop", name),
		Args:              oneObject,
		ValidArgsFunction: s.completeObjects(slices.Concat(policyPrefixes, targetPrefixes)),
		RunE: s.connected(func(ctx context.Context, args []string) error {
			ref, err := s.resolve(args)
			if err != nil {
				return err
			}
			request := checkRequest{annotation: annotation, token: time.Now().UTC().Format(time.RFC3339Nano)}
			if ref.Group == v1alpha1.GroupVersion.Group && slices.Contains(manifest.PolicyKinds, ref.Kind) {
				return s.checkPolicy(ctx, ref, request)
			}
			return s.checkTarget(ctx, ref, request)
		}),
	}
}

// annotateAndWait sets the annotation, and polls until answered returns true.
func (s *session) annotateAndWait(ctx context.Context, ref kube.Ref, request checkRequest, answered wait.ConditionWithContextFunc) error {
	object, err := s.metadataOf(ctx, ref)
	if err != nil {
		return err
	}
	writer, err := s.newWriter()
	if err != nil {
		return err
	}
	if err := writer.Annotate(ctx, object, request.annotation, request.token); err != nil {
		return err
	}
	if err = wait.PollUntilContextCancel(ctx, pollInterval, false, answered); wait.Interrupted(err) {
		return fmt.Errorf("%s is set on %s, but no answer came in %s: check that the operator runs, or raise --timeout", request.annotation, ref, s.timeout)
	}
	return err
}

func (s *session) checkPolicy(ctx context.Context, ref kube.Ref, request checkRequest) error {
	var report policyReport
	err := s.annotateAndWait(ctx, ref, request, func(ctx context.Context) (bool, error) {
		p, err := s.getPolicy(ctx, ref.Kind, client.ObjectKey{Namespace: ref.Namespace, Name: ref.Name})
		if err != nil {
			return false, err
		}
		report = reportOn(visible(p))
		return p.CommonStatus().LastHandledCheck == request.token || p.CommonStatus().LastHandledRetry == request.token, nil
	})
	if err != nil {
		return err
	}
	err = printReport(s, report, func() {
		if s.policyTable([]policyReport{report}); len(report.Targets) > 0 {
			s.printLine("")
			s.targetTable(report.Targets)
		}
	})
	if err == nil && report.needsAttention() {
		return errNeedsAttention
	}
	return err
}

// checkTarget waits for a Checked Event from each policy that matches the target.
func (s *session) checkTarget(ctx context.Context, ref kube.Ref, request checkRequest) error {
	info, err := s.resolveTarget(ctx, ref)
	if err != nil {
		return err
	}
	if info.custom {
		return fmt.Errorf("the operator cannot read the annotations of %s: name its policy instead", info.target)
	}
	expected, err := s.verdicts(ctx, info)
	if err != nil {
		return err
	}
	expected = slices.DeleteFunc(expected, func(r verdictReport) bool { return r.State == "" || r.Verdict == verdictStalled })
	if len(expected) == 0 && len(s.unseen) == 0 {
		return fmt.Errorf("no policy applies to %s: kubectl shipkeeper why shows the reasons", info.target)
	}
	report := answersReport{Target: info.target.String()}
	err = s.annotateAndWait(ctx, info.target, request, func(ctx context.Context) (done bool, err error) {
		earlier := len(report.Answers)
		report.Answers, err = s.answers(ctx, info.target, request)
		// Policies that the user cannot read also answer, so this also waits until a poll finds no new answer.
		return earlier > 0 && earlier == len(report.Answers) && !slices.ContainsFunc(expected, func(r verdictReport) bool {
			return !slices.ContainsFunc(report.Answers, func(a answer) bool { return a.Policy == r.String() })
		}), err
	})
	if err != nil {
		return err
	}
	return printReport(s, report, func() {
		rows := [][]string{{"POLICY", "STATE", "MESSAGE"}}
		for _, a := range report.Answers {
			rows = append(rows, []string{a.Policy, string(a.State), a.Message})
		}
		s.table(rows)
	})
}

// answers returns the results that the operator has recorded for a request, sorted by policy.
func (s *session) answers(ctx context.Context, target kube.Ref, request checkRequest) ([]answer, error) {
	events, err := s.eventsOn(ctx, target)
	// A new leader may answer again, and its answer then replaces the earlier one.
	latest := map[string]answer{}
	for _, e := range events {
		if e.Reason != v1alpha1.ReasonChecked || e.Annotations[request.annotation] != request.token {
			continue
		}
		if a, valid := answerIn(e); valid {
			latest[a.Policy] = a
		}
	}
	return slices.SortedFunc(maps.Values(latest), func(a, b answer) int { return strings.Compare(a.Policy, b.Policy) }), err
}

// answerIn reads the result in a Checked Event. valid is false if the Event holds no readable result.
func answerIn(e corev1.Event) (_ answer, valid bool) {
	if isOldEvent(e) {
		return oldEventAnswer(e), true
	}
	var result v1alpha1.CheckResult
	if json.Unmarshal([]byte(e.Annotations[v1alpha1.CheckResultAnnotation]), &result) != nil {
		return answer{}, false
	}
	id := policyID{Kind: result.Kind, Namespace: result.Namespace, Name: result.Name}
	return answer{Policy: id.String(), State: result.State, Message: result.Message}, true
}
