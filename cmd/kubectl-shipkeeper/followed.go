package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	imageplan "shipkeeper.dev/shipkeeper/controllers/image/plan"
	"shipkeeper.dev/shipkeeper/internal/imageinfo"
	"shipkeeper.dev/shipkeeper/internal/kube"
	"shipkeeper.dev/shipkeeper/internal/record"
)

// shortDigest is how many hexadecimal digits of a digest are shown, and the fewest that name one.
const shortDigest = 12

// followedImage is what the operator has recorded about one image of one workload.
type followedImage struct {
	workload kube.Ref
	record   *v1alpha1.ImageRecord
	*v1alpha1.FollowedImage
}

func (f followedImage) builds() imageplan.Builds {
	return imageplan.BuildsOf(f.record, f.FollowedImage)
}

// followedImages returns the images that ImageWatches follow in a namespace, or in all, sorted by workload. It notes what it cannot read.
func (s *session) followedImages(ctx context.Context, namespace string) (images []followedImage, err error) {
	records, err := s.readableRecords(ctx, namespace)
	for i := range records {
		ref, owned := record.WorkloadOf(&records[i])
		stored := records[i].Spec.Images
		if !owned || stored == nil {
			continue
		}
		if err := imageplan.CheckRecord(stored); err != nil {
			s.unseen = append(s.unseen, "the images of "+ref.String())
			s.printNote("The record of %s is damaged: %s.", ref, err)
			continue
		}
		for j := range stored.Images {
			if stored.Images[j].Unfollowed == nil {
				images = append(images, followedImage{ref, stored, &stored.Images[j]})
			}
		}
	}
	slices.SortStableFunc(images, func(a, b followedImage) int { return a.workload.Compare(b.workload) })
	return images, err
}

// imagesOf returns the followed images of the workload that args names, or those of the session's namespace if it names none.
func (s *session) imagesOf(ctx context.Context, args []string) ([]followedImage, error) {
	if len(args) == 0 {
		return s.followedImages(ctx, s.namespace)
	}
	ref, err := s.resolveWorkload(ctx, args)
	if err != nil {
		return nil, err
	}
	images, err := s.followedImages(ctx, ref.Namespace)
	images = slices.DeleteFunc(images, func(f followedImage) bool { return f.workload != ref })
	if err == nil && len(images) == 0 {
		err = fmt.Errorf("no ImageWatch is known to follow an image of %s: kubectl shipkeeper why shows the reasons", ref)
	}
	return images, err
}

func (s *session) resolveWorkload(ctx context.Context, args []string) (kube.Ref, error) {
	ref, err := s.resolve(args)
	if err != nil {
		return ref, err
	}
	if ref.Group == v1alpha1.GroupVersion.Group || ref.GroupKind() == nodeKind {
		return ref, fmt.Errorf("%s is not a workload: name one such as deployment/api", ref)
	}
	info, err := s.resolveTarget(ctx, ref)
	if err != nil {
		return ref, err
	}
	// What was needed to evaluate policies does not matter here.
	s.unseen = nil
	return info.target, nil
}

func atMostOneObject(command *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	return oneObject(command, args)
}

// oneObjectOrAll is atMostOneObject for a command with --all-namespaces.
func oneObjectOrAll(command *cobra.Command, args []string, all bool) error {
	if all && len(args) > 0 {
		return errors.New("name one object or give --all-namespaces, not both")
	}
	return atMostOneObject(command, args)
}

// findDigest returns the one digest among builds that starts as typed. typed may be a whole image, and may lack sha256:.
func findDigest(typed string, builds []string) (string, error) {
	prefix := normalDigest(typed)
	if _, digits, _ := strings.Cut(prefix, ":"); len(digits) < shortDigest || strings.Trim(digits, "0123456789abcdef") != "" {
		return "", fmt.Errorf("%q is not a digest: give at least its first %d digits, as kubectl shipkeeper images shows them", typed, shortDigest)
	}
	found := ""
	for _, build := range builds {
		if _, digest, _ := strings.Cut(build, "@"); strings.HasPrefix(digest, prefix) {
			if found != "" && found != digest {
				return "", fmt.Errorf("several digests start with %s: give the whole digest", prefix)
			}
			found = digest
		}
	}
	if found == "" {
		return "", errNoSuchBuild
	}
	return found, nil
}

var errNoSuchBuild = errors.New("no such build")

func normalDigest(typed string) string {
	digest := strings.ToLower(typed[strings.LastIndex(typed, "@")+1:])
	if !strings.Contains(digest, ":") {
		return "sha256:" + digest
	}
	return digest
}

// parseBuild takes a build from a record that has passed CheckRecord.
func parseBuild(build string) imageinfo.Image {
	image, _ := imageinfo.ParseImage(build)
	return image
}
