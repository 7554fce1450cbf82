package source

import (
	"cmp"
	"fmt"
	"net/mail"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/blang/semver/v4"
)

// Release holds what differs from one build of the manifests to the next.
type Release struct {
	Version  semver.Version
	Channels Channels
	// OperatorImage and ScorecardImage are complete references.
	OperatorImage, ScorecardImage string
	// Architectures lists the CPU architectures of the operator's image.
	Architectures []string
	// CreatedAt is zero for a release that is not published.
	CreatedAt time.Time
	Credits   Credits
}

// Credits names the maintainer and the source repository of a release. Either field may be unset.
type Credits struct {
	Maintainer *mail.Address
	Repository string
}

// Channels says where a release appears in the catalog.
type Channels struct {
	// Names lists the channels that get the release.
	Names []string
	// Default is the package's default channel, which may be one that only earlier releases are in.
	Default string
}

// Preferred returns the channel to subscribe to for this release.
func (c Channels) Preferred() string {
	if slices.Contains(c.Names, c.Default) {
		return c.Default
	}
	return c.Names[0]
}

// channelName excludes what YAML would not read as a string, because operator-sdk writes the names without quotes.
var channelName = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9._-]*$`)

// ParseChannels reads a comma-separated list of channels. An empty defaultChannel means the first of them.
func ParseChannels(list, defaultChannel string) (Channels, error) {
	names := strings.Split(list, ",")
	channels := Channels{Names: names, Default: cmp.Or(defaultChannel, names[0])}
	if slices.ContainsFunc(names, func(name string) bool { return !channelName.MatchString(name) }) {
		return channels, fmt.Errorf("CHANNELS %q is not a list of names that start with a letter, such as stable,fast", list)
	}
	if !channelName.MatchString(channels.Default) {
		return channels, fmt.Errorf("DEFAULT_CHANNEL %q is not one name that starts with a letter, such as stable", defaultChannel)
	}
	return channels, nil
}

// ParseVersion reads the variable VERSION.
func ParseVersion(text string) (semver.Version, error) {
	version, err := semver.Parse(text)
	if err != nil {
		return version, fmt.Errorf("VERSION %q is not a semantic version, such as 0.2.0", text)
	}
	return version, nil
}

// ParseCredits reads a maintainer as "Name <address>" and a repository as a URL. Either may be empty.
func ParseCredits(maintainer, repository string) (Credits, error) {
	credits := Credits{Repository: strings.TrimSuffix(repository, "/")}
	if maintainer != "" {
		address, err := mail.ParseAddress(maintainer)
		if err != nil || address.Name == "" {
			return credits, fmt.Errorf("MAINTAINER %q is not of the form 'Name <address>'", maintainer)
		}
		credits.Maintainer = address
	}
	if repository != "" {
		if parsed, err := url.Parse(repository); err != nil || parsed.Scheme != "https" || parsed.Host == "" {
			return credits, fmt.Errorf("REPOSITORY %q is not an https URL", repository)
		}
	}
	return credits, nil
}

// CSVName is the name of a version's ClusterServiceVersion.
func CSVName(version semver.Version) string {
	return fmt.Sprintf("%s.v%s", Package, version)
}

// SkipRange lets every earlier version upgrade straight to this one.
func SkipRange(version semver.Version) string {
	return "<" + version.String()
}
