package receiver

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"shipkeeper.dev/shipkeeper/internal/imageinfo"
)

const (
	maxPaths      = 32
	maxPathLength = 255
)

var (
	errUnknownForm = errors.New(`not a known notification: send JSON such as {"repository": "registry.example/shop/api"}`)
	errBadName     = errors.New("the notification names no valid repository")
	errTooMany     = errors.New("the notification names more than 32 repositories")

	pathSyntax = regexp.MustCompile(`^[a-z0-9][a-z0-9._-]*(/[a-z0-9][a-z0-9._-]*)*$`)
)

// payload has the fields that are read from the notifications of all supported registries.
type payload struct {
	// Repository is a string in the plain form and from Quay, and an object from Docker Hub and GitHub.
	Repository json.RawMessage `json:"repository"`
	DockerURL  string          `json:"docker_url"` // Quay

	event          // Azure
	Events []event `json:"events"` // distribution

	Type      string    `json:"type"`       // Harbor
	EventData eventData `json:"event_data"` // Harbor
	Data      eventData `json:"data"`       // Harbor as a CloudEvent, and JFrog
	EventType string    `json:"event_type"` // JFrog

	Package         *githubPackage `json:"package"`
	RegistryPackage *githubPackage `json:"registry_package"`
	Zen             string         `json:"zen"` // GitHub's ping
}

type event struct {
	Action string `json:"action"`
	Target struct {
		Repository string `json:"repository"`
		MediaType  string `json:"mediaType"`
	} `json:"target"`
}

type eventData struct {
	Repository struct {
		FullName string `json:"repo_full_name"`
	} `json:"repository"`
	RepoKey   string `json:"repo_key"`
	ImageName string `json:"image_name"`
	Path      string `json:"path"`
}

// imagePath returns the full name of an image in Artifactory, whose image_name may be only the last part. The path field ends
// with the tag and the manifest's file: team/web/1.0/manifest.json.
func (d eventData) imagePath() string {
	name := strings.Trim(d.Path, "/")
	if strings.HasSuffix(name, "manifest.json") {
		name = path.Dir(name)
	}
	if name = path.Dir(name); strings.HasSuffix(name, "/"+d.ImageName) {
		return name
	}
	return d.ImageName
}

type githubPackage struct {
	Name      string `json:"name"`
	Namespace string `json:"namespace"`
	Owner     struct {
		Login string `json:"login"`
	} `json:"owner"`
}

// parse returns the paths of the repositories that a notification is about: none for an event that changes no tag.
func parse(body []byte) ([]string, error) {
	// GitHub sends a form unless told otherwise.
	if bytes.HasPrefix(body, []byte("payload=")) {
		form, _ := url.ParseQuery(string(body))
		body = []byte(form.Get("payload"))
	}
	var p payload
	if json.Unmarshal(bytes.TrimPrefix(body, []byte("\ufeff")), &p) != nil {
		return nil, errUnknownForm
	}
	paths, err := p.paths()
	if err != nil {
		return nil, err
	}
	for i := range paths {
		paths[i] = strings.ToLower(paths[i])
		if len(paths[i]) > maxPathLength || !pathSyntax.MatchString(paths[i]) {
			return nil, errBadName
		}
	}
	slices.Sort(paths)
	if paths = slices.Compact(paths); len(paths) > maxPaths {
		return nil, errTooMany
	}
	return paths, nil
}

// paths returns the repositories whose tags may have changed. Pulls must be ignored: a registry reports the operator's own
// checks as pulls, which would cause a loop.
func (p *payload) paths() ([]string, error) {
	harbor := cmp.Or(p.EventData.Repository.FullName, p.Data.Repository.FullName)
	switch github := cmp.Or(p.Package, p.RegistryPackage); {
	case github != nil:
		return []string{cmp.Or(github.Namespace, github.Owner.Login) + "/" + github.Name}, nil
	case p.Zen != "":
		return nil, nil
	case p.Events != nil:
		return changedRepositories(p.Events), nil
	case p.Action != "":
		return changedRepositories([]event{p.event}), nil
	case harbor != "" && slices.Contains(harborChanges, p.Type):
		return []string{harbor}, nil
	case p.Data.ImageName != "" && p.Data.RepoKey != "":
		// Artifactory serves a repository under its key, or on a host name or port of its own.
		return []string{p.Data.RepoKey + "/" + p.Data.imagePath(), p.Data.imagePath()}, nil
	case p.Repository != nil:
		return p.namedRepository()
	case p.Type != "" || p.EventType != "":
		return nil, nil
	default:
		return nil, errUnknownForm
	}
}

var harborChanges = []string{"PUSH_ARTIFACT", "DELETE_ARTIFACT", "harbor.artifact.pushed", "harbor.artifact.deleted"}

func changedRepositories(events []event) []string {
	var paths []string
	for _, e := range events {
		layer := e.Target.MediaType == "application/octet-stream"
		if (e.Action == "push" || e.Action == "delete") && !layer {
			paths = append(paths, e.Target.Repository)
		}
	}
	return paths
}

// namedRepository reads the forms that name the repository as a container's image field does.
func (p *payload) namedRepository() ([]string, error) {
	var hub struct {
		Name string `json:"repo_name"`
	}
	if json.Unmarshal(p.Repository, &hub) != nil && json.Unmarshal(p.Repository, &hub.Name) != nil {
		return nil, errUnknownForm
	}
	image, err := imageinfo.ParseImage(cmp.Or(p.DockerURL, hub.Name))
	if err != nil {
		return nil, errBadName
	}
	return []string{image.Path}, nil
}
