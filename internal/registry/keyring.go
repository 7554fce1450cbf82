package registry

import (
	"encoding/base64"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/google/go-containerregistry/pkg/authn"
	corev1 "k8s.io/api/core/v1"

	"shipkeeper.dev/shipkeeper/internal/imageinfo"
)

// credential logs in to a registry. The zero value is anonymous.
type credential struct {
	username, password           string
	identityToken, registryToken string
}

// basic returns the user name and password as HTTP encodes them, or "" if there are none.
func (c credential) basic() string {
	if c.username == "" && c.password == "" {
		return ""
	}
	return base64.StdEncoding.EncodeToString([]byte(c.username + ":" + c.password))
}

// keyring is the content of pull secrets.
type keyring []keyringEntry

type keyringEntry struct {
	key        location
	credential credential
}

// parseKeyring reads a pull secret of either type. As in the kubelet, one bad entry makes the whole Secret invalid.
func parseKeyring(secret *corev1.Secret) (keyring, bool) {
	var config struct {
		Auths map[string]authn.AuthConfig `json:"auths"`
	}
	var err error
	if secret.Type == corev1.SecretTypeDockercfg {
		err = json.Unmarshal(secret.Data[corev1.DockerConfigKey], &config.Auths)
	} else {
		err = json.Unmarshal(secret.Data[corev1.DockerConfigJsonKey], &config)
	}
	if err != nil {
		return nil, false
	}
	var ring keyring
	for _, key := range slices.Sorted(maps.Keys(config.Auths)) {
		auth := config.Auths[key]
		ring = append(ring, keyringEntry{key: parseKey(key), credential: credential{
			username: auth.Username, password: auth.Password, identityToken: auth.IdentityToken, registryToken: auth.RegistryToken,
		}})
	}
	return ring, true
}

// parseKey reads a key such as "registry.example:5000/shop" or "https://index.docker.io/v1/".
func parseKey(key string) location {
	key = strings.TrimPrefix(strings.TrimPrefix(key, "https://"), "http://")
	host, path, _ := strings.Cut(key, "/")
	if strings.HasPrefix(path, "v1/") || strings.HasPrefix(path, "v2/") {
		path = path[len("v1/"):]
	}
	return location{host: strings.ToLower(host), path: path}
}

// lookup returns the credentials that the kubelet would try from a pod's pull secrets. The kubelet reads only user names and
// passwords, so an entry with neither is anonymous. The key index.docker.io is used only if no other key matches.
func (k keyring) lookup(l location) []credential {
	found := k.match(l)
	if len(found) == 0 && l.host == imageinfo.DockerHub {
		for _, entry := range k {
			if entry.key == (location{host: "index." + imageinfo.DockerHub}) {
				found = append(found, entry.credential)
			}
		}
	}
	for i, c := range found {
		found[i] = credential{username: c.username, password: c.password}
	}
	return found
}

// lookupForNode is lookup for credentials that are configured on nodes. The container runtime may read those itself, so tokens
// are used too, and every name of Docker Hub matches.
func (k keyring) lookupForNode(l location) []credential {
	k = slices.Clone(k)
	for i := range k {
		k[i].key.host = splitLocation(k[i].key.host).host
	}
	return slices.DeleteFunc(k.match(splitLocation(l.String())), func(c credential) bool { return c == credential{} })
}

// match compares the host by a glob for each label, the port exactly and the path by prefix. The most specific key is first.
func (k keyring) match(l location) []credential {
	host, port := splitPort(l.host)
	var matches keyring
	for _, entry := range k {
		keyHost, keyPort := splitPort(entry.key.host)
		if keyPort == port && matchHost(keyHost, host) && strings.HasPrefix(l.path, entry.key.path) {
			matches = append(matches, entry)
		}
	}
	slices.SortStableFunc(matches, func(a, b keyringEntry) int { return strings.Compare(b.key.String(), a.key.String()) })
	var found []credential
	for _, entry := range matches {
		found = append(found, entry.credential)
	}
	return found
}
