package registry_test

import (
	"io"
	"net/http"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"shipkeeper.dev/shipkeeper/internal/imageinfo"
	"shipkeeper.dev/shipkeeper/internal/registry"
	"shipkeeper.dev/shipkeeper/internal/registry/registrytest"
)

func mustRange(text string) imageinfo.Range {
	GinkgoHelper()
	rng, err := imageinfo.ParseRange(text)
	Expect(err).NotTo(HaveOccurred())
	return rng
}

var _ = Describe("A semver check", func() {
	var server *registrytest.Server
	BeforeEach(func() { server = newServer() })
	// highest runs a semver check. page returns the tags and the Link header for each value of "last".
	highest := func(page func(last string) (tags, link string)) imageinfo.Answer {
		GinkgoHelper()
		server.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
			if r.URL.Path != "/v2/redis/tags/list" {
				return false
			}
			tags, link := page(r.FormValue("last"))
			w.Header().Set("Link", link)
			_, _ = io.WriteString(w, `{"tags":[`+tags+`]}`)
			return true
		})
		r, rng := request(server.Host()+"/redis:7.4.1-alpine"), mustRange("~7.4")
		return start(registrytest.Options(server)).await(func(p *registry.Pass) imageinfo.Answer { return p.Highest(r, rng) })
	}
	const next = `</v2/redis/tags/list?last=x>; rel="next"`

	It("reads every page, and only from the registry itself", func() {
		digest := server.Push("redis", "7.4.3-alpine", "3")
		Expect(highest(func(last string) (string, string) {
			switch last {
			case "":
				return `"7.4.1-alpine"`, `</v2/redis/tags/list?n=1&last=a>; rel="next"`
			case "a":
				return `"7.4.2-alpine"`, `</first?last=>; rel="prev", <https://elsewhere.example/tags?last=b>; rel=next`
			default:
				return `"7.4.3-alpine","latest"`, ""
			}
		})).To(And(haveDigest(digest), HaveField("Tag", "7.4.3-alpine")))
		Expect(count(server, "GET")).To(Equal(3))
	})

	It("gives up on pages that together are past the size limit", func() {
		Expect(highest(func(last string) (string, string) {
			if last == "" {
				return strings.Repeat(" ", 2<<10), next
			}
			return strings.Repeat(" ", 16<<20-1<<10), ""
		})).To(failWith(imageinfo.BadResponse, "size limit of 16 MiB"))
	})

	DescribeTable("gives up on a list", func(tag string, times int, link, message string) {
		tags := strings.Repeat(tag+",", times) + tag
		Expect(highest(func(string) (string, string) { return tags, link })).To(failWith(imageinfo.BadResponse, message))
	},
		Entry("that never ends", `"a"`, 0, next, "more than 1000 pages"),
		Entry("of too many versions", `"1"`, 50_000, "", "more than 50000 versions"),
		Entry("that is not JSON", `<`, 0, "", "sent no list"),
	)
})
