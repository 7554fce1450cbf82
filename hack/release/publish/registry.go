package publish

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/remote/transport"

	"shipkeeper.dev/shipkeeper/hack/release/catalog"
	"shipkeeper.dev/shipkeeper/hack/release/source"
)

// The endings that IMAGE_TAG_BASE gets for each image's repository.
const (
	operatorSuffix  = ""
	scorecardSuffix = "-scorecard"
	bundleSuffix    = "-bundle"
	catalogSuffix   = "-catalog"
)

// artifact is an image or an index.
type artifact interface {
	remote.Taggable
	Digest() (v1.Hash, error)
}

// ParseImageTagBase accepts a repository, with its registry and without a tag.
func ParseImageTagBase(text string) (name.Repository, error) {
	repository, err := name.NewRepository(text, name.StrictValidation)
	if err != nil || text == source.ImageTagBase {
		return repository, fmt.Errorf("IMAGE_TAG_BASE %q is not a repository of yours with no tag, such as quay.io/you/shipkeeper", text)
	}
	return repository, nil
}

func access(ctx context.Context) []remote.Option {
	return []remote.Option{remote.WithContext(ctx), remote.WithAuthFromKeychain(authn.DefaultKeychain)}
}

func (p *Publisher) repository(suffix string) name.Repository {
	return p.ImageTagBase.Repo(p.ImageTagBase.RepositoryStr() + suffix)
}

func (p *Publisher) tag(suffix string) name.Tag {
	return p.repository(suffix).Tag("v" + p.Version.String())
}

// checkRegistry refuses a version that the registry has, and a catalog that would drop a release from the graph.
// An answer with one of the statuses in absent means that a repository has no tags.
func (p *Publisher) checkRegistry(ctx context.Context, known catalog.Catalog, absent ...int) error {
	for _, suffix := range []string{operatorSuffix, scorecardSuffix, bundleSuffix, catalogSuffix} {
		tags, err := remote.List(p.repository(suffix), access(ctx)...)
		if err != nil && !hasStatus(err, absent) {
			return fmt.Errorf("listing the tags of %s: %w", p.repository(suffix), err)
		}
		for _, tag := range tags {
			if tag == p.tag(suffix).TagStr() {
				return fmt.Errorf("%s is already published: choose a new VERSION", p.tag(suffix))
			}
			version, err := source.ParseVersion(strings.TrimPrefix(tag, "v"))
			if _, listed := known.Find(version); err == nil && suffix == catalogSuffix && !listed {
				return fmt.Errorf("%s is published, but %s does not list it: commit that release's catalog first",
					p.repository(suffix).Tag(tag), p.CatalogDir)
			}
		}
	}
	return nil
}

func hasStatus(err error, statuses []int) bool {
	answer, answered := errors.AsType[*transport.Error](err)
	return answered && slices.Contains(statuses, answer.StatusCode)
}

// stage pushes by digest alone, and returns that reference. Until tagAll runs, a failed release can be tried again.
func (p *Publisher) stage(ctx context.Context, suffix string, built artifact) (string, error) {
	digest, err := built.Digest()
	if err != nil {
		return "", err
	}
	reference := p.repository(suffix).Digest(digest.String())
	if err := remote.Push(reference, built, access(ctx)...); err != nil {
		return "", fmt.Errorf("pushing %s: %w", p.repository(suffix), err)
	}
	p.staged = append(p.staged, stagedTag{p.tag(suffix), built})
	return reference.String(), nil
}

type stagedTag struct {
	tag   name.Tag
	built artifact
}

func (p *Publisher) tagAll(ctx context.Context) error {
	for _, staged := range p.staged {
		if err := remote.Tag(staged.tag, staged.built, access(ctx)...); err != nil {
			return fmt.Errorf("the release works by digest, but lacks the tag %s and those after it: %w", staged.tag, err)
		}
		fmt.Fprintln(p.Log, "Published", staged.tag)
	}
	return nil
}
