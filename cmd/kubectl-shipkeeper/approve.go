package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	imageplan "shipkeeper.dev/shipkeeper/controllers/image/plan"
	"shipkeeper.dev/shipkeeper/internal/imageinfo"
	"shipkeeper.dev/shipkeeper/internal/kube"
)

// maxListedDigests is how many digests the plugin keeps in one annotation. It drops the oldest.
const maxListedDigests = 64

// annotationReport is the result of approve, hold or unhold.
type annotationReport struct {
	Target     targetID `json:"target"`
	Annotation string   `json:"annotation"`
	// Value is empty if the annotation was removed.
	Value string `json:"value"`
}

func (s *session) approveCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "approve KIND/NAME DIGEST",
		Short:   "Approve one digest, for all workloads of an ImageWatch or for one workload",
		Example: "  kubectl shipkeeper approve imagewatch/follow sha256:5f1c0a7e9b42\n  kubectl shipkeeper approve deploy/api sha256:5f1c0a7e9b42 -n prod",
		Args: func(command *cobra.Command, args []string) error {
			if len(args) < 2 {
				return errors.New("name an ImageWatch or a workload, and then a digest, as in: approve imagewatch/follow sha256:5f1c0a7e9b42")
			}
			return oneObject(command, args[:len(args)-1])
		},
		ValidArgsFunction: s.completeObjects(append([]string{"imagewatch/"}, workloadPrefixes...)),
		RunE: s.connected(func(ctx context.Context, args []string) error {
			return s.approve(ctx, args[:len(args)-1], args[len(args)-1])
		}),
	}
}

func (s *session) approve(ctx context.Context, object []string, typed string) error {
	ref, followed, err := s.approvalTarget(ctx, object)
	if err != nil {
		return err
	}
	var builds []string
	for _, f := range followed {
		builds = append(builds, imageplan.Approvable(f.FollowedImage)...)
	}
	digest, err := findDigest(typed, builds)
	switch whole := normalDigest(typed); {
	case errors.Is(err, errNoSuchBuild) && imageinfo.IsDigest(whole):
		digest = whole
		s.printNote("No workload waits for this digest now. It is delivered only if the policy's rule names it at some later check.")
	case errors.Is(err, errNoSuchBuild):
		return fmt.Errorf("no build that waits for %s starts with %s: kubectl shipkeeper images lists them", ref, whole)
	case err != nil:
		return err
	}
	return s.editAnnotation(ctx, ref, v1alpha1.ApprovedAnnotation, func(value string) string { return withDigest(imageplan.SplitDigests(value), digest) },
		fmt.Sprintf("Approved %s for %s. The policy's other gates still apply.", digest, ref))
}

// approvalTarget returns the object to annotate, and the images that may wait for it.
func (s *session) approvalTarget(ctx context.Context, object []string) (kube.Ref, []followedImage, error) {
	ref, err := s.resolve(object)
	if err != nil {
		return ref, nil, err
	}
	if ref.Group != v1alpha1.GroupVersion.Group || ref.Kind != v1alpha1.KindImageWatch {
		followed, err := s.imagesOf(ctx, object)
		if err != nil {
			return ref, nil, err
		}
		return followed[0].workload, followed, nil
	}
	var watch v1alpha1.ImageWatch
	if err := s.reader.Get(ctx, client.ObjectKey{Namespace: ref.Namespace, Name: ref.Name}, &watch); err != nil {
		return ref, nil, err
	}
	if watch.Spec.Approval != v1alpha1.ApprovalRequired {
		s.printNote("%s does not have approval: Required, so it waits for no approval.", ref)
	}
	namespace := ref.Namespace
	if watch.Spec.NamespaceSelector != nil {
		namespace = metav1.NamespaceAll
	}
	followed, err := s.followedImages(ctx, namespace)
	return ref, followed, err
}

// withDigest returns an annotation's value that ends with a digest.
func withDigest(digests []string, digest string) string {
	digests = append(slices.DeleteFunc(digests, func(entry string) bool { return entry == digest }), digest)
	return strings.Join(digests[max(0, len(digests)-maxListedDigests):], ",")
}

// editAnnotation removes the annotation if edit returns "". It loses no change that someone makes at the same time.
func (s *session) editAnnotation(ctx context.Context, ref kube.Ref, key string, edit func(value string) string, done string) error {
	writer, err := s.newWriter()
	if err != nil {
		return err
	}
	report := annotationReport{Target: targetID{ref.Kind, ref.Namespace, ref.Name}, Annotation: key}
	err = retry.RetryOnConflict(retry.DefaultRetry, func() error {
		object, err := s.metadataOf(ctx, ref)
		if err != nil {
			return err
		}
		return writer.Edit(ctx, object, func() error {
			if report.Value = edit(object.Annotations[key]); report.Value == "" {
				delete(object.Annotations, key)
			} else {
				metav1.SetMetaDataAnnotation(&object.ObjectMeta, key, report.Value)
			}
			return nil
		})
	})
	if err != nil {
		return err
	}
	return printReport(s, report, func() { s.printLine("%s", done) })
}
