package operator

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"log/slog"
	"net"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/utils/clock"

	"shipkeeper.dev/shipkeeper/internal/notify"
)

// Off, as an address, turns a listener off.
const Off = "0"

// Options holds the settings that all kinds share.
type Options struct {
	// Clock has no flag. It is nil for the real clock, and tests set one that they can step.
	Clock clock.PassiveClock

	// Namespace is the operator's own.
	Namespace string
	// Watched lists the namespaces to act in. Empty means all.
	Watched         []string
	AdminNamespaces []string
	// MaxDisruptions is 0 for no cap.
	MaxDisruptions int
	Notify         notify.Options

	LeaderElect      bool
	LeaderElectionID string

	MetricsAddress, ProbeAddress, WebhookAddress, PprofAddress string
	MetricsCertDir, WebhookCertDir                             string
	// These three are used when there are no certificate files, and the operator issues its own certificate.
	WebhookSecret, WebhookService, WebhookConfiguration string

	LogLevel slog.Level
	// MemoryLimit is in bytes. 0 means unknown.
	MemoryLimit int64
	Version     bool
}

// Bind declares the flags.
func (o *Options) Bind(flags *flag.FlagSet) {
	flags.Func("namespace", "The operator's own namespace. Default: POD_NAMESPACE.", func(name string) error {
		o.Namespace = name
		return checkNamespace(name)
	})
	flags.Func("watch-namespace", "The namespaces to act in, comma-separated. Default: WATCH_NAMESPACE, or all.", namespacesInto(&o.Watched))
	flags.Func("admin-namespaces",
		"Where a TaintPolicy, a namespaceSelector or a mandatory policy counts, comma-separated. Default: the operator's own, or none if only some are watched.",
		namespacesInto(&o.AdminNamespaces))
	flags.Func("max-disruptions", "How many workloads may be disrupted at one time, over all policies. Default: 0, for no cap.", func(text string) (err error) {
		if o.MaxDisruptions, err = strconv.Atoi(text); err != nil || o.MaxDisruptions < 0 {
			return errors.New("write a whole number, or 0 for no cap")
		}
		return nil
	})
	flags.Func("allowed-notification-hosts",
		"The hosts that a policy outside the admin namespaces may notify, as host[:port] with * for any text, comma-separated. Default: none.",
		o.Notify.SetAllowedHosts)
	flags.BoolVar(&o.LeaderElect, "leader-elect", true, "Act only while holding the lease.")
	flags.StringVar(&o.LeaderElectionID, "leader-election-id", "shipkeeper", "The name of the lease.")
	address(flags, &o.MetricsAddress, "metrics-bind-address", ":8443", "Where to serve metrics, over HTTPS with Kubernetes authentication.")
	address(flags, &o.ProbeAddress, "health-probe-bind-address", ":8081", "Where to serve /healthz and /readyz.")
	address(flags, &o.WebhookAddress, "webhook-bind-address", ":9443", "Where to serve the webhooks.")
	address(flags, &o.PprofAddress, "pprof-bind-address", Off, "Where to serve Go profiles, with no authentication.")
	flags.StringVar(&o.MetricsCertDir, "metrics-cert-dir", "", "A folder with tls.crt and tls.key for the metrics. Default: self-signed.")
	flags.StringVar(&o.WebhookCertDir, "webhook-cert-dir", "/tmp/k8s-webhook-server/serving-certs",
		"A folder with tls.crt and tls.key, as OLM provides. Without them, the operator keeps its own certificate.")
	flags.StringVar(&o.WebhookSecret, "webhook-secret", "shipkeeper-webhook-certificate", "The Secret that holds the operator's own certificate.")
	flags.StringVar(&o.WebhookService, "webhook-service", "shipkeeper-webhook", "The Service that this certificate is for.")
	flags.StringVar(&o.WebhookConfiguration, "webhook-configuration", "shipkeeper-webhooks",
		"The MutatingWebhookConfiguration that is to trust it. So is the one with "+nodeConfigurationSuffix+" after this name, if it exists.")
	flags.Func("log-level", "One of debug, info, warn and error. Default: info.", func(text string) error {
		if o.LogLevel.UnmarshalText([]byte(text)) != nil {
			return errors.New("write debug, info, warn or error")
		}
		return nil
	})
	flags.Func("memory-limit", "The container's memory limit, which the Go runtime then keeps under.", func(text string) error {
		limit, err := resource.ParseQuantity(text)
		if err != nil || limit.Sign() < 0 {
			return errors.New("write a size, such as 512Mi")
		}
		o.MemoryLimit = limit.Value()
		return nil
	})
	flags.BoolVar(&o.Version, "version", false, "Print the version.")
}

func address(flags *flag.FlagSet, into *string, name, defaultValue, usage string) {
	*into = defaultValue
	flags.Func(name, fmt.Sprintf("%s %s turns it off. Default: %s.", usage, Off, defaultValue), func(text string) error {
		*into = text
		if _, _, err := splitAddress(text); err != nil && text != Off {
			return fmt.Errorf("write [host]:port, such as :8080, or %s for off", Off)
		}
		return nil
	})
}

func splitAddress(address string) (string, int, error) {
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return "", 0, err
	}
	number, err := strconv.ParseUint(port, 10, 16)
	return host, int(number), err
}

func namespacesInto(into *[]string) func(string) error {
	return func(list string) error {
		// An empty list must not be nil, because nil means that the default applies.
		*into = []string{}
		for name := range strings.SplitSeq(list, ",") {
			if name = strings.TrimSpace(name); name == "" || slices.Contains(*into, name) {
				continue
			}
			if err := checkNamespace(name); err != nil {
				return err
			}
			*into = append(*into, name)
		}
		return nil
	}
}

func checkNamespace(name string) error {
	if len(validation.IsDNS1123Label(name)) > 0 {
		return fmt.Errorf("%q is not a namespace's name: write lower-case letters, digits and '-'", name)
	}
	return nil
}

// Variable returns the environment variable that stands for a flag.
func Variable(flagName string) string {
	return "SHIPKEEPER_" + strings.ToUpper(strings.ReplaceAll(flagName, "-", "_"))
}

// Parse sets the flags from the environment and then from args, and works out the defaults that depend on others.
// An empty variable counts as unset. It prints nothing, and returns flag.ErrHelp for -h.
func (o *Options) Parse(flags *flag.FlagSet, args []string, getenv func(string) string) error {
	sources := [][2]string{{"POD_NAMESPACE", "namespace"}, {"WATCH_NAMESPACE", "watch-namespace"}}
	flags.VisitAll(func(f *flag.Flag) { sources = append(sources, [2]string{Variable(f.Name), f.Name}) })
	for _, source := range sources {
		variable, name := source[0], source[1]
		if value := getenv(variable); value != "" {
			if err := flags.Set(name, value); err != nil {
				return fmt.Errorf("invalid value %q for %s: %w", value, variable, err)
			}
		}
	}
	flags.SetOutput(io.Discard)
	switch err := flags.Parse(args); {
	case err != nil:
		return err
	case flags.NArg() > 0:
		return fmt.Errorf("unexpected argument %q: every setting is a flag, as in --leader-elect=false", flags.Arg(0))
	case o.Namespace == "" && !o.Version:
		return errors.New("the operator's namespace is unknown: set POD_NAMESPACE or --namespace")
	}
	if o.AdminNamespaces == nil && len(o.Watched) == 0 {
		o.AdminNamespaces = []string{o.Namespace}
	}
	return nil
}
