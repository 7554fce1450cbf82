package registry

import (
	"fmt"
	"net"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"shipkeeper.dev/shipkeeper/internal/imageinfo"
)

var locationSyntax = regexp.MustCompile(`^([a-zA-Z0-9*.-]+|\[[0-9a-fA-F:]+\])(:[0-9]{1,5})?(/[a-z0-9._-]+)*$`)

// location is a repository, or a prefix of repositories.
type location struct {
	host string // with its port, if it has one
	path string
}

func (l location) String() string { return path.Join(l.host, l.path) }

func imageLocation(image imageinfo.Image) location { return splitLocation(image.Repository()) }

func splitLocation(s string) location {
	host, rest, _ := strings.Cut(s, "/")
	host = strings.ToLower(host)
	if host == "index.docker.io" || host == "registry-1.docker.io" {
		host = imageinfo.DockerHub
	}
	return location{host: host, path: strings.Trim(rest, "/")}
}

func parseLocation(s string) (location, error) {
	if !locationSyntax.MatchString(strings.TrimSuffix(s, "/")) {
		return location{}, fmt.Errorf("%q is not a registry: write host[:port], with no scheme", s)
	}
	return splitLocation(s), nil
}

// within returns what is left of the path below prefix, which must end at a slash.
func (l location) within(prefix string) (string, bool) {
	if prefix == "" {
		return l.path, true
	}
	rest, ok := strings.CutPrefix(l.path+"/", prefix+"/")
	return strings.TrimSuffix(rest, "/"), ok
}

func splitPort(hostPort string) (host, port string) {
	if host, port, err := net.SplitHostPort(hostPort); err == nil {
		return host, port
	}
	return strings.Trim(hostPort, "[]"), ""
}

// matchHost matches label by label, as the kubelet does: "*.example" covers "a.example" and not "a.b.example".
func matchHost(pattern, host string) bool {
	return slices.EqualFunc(strings.Split(pattern, "."), strings.Split(host, "."), func(glob, label string) bool {
		ok, _ := path.Match(glob, label)
		return ok
	})
}

func splitList(list string) []string {
	return strings.FieldsFunc(list, func(r rune) bool { return r == ',' || unicode.IsSpace(r) })
}

// patterns is a list of registries from a flag. An entry without a port covers every port.
type patterns []location

func parsePatterns(list string, allowPath bool) (patterns, error) {
	var all patterns
	for _, entry := range splitList(list) {
		l, err := parseLocation(entry)
		if err != nil {
			return nil, err
		}
		if l.path != "" && !allowPath {
			return nil, fmt.Errorf("%q has a path: write %s", entry, l.host)
		}
		all = append(all, l)
	}
	return all, nil
}

func (p patterns) match(l location) bool {
	host, port := splitPort(l.host)
	return slices.ContainsFunc(p, func(pattern location) bool {
		wantHost, wantPort := splitPort(pattern.host)
		_, inside := l.within(pattern.path)
		return inside && matchHost(wantHost, host) && (wantPort == "" || wantPort == port)
	})
}

// mirrors is the list from --registry-mirrors, with the most specific entry first.
type mirrors []mirror

type mirror struct{ from, to location }

func parseMirrors(list string) (mirrors, error) {
	var all mirrors
	for _, entry := range splitList(list) {
		from, to, ok := strings.Cut(entry, "=")
		if !ok || strings.Contains(entry, "*") {
			return nil, fmt.Errorf("%q is not a mirror: write from=to with no wildcard, such as docker.io=mirror.example/hub", entry)
		}
		var m mirror
		var err error
		if m.from, err = parseLocation(from); err != nil {
			return nil, err
		}
		if m.to, err = parseLocation(to); err != nil {
			return nil, err
		}
		if slices.ContainsFunc(all, func(other mirror) bool { return other.from == m.from }) {
			return nil, fmt.Errorf("%s has two mirrors: keep one", m.from)
		}
		all = append(all, m)
	}
	slices.SortStableFunc(all, func(a, b mirror) int { return len(b.from.path) - len(a.from.path) })
	return all, nil
}

// apply returns where to check a repository.
func (ms mirrors) apply(l location) location {
	for _, m := range ms {
		if rest, inside := l.within(m.from.path); inside && l.host == m.from.host {
			return location{host: m.to.host, path: path.Join(m.to.path, rest)}
		}
	}
	return l
}
