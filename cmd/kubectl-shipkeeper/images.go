package main

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/controllers/image"
	imageplan "shipkeeper.dev/shipkeeper/controllers/image/plan"
	"shipkeeper.dev/shipkeeper/internal/kube"
	"shipkeeper.dev/shipkeeper/internal/registry"
	"shipkeeper.dev/shipkeeper/internal/text"
)

// The states of a build, besides those of a workload.
const (
	buildRunning v1alpha1.State = "Running"
	buildEarlier v1alpha1.State = "Earlier"
)

// labelsTimeout is how long the table waits for registries, which may be out of reach from the user's machine.
const labelsTimeout = 15 * time.Second

// buildReport is one build of one image of one workload.
type buildReport struct {
	Workload targetID       `json:"workload"`
	State    v1alpha1.State `json:"state"`
	Image    string         `json:"image"`
	Tag      string         `json:"tag"`
	Digest   string         `json:"digest"`
	Version  string         `json:"version,omitempty"`
	Revision string         `json:"revision,omitempty"`
	// LabelsError says why the version and the revision are not known.
	LabelsError string `json:"labelsError,omitempty"`

	ref   kube.Ref
	build string
}

type imagesReport struct {
	Builds []buildReport `json:"builds"`
	Unseen []string      `json:"unseen,omitempty"`
}

func (s *session) imagesCommand() *cobra.Command {
	var all bool
	command := &cobra.Command{
		Use:     "images [KIND/NAME]",
		Short:   "List the builds that workloads run and those that wait; for one workload, also its earlier ones",
		Example: "  kubectl shipkeeper images -A\n  kubectl shipkeeper images deploy/api -n shop",
		Args: func(command *cobra.Command, args []string) error {
			return oneObjectOrAll(command, args, all)
		},
		ValidArgsFunction: s.completeObjects(workloadPrefixes),
		RunE: s.connected(func(ctx context.Context, args []string) error {
			if all {
				s.namespace = metav1.NamespaceAll
			}
			return s.images(ctx, args)
		}),
	}
	command.Flags().BoolVarP(&all, "all-namespaces", "A", false, "List the workloads of all namespaces")
	s.bindRegistryFlags(command)
	return command
}

func (s *session) images(ctx context.Context, args []string) error {
	followed, err := s.imagesOf(ctx, args)
	if err != nil {
		return err
	}
	report := imagesReport{Builds: []buildReport{}, Unseen: slices.Clone(s.unseen)}
	for _, f := range followed {
		report.Builds = append(report.Builds, buildReports(f, len(args) > 0)...)
	}
	if err := s.addLabels(ctx, report.Builds); err != nil {
		return err
	}
	switch err := printReport(s, report, func() { s.buildTable(report.Builds) }); {
	case err != nil:
		return err
	case len(report.Unseen) > 0:
		return errors.New("not every workload's images could be read")
	case len(report.Builds) == 0:
		s.printNote("No ImageWatch follows an image in %s. One in Preview records none.", describeNamespace(s.namespace))
	}
	return nil
}

func buildReports(f followedImage, withEarlier bool) (reports []buildReport) {
	add := func(build string, state v1alpha1.State) {
		parsed := parseBuild(build)
		reports = append(reports, buildReport{
			Workload: targetID{f.workload.Kind, f.workload.Namespace, f.workload.Name}, State: state,
			Image: parsed.Name, Tag: parsed.Tag, Digest: parsed.Digest, ref: f.workload, build: build,
		})
	}
	builds := f.builds()
	if builds.Running != "" {
		add(builds.Running, buildRunning)
	}
	for _, coming := range builds.Coming {
		add(coming.Build, coming.State)
	}
	if withEarlier {
		for _, build := range builds.Earlier {
			add(build, buildEarlier)
		}
	}
	return reports
}

// addLabels asks the registries for each build's version and revision, with the workload's credentials. The operator does not store them,
// because a registry may count each such request as a pull. It also marks the workloads that are held.
func (s *session) addLabels(ctx context.Context, reports []buildReport) error {
	if len(reports) == 0 {
		return nil
	}
	e, err := s.newEvaluation(ctx, strings.Fields(s.namespace), nil)
	if err != nil {
		return err
	}
	checker, err := s.kindOptions.NewChecker(e.Env)
	if err != nil {
		return err
	}
	pass, requests := checker.Begin("images", func() {}), map[*buildReport]registry.Request{}
	for i := range reports {
		r := &reports[i]
		w, err := e.Workloads.Get(ctx, r.ref)
		if err != nil || w.Template == nil {
			r.LabelsError = r.ref.String() + " cannot be read"
			continue
		}
		if r.State == buildRunning && imageplan.IsHeld(w.Object.GetAnnotations()) {
			r.State = v1alpha1.StateHeld
		}
		requests[r] = registry.Request{Image: parseBuild(r.build), Access: image.AccessOf(w, false)}
	}
	// A registry that does not answer in time leaves its message in the reports.
	_ = wait.PollUntilContextTimeout(ctx, pollInterval, labelsTimeout, true, func(context.Context) (bool, error) {
		for r, request := range requests {
			answer := pass.Labels(request, r.Digest)
			if r.LabelsError = "registry " + request.Image.Registry + " did not answer in time"; answer.Pending {
				continue
			}
			if r.Version, r.Revision, r.LabelsError = text.Name(answer.Version), text.Name(answer.Revision), ""; answer.Err != nil {
				r.LabelsError = answer.Err.Message
			}
			delete(requests, r)
		}
		return len(requests) == 0, nil
	})
	return nil
}

func (s *session) buildTable(reports []buildReport) {
	rows := [][]string{{"WORKLOAD", "STATE", "IMAGE", "TAG", "DIGEST", "VERSION", "REVISION"}}
	var problems []string
	for _, r := range reports {
		missing := "-"
		if r.LabelsError != "" {
			missing, problems = "?", append(problems, r.LabelsError)
		}
		digest := r.Digest[:strings.Index(r.Digest, ":")+1+shortDigest]
		rows = append(rows, []string{r.Workload.String(), string(r.State), r.Image, r.Tag, digest, cmp.Or(r.Version, missing), cmp.Or(r.Revision, missing)})
	}
	if s.table(rows); len(problems) > 0 {
		s.printNote("The version of %d builds is not known. For the first, %s.", len(problems), problems[0])
	}
}
