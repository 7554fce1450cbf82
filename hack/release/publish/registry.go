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

// Each image's repository is IMAGE_TAG_BASE with one of these suffixes.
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

func remoteOptions(ctx context.Context) []remote.Option {
	return []remote.Option{remote.WithContext(ctx), remote.WithAuthFromKeychain(authn.DefaultKeychain)}
}

func (p *Publisher) repository(suffix string) name.Repository {
	return p.ImageTagBase.Repo(p.ImageTagBase.RepositoryStr() + suffix)
}

func (p *Publisher) tag(suffix string) name.Tag {
	return p.repository(suffix).Tag("v" + p.Version.String())
}

// checkRegistry refuses a version that the registry has, and a catalog that would drop a release from the graph.
// A response with one of emptyStatuses means that a repository has no tags.
func (p *Publisher) checkRegistry(ctx context.Context, published catalog.Catalog, emptyStatuses ...int) error {
	for _, suffix := range []string{operatorSuffix, scorecardSuffix, bundleSuffix, catalogSuffix} {
		tags, err := remote.List(p.repository(suffix), remoteOptions(ctx)...)
		if err != nil && !hasStatus(err, emptyStatuses) {
			return fmt.Errorf("listing the tags of %s: %w", p.repository(suffix), err)
		}
		for _, tag := range tags {
			if tag == p.tag(suffix).TagStr() {
				return fmt.Errorf("%s is already published: choose a new VERSION", p.tag(suffix))
			}
			version, err := source.ParseVersion(strings.TrimPrefix(tag, "v"))
			if _, listed := published.Find(version); err == nil && suffix == catalogSuffix && !listed {
				return fmt.Errorf("%s is published, but %s does not list it: commit that release's catalog first",
					p.repository(suffix).Tag(tag), p.CatalogDir)
			}
		}
	}
	return nil
}

func hasStatus(err error, statuses []int) bool {
	response, found := errors.AsType[*transport.Error](err)
	return found && slices.Contains(statuses, response.StatusCode)
}

// pushByDigest pushes without a tag and returns the reference. tagAll sets the tag later, so a release that fails earlier can be repeated.
func (p *Publisher) pushByDigest(ctx context.Context, suffix string, content artifact) (string, error) {
	digest, err := content.Digest()
	if err != nil {
		return "", err
	}
	reference := p.repository(suffix).Digest(digest.String())
	if err := remote.Push(reference, content, remoteOptions(ctx)...); err != nil {
		return "", fmt.Errorf("pushing %s: %w", p.repository(suffix), err)
	}
	p.pendingTags = append(p.pendingTags, pendingTag{p.tag(suffix), content})
	return reference.String(), nil
}

type pendingTag struct {
	tag     name.Tag
	content artifact
}

func (p *Publisher) tagAll(ctx context.Context) error {
	for _, pending := range p.pendingTags {
		if err := remote.Tag(pending.tag, pending.content, remoteOptions(ctx)...); err != nil {
			return fmt.Errorf("the release works by digest, but lacks the tag %s and those after it: %w", pending.tag, err)
		}
		fmt.Fprintln(p.Log, "Published", pending.tag)
	}
	return nil
}
