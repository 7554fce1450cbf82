package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/deadline"
	"shipkeeper.dev/shipkeeper/internal/policy"
)

// addUsageNotes says which requests are measured and which are not, and reports a metrics API that gives no readings.
// won names the containers that the policy decides.
func (o *outcome) addUsageNotes(p *Policy, in Input, won []string) {
	if Measures(p) {
		o.addMeasuredNotes(p, in, won)
	}
	o.Pending = in.awaitsReadings(p)
	if failure := in.Readings.failure; failure.Reason != "" && slices.Contains(in.Sampling.policies, p) {
		message := failure.Message + ". Fixed defaults apply where nothing was measured before, and memory limits are not checked against use"
		o.Findings = append(o.Findings, policy.Finding{Condition: v1alpha1.ConditionMetricsUnavailable, Reason: failure.Reason, Message: message})
		if in.ReadOnly {
			o.Hint = message
		}
	}
}

func (o *outcome) addMeasuredNotes(p *Policy, in Input, won []string) {
	var notes []string
	for _, c := range in.Sampling.containers {
		r, _ := p.Rules.find(c.name)
		if r.measured == nil || !slices.Contains(won, c.name) {
			continue
		}
		// byCause groups the resources by why their default is fixed, which is "" for those that are measured.
		var causes []string
		byCause := map[string][]string{}
		for _, name := range resourceNames {
			field := value{container: c.name, resource: name}
			if lookup(r.measured.max, name) == nil || !leftToDefaults(in.Workload, field) {
				continue
			}
			cause := o.whyFixed(r, in, field)
			if byCause[cause] == nil {
				causes = append(causes, cause)
			}
			byCause[cause] = append(byCause[cause], string(name))
		}
		for _, cause := range causes {
			notes = append(notes, describeMeasured(c.name, byCause[cause], cause))
		}
	}
	if len(notes) > 0 {
		o.addNote("For " + joinFirstFew(notes))
	}
	if cmp.Or(in.AutoscalerErr, in.HorizontalErr) != nil {
		o.requeueAt = deadline.Earliest(o.requeueAt, in.Now.Add(autoscalerRecheck))
	}
}

// whyFixed says why new pods do not get a measured request, or returns "" if they do.
func (o *outcome) whyFixed(r rule, in Input, field value) string {
	amount, cause := r.measured.request(in.DefaultsInput, field.container, field.resource)
	if amount == nil || len(in.LimitRanges) == 0 {
		return cause
	}
	if i := slices.IndexFunc(o.newPods, field.sameField); i < 0 || compareAmounts(&o.newPods[i].amount, amount) != 0 {
		return "a LimitRange keeps it from getting the measured " + DescribeAmounts(corev1.ResourceList{field.resource: *amount})
	}
	return ""
}

func describeMeasured(container string, resources []string, whyFixed string) string {
	if whyFixed == "" {
		return fmt.Sprintf("%s, the default for %s follows its use", container, strings.Join(resources, " and "))
	}
	return fmt.Sprintf("%s, the default for %s is fixed, because %s", container, strings.Join(resources, " and "), whyFixed)
}
