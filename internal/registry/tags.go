package registry

import (
	"context"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/v1/remote"

	"shipkeeper.dev/shipkeeper/internal/imageinfo"
)

const (
	tagPageSize = 1000
	maxTagPages = 1000
	maxVersions = 50_000
)

var nextLink = regexp.MustCompile(`<[^>?]*(\?[^>]*)>[^,<]*;\s*rel="?next\b`)

// keepNextLink reduces the Link header to the query of the next page. The library would follow the first link,
// whatever its relation, and fail on the internal host name that a registry behind a proxy may write.
func keepNextLink(header http.Header) {
	link := nextLink.FindStringSubmatch(strings.Join(header.Values("Link"), ","))
	header.Del("Link")
	if link != nil {
		header.Set("Link", "<"+link[1]+">")
	}
}

// listKey names a cached tag list. A list for semver rules leaves out the other tags, of which a repository may have very many.
type listKey struct {
	path   string
	anyTag bool
}

// signatureTag matches the tags under which cosign stores signatures and attestations.
var signatureTag = regexp.MustCompile(`^sha256-[0-9a-f]{64}(\.\w+)?$`)

// tags returns the repository's tags. Unless anyTag is set, it returns only those that are versions.
func (r repository) tags(ctx context.Context, anyTag bool) ([]string, *checkError) {
	return getFresh(r.check, &r.tagLists, listKey{r.path, anyTag}, func() ([]string, *checkError) {
		ctx, cancel := context.WithTimeout(ctx, 5*time.Minute)
		defer cancel()
		list, err := r.listTags(ctx, tagPageSize, anyTag)
		if err == nil && list.unconfirmed == tagPageSize {
			// The page was full and the registry does not support paging, so ask for the whole list.
			list, err = r.listTags(ctx, 0, anyTag)
		}
		switch {
		case err != nil:
			return nil, err
		case list.unconfirmed == tagPageSize:
			return nil, failf(imageinfo.BadResponse, "registry %s lists only %d tags of %s, with no way to ask for more: delete old tags", r.host, list.tags, r.path)
		case list.tags == 0:
			return nil, failf(imageinfo.BadResponse, "registry %s lists no tags for %s, so no newer version can be found", r.host, r.path)
		}
		return list.kept, nil
	})
}

// tagList accumulates the pages of a tag list.
type tagList struct {
	anyTag bool
	kept   []string
	tags   int
	// linked is set once the registry has linked to a next page. After that, a page with no link is the last.
	linked bool
	// last is the final tag of a page that had no link but may have been truncated, and unconfirmed is that page's length. Both
	// are cleared when the registry shows what comes after it.
	last        string
	unconfirmed int
}

// listTags reads every page. With the page size 0, the registry chooses one.
func (r repository) listTags(ctx context.Context, pageSize int, anyTag bool) (*tagList, *checkError) {
	list, subject := &tagList{anyTag: anyTag}, "the tags of "+r.path
	err := r.do(opTags, subject, func(c *call) error {
		puller, repo, err := c.puller(remote.WithPageSize(pageSize))
		if err != nil {
			return err
		}
		pages, err := puller.Lister(ctx, repo)
		if err != nil {
			return err
		}
		for read := 0; pages.HasNext(); read++ {
			if read == maxTagPages {
				return failf(imageinfo.BadResponse, "registry %s has more than %d pages for %s", r.host, maxTagPages, subject)
			}
			page, err := pages.Next(ctx)
			if err != nil {
				return err
			}
			// The lister requests page.Next, which a registry can set to any address in the body, so it is always rebuilt here.
			page.Next = pageURL(repo, list.add(page, pageSize))
			if len(list.kept) > maxVersions {
				return failf(imageinfo.BadResponse, "registry %s has more than %d versions among %s", r.host, maxVersions, subject)
			}
		}
		return nil
	})
	if list.last != "" && err.hasStatus(http.StatusBadRequest, http.StatusMethodNotAllowed) {
		// The registry accepts only a cursor of its own as "last".
		return list, nil
	}
	return list, err
}

// add records a page, and returns the query string for the next one, or "" at the end.
func (l *tagList) add(page *remote.Tags, pageSize int) string {
	count := len(page.Tags)
	if l.last != "" && count == l.unconfirmed && page.Tags[count-1] == l.last {
		// The registry ignores "last".
		return ""
	}
	l.tags, l.last, l.unconfirmed = l.tags+count, "", 0
	for _, tag := range page.Tags {
		if len(tag) <= 128 && (l.anyTag && !signatureTag.MatchString(tag) || imageinfo.IsVersion(tag)) {
			l.kept = append(l.kept, tag)
		}
	}
	if _, query, _ := strings.Cut(page.Next, "?"); query != "" {
		l.linked = true
		return query
	}
	// Nexus cuts a list without linking to the rest. A registry may also cut it at a round number of its own.
	if l.linked || count == 0 || count%10 != 0 || pageSize > 0 && count > pageSize {
		return ""
	}
	l.last, l.unconfirmed = page.Tags[count-1], count
	return url.Values{"n": {strconv.Itoa(tagPageSize)}, "last": {l.last}}.Encode()
}

func pageURL(repo name.Repository, query string) string {
	if query == "" {
		return ""
	}
	page := url.URL{Scheme: repo.Scheme(), Host: repo.RegistryStr(), Path: "/v2/" + repo.RepositoryStr() + "/tags/list", RawQuery: query}
	return page.String()
}
