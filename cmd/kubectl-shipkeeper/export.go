package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/spf13/cobra"
)

// kustomizeImage is an entry of the images field of a kustomization.
type kustomizeImage struct {
	Name   string `json:"name"`
	NewTag string `json:"newTag"`
	Digest string `json:"digest"`
}

type exportReport struct {
	Images []kustomizeImage `json:"images"`
}

func (s *session) exportCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "export [KIND/NAME]",
		Short:             "Print the builds that a namespace or a workload runs, as the images list of a kustomization",
		Example:           "  kubectl shipkeeper export -n prod >> kustomization.yaml",
		Args:              atMostOneObject,
		ValidArgsFunction: s.completeObjects(workloadPrefixes),
		RunE: s.connected(func(ctx context.Context, args []string) error {
			followed, err := s.imagesOf(ctx, args)
			switch {
			case err != nil:
				return err
			case len(s.unseen) > 0:
				return errors.New("nothing is exported, as not every workload's images could be read")
			case len(followed) == 0:
				return fmt.Errorf("no ImageWatch follows an image in %s", describeNamespace(s.namespace))
			}
			images, err := kustomizeImages(followed)
			if err != nil {
				return err
			}
			s.format = cmp.Or(s.format, "yaml")
			return printReport(s, exportReport{Images: images}, nil)
		}),
	}
}

// kustomizeImages names each image without its tag, unless the workloads run several builds of it. Kustomize applies an entry to every
// workload, so it fails if two of them write the same image and run different builds.
func kustomizeImages(followed []followedImage) (images []kustomizeImage, _ error) {
	firstOfName, byEntry, severalBuilds := map[string]followedImage{}, map[string]followedImage{}, map[string]bool{}
	for _, f := range followed {
		if f.builds().Running == "" {
			return nil, fmt.Errorf("%s has not been seen to run %s yet: export the other workloads by name", f.workload, f.Image)
		}
		name := parseBuild(f.Image).Name
		if first, seen := firstOfName[name]; !seen {
			firstOfName[name] = f
		} else if first.builds().Running != f.builds().Running {
			severalBuilds[name] = true
		}
	}
	for _, f := range followed {
		written := parseBuild(f.Image)
		entry := written.Name
		if severalBuilds[entry] {
			entry = f.Image
		}
		other, seen := byEntry[entry]
		// An entry with no tag would match the other tags too.
		if severalBuilds[written.Name] && entry == written.Name || seen && other.builds().Running != f.builds().Running {
			return nil, fmt.Errorf("%s runs %s, and another workload runs another build of %s, which one list cannot say: export each workload by name",
				f.workload, f.builds().Running, entry)
		}
		byEntry[entry] = f
	}
	for _, entry := range slices.Sorted(maps.Keys(byEntry)) {
		running := parseBuild(byEntry[entry].builds().Running)
		images = append(images, kustomizeImage{Name: entry, NewTag: running.Tag, Digest: running.Digest})
	}
	return images, nil
}
