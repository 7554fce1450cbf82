package notify

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"mime"
	"net/url"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
)

const hostile = "```\n<!channel> @here <users/all> <https://evil.example|docs> [docs](https://evil.example) &amp;"

func decodeOnly[T any](requests []request) (body T) {
	GinkgoHelper()
	Expect(requests).To(HaveLen(1))
	Expect(json.Unmarshal([]byte(requests[0].Body), &body)).To(Succeed())
	return body
}

var _ = Describe("The Slack format", func() {
	It("is one text that names the target, the cause and the next command", func() {
		f := newFixture(v1alpha1.FormatSlack)
		f.rollBack(deployment("api"))
		Expect(decodeOnly[map[string]string](f.after(time.Minute))).To(Equal(map[string]string{"text": "Shipkeeper warning from `ImageWatch shop/follow`\n```\n" +
			"RollBackImage Succeeded, cause Crashing\nIt crashed. Returned\nNext: kubectl shipkeeper why deployment/api -n shop\n- Deployment shop/api\n```"}))
	})

	It("lets no stored text mention anyone, forge a link, leave the code block or reach the command", func() {
		f := newFixture(v1alpha1.FormatSlack)
		for i := range 30 {
			f.rollBack(deployment(fmt.Sprint(i, hostile, strings.Repeat("&", 200))), func(e *v1alpha1.HistoryEntry) {
				e.Messages, e.Cause, e.Action = []string{hostile}, hostile, hostile
			})
		}
		text := decodeOnly[slackBody](f.after(time.Minute)).Text
		_, block, _ := strings.Cut(strings.TrimSuffix(text, "\n```"), "\n```\n")
		Expect(block).To(And(ContainSubstring("&lt;!channel&gt;"), ContainSubstring("Next: kubectl shipkeeper history -n shop\n"), Not(MatchRegexp("[<>`]|@here"))))
		Expect(len(text)).To(BeNumerically("<", 4000))
	})
})

var _ = Describe("The CloudEvents format", func() {
	It("has what version 1.0 requires of structured mode, with a token and a signature", func() {
		f := newFixture(v1alpha1.FormatCloudEvents)
		f.secret["token"], f.secret["hmacKey"] = "bearer\n", "key"
		f.rollBack(deployment("api"))
		sent := f.after(time.Minute)
		attributes, event := decodeOnly[map[string]json.RawMessage](sent), decodeOnly[cloudEvent](sent)
		for name := range attributes {
			Expect(name).To(MatchRegexp("^[a-z0-9]{1,20}$"))
		}
		Expect(attributes).To(And(
			HaveKeyWithValue("specversion", MatchJSON(`"1.0"`)), HaveKeyWithValue("id", MatchRegexp(`^"\w+"$`)),
			HaveKeyWithValue("type", MatchJSON(`"dev.shipkeeper.rollbackimage.succeeded"`)), HaveKeyWithValue("time", MatchJSON(`"2027-01-10T06:00:00Z"`)),
			HaveKeyWithValue("datacontenttype", MatchJSON(`"application/json"`)), HaveKeyWithValue("subject", MatchJSON(`"Deployment shop/api"`)),
			HaveKeyWithValue("data", MatchJSON(`{"kind": "ImageWatch", "policy": "shop/follow", "action": "RollBackImage", "result": "Succeeded", "severity": "Warning",
				"builds": [{"from": "app:dev@sha256:bad", "to": "app:dev@sha256:good"}], "command": "kubectl shipkeeper why deployment/api -n shop", "count": 1,
				"targets": [{"kind": "Deployment", "namespace": "shop", "name": "api", "cause": "Crashing", "message": "It crashed. Returned"}]}`)),
		))
		Expect(url.Parse(event.Source)).To(HaveField("Path", "/shipkeeper.dev/ImageWatch/shop/follow"))
		mediaType, _, err := mime.ParseMediaType(sent[0].Header.Get("Content-Type"))
		Expect(mediaType, err).To(Equal("application/cloudevents+json"))

		signature := hmac.New(sha256.New, []byte("key"))
		signature.Write([]byte(sent[0].Body))
		Expect(sent[0].Header.Get(SignatureHeader)).To(Equal("sha256=" + hex.EncodeToString(signature.Sum(nil))))
		Expect(sent[0].Header.Get("Authorization")).To(Equal("Bearer bearer"))

		By("sending it again, as after a kill just before it was marked, and then a new one")
		f.histories[deployment("api")][0].Unsent = []string{"chat"}
		f.restart()
		Expect(decodeOnly[cloudEvent](f.after(time.Minute)).ID).To(Equal(event.ID))
		f.rollBack(deployment("api"))
		Expect(decodeOnly[cloudEvent](f.after(time.Minute)).ID).NotTo(Equal(event.ID))
	})
})

var _ = Describe("The Alertmanager format", func() {
	var f *fixture
	api := deployment("api")
	firing := func(still bool) OmegaMatcher {
		return HaveExactElements(And(HaveField("Labels.Name", "ShipkeeperRollBackImage"), WithTransform(func(a alert) bool { return a.EndsAt.After(f.clock.Now()) }, Equal(still))))
	}
	BeforeEach(func() {
		f = newFixture(v1alpha1.FormatAlertmanager)
		f.rollBack(api, func(e *v1alpha1.HistoryEntry) { e.Messages = []string{hostile} })
		sent := f.after(time.Second)
		Expect(sent).To(HaveExactElements(HaveField("Path", "/hooks/SECRET/api/v2/alerts")))
		Expect(decodeOnly[[]alert](sent)).To(And(firing(true), HaveEach(HaveField("Annotations.Description", Not(MatchRegexp(`[<>]|@here|\]\(`))))))
		f.after(time.Second)
	})

	It("keeps an alert firing, across a restart, until its target is well", func() {
		Expect(f.after(time.Second)).To(BeEmpty())
		Expect(decodeOnly[[]alert](f.after(refreshInterval))).To(firing(true))
		f.restart()
		f.resolved = true
		Expect(decodeOnly[[]alert](f.after(time.Second))).To(firing(false))
		Expect(f.histories[api][0].Firing).To(BeEmpty())
		Expect(f.after(time.Hour)).To(BeEmpty())
	})

	It("resolves the alert of a workload that is deleted", func() {
		delete(f.histories, api)
		Expect(decodeOnly[[]alert](f.after(time.Second))).To(firing(false))
		Expect(f.after(time.Hour)).To(BeEmpty())
	})
})
