package operator_test

import (
	"flag"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"shipkeeper.dev/shipkeeper/internal/operator"
)

func TestOperator(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Flags")
}

type environment = map[string]string

func parse(env environment, args ...string) (operator.Options, error) {
	var options operator.Options
	flags := flag.NewFlagSet("manager", flag.ContinueOnError)
	options.Bind(flags)
	err := options.Parse(flags, args, func(name string) string {
		if value, set := env[name]; set || name != "POD_NAMESPACE" {
			return value
		}
		return "own"
	})
	return options, err
}

var _ = Describe("Settings", func() {
	It("come from the environment, unless a flag is given", func() {
		options, err := parse(environment{"SHIPKEEPER_LEADER_ELECT": "false", "SHIPKEEPER_WEBHOOK_SECRET": "a"}, "--webhook-secret=b")
		Expect(err).NotTo(HaveOccurred())
		Expect(options.LeaderElect).To(BeFalse())
		Expect(options.WebhookSecret).To(Equal("b"))
	})

	DescribeTable("give the admin namespaces", func(env environment, args, watched, admin []string) {
		options, err := parse(env, args...)
		Expect(err).NotTo(HaveOccurred())
		Expect(options.Watched).To(HaveExactElements(watched))
		Expect(options.AdminNamespaces).To(HaveExactElements(admin))
	},
		Entry("the operator's own", nil, nil, nil, []string{"own"}),
		Entry("its own if WATCH_NAMESPACE is empty", environment{"WATCH_NAMESPACE": ""}, nil, nil, []string{"own"}),
		Entry("none if only some are watched", environment{"WATCH_NAMESPACE": "a, b,a"}, nil, []string{"a", "b"}, nil),
		Entry("those named", environment{"WATCH_NAMESPACE": "a", "SHIPKEEPER_ADMIN_NAMESPACES": "x,y"}, nil, []string{"a"}, []string{"x", "y"}),
		Entry("none if the flag is empty", nil, []string{"--admin-namespaces="}, nil, nil),
	)

	DescribeTable("are refused in one line that names the cause", func(env environment, args []string, cause string) {
		_, err := parse(env, args...)
		Expect(err).To(MatchError(And(ContainSubstring(cause), Not(ContainSubstring("\n")))))
	},
		Entry("an unknown flag", nil, []string{"--leader"}, "not defined: -leader"),
		Entry("a stray word", nil, []string{"--leader-elect", "false"}, `unexpected argument "false"`),
		Entry("an address without a port", nil, []string{"--metrics-bind-address=8443"}, "write [host]:port"),
		Entry("a bad level", environment{"SHIPKEEPER_LOG_LEVEL": "loud"}, nil, `"loud" for SHIPKEEPER_LOG_LEVEL: write debug`),
		Entry("a bad namespace", environment{"WATCH_NAMESPACE": "a;b"}, nil, `WATCH_NAMESPACE: "a;b" is not a namespace's name`),
		Entry("a negative cap", environment{"SHIPKEEPER_MAX_DISRUPTIONS": "-1"}, nil, "write a whole number"),
		Entry("a URL for a host", nil, []string{"--allowed-notification-hosts=a.example, https://b.example/"}, `"https://b.example/" is not a host`),
		Entry("no namespace of its own", environment{"POD_NAMESPACE": ""}, nil, "set POD_NAMESPACE"),
	)
})
