package registry_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"shipkeeper.dev/shipkeeper/internal/imageinfo"
	"shipkeeper.dev/shipkeeper/internal/registry"
	"shipkeeper.dev/shipkeeper/internal/registry/registrytest"
)

// paging is how a registry that sends no Link header treats the query of a tag list.
type paging struct {
	// maxPageSize is the registry's own limit on a page, or 0 for none.
	maxPageSize                        int
	ignoresN, ignoresLast, refusesLast bool
	// failsLater makes every page but the first fail.
	failsLater bool
}

func (p paging) serve(w http.ResponseWriter, r *http.Request, tags []string) {
	switch last := r.FormValue("last"); {
	case last == "" || p.ignoresLast:
	case p.refusesLast:
		w.WriteHeader(http.StatusMethodNotAllowed)
		return
	case p.failsLater:
		w.WriteHeader(http.StatusBadGateway)
		return
	default:
		tags = tags[slices.Index(tags, last)+1:]
	}
	if n, err := strconv.Atoi(r.FormValue("n")); err == nil && !p.ignoresN {
		tags = tags[:min(n, len(tags))]
	}
	if p.maxPageSize > 0 {
		tags = tags[:min(p.maxPageSize, len(tags))]
	}
	_ = json.NewEncoder(w).Encode(map[string][]string{"tags": tags})
}

var _ = Describe("A tag list with no Link header", func() {
	var server *registrytest.Server
	highest := func(serve http.HandlerFunc) imageinfo.Answer {
		GinkgoHelper()
		server = newServer()
		server.Push("shop/api", "1.0.0", "old")
		server.Push("shop/api", "1.1.0", "new")
		server.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
			if r.URL.Path == "/v2/shop/api/tags/list" {
				serve(w, r)
			}
			return r.URL.Path == "/v2/shop/api/tags/list"
		})
		r := request(server.Host() + "/shop/api:1.0.0")
		return start(registrytest.Options(server)).await(func(p *registry.Pass) imageinfo.Answer { return p.Highest(r, mustRange("^1")) })
	}
	// listing serves that many tags, with the newest version last.
	listing := func(total int, p paging) http.HandlerFunc {
		var tags []string
		for i := range total - 1 {
			tags = append(tags, fmt.Sprint("1.0.", i))
		}
		return func(w http.ResponseWriter, r *http.Request) { p.serve(w, r, slices.Concat(tags, []string{"1.1.0"})) }
	}

	DescribeTable("is read to its end", func(total int, p paging, requests int) {
		Expect(highest(listing(total, p))).To(HaveField("Tag", "1.1.0"))
		Expect(count(server, "GET")).To(Equal(requests))
	},
		Entry("when it is short", 7, paging{}, 1),
		Entry("when it is cut at n, as by Nexus", 1202, paging{}, 2),
		Entry("when it ends with a full page", 2000, paging{}, 3),
		Entry("when it is cut at the registry's own limit", 205, paging{maxPageSize: 100}, 3),
		Entry("when the registry does not page", 1210, paging{ignoresN: true, ignoresLast: true}, 1),
		Entry("when it only looks cut", 100, paging{ignoresLast: true}, 2),
		Entry("when it only looks cut, and the registry refuses last", 100, paging{refusesLast: true}, 2),
		Entry("when it is cut at n, and the registry ignores last", 1202, paging{ignoresLast: true}, 3),
		Entry("when it is cut at n, and the registry refuses last", 1202, paging{refusesLast: true}, 3),
	)

	It("is an error if its last page cannot be read", func() {
		Expect(highest(listing(1202, paging{failsLater: true}))).To(failWith(imageinfo.Unreachable, "HTTP 502"))
		Expect(highest(listing(1202, paging{maxPageSize: 1000, ignoresLast: true}))).To(failWith(imageinfo.BadResponse, "lists only 1000 tags"))
	})

	DescribeTable("is an error if it is empty", func(body string) {
		Expect(highest(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, body) })).
			To(failWith(imageinfo.BadResponse, "lists no tags"))
	}, Entry(nil, `{"errors":[{"code":"UNAVAILABLE"}]}`), Entry(nil, `{"tags":null}`))
})
