package publish

import (
	"context"
	"encoding/pem"
	"errors"
	"path"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	roots "golang.org/x/crypto/x509roots/fallback/bundle"

	"shipkeeper.dev/shipkeeper/hack/release/bundle"
	"shipkeeper.dev/shipkeeper/hack/release/oci"
	"shipkeeper.dev/shipkeeper/hack/release/source"
	"shipkeeper.dev/shipkeeper/hack/release/tree"
)

const (
	// user is numeric, so that a kubelet can check runAsNonRoot.
	user         = "65532:65532"
	versionLabel = "org.opencontainers.image.version"
)

func (p *Publisher) config(entrypoint string) v1.Config {
	config := v1.Config{
		Entrypoint: []string{entrypoint},
		User:       user,
		Env:        []string{"PATH=/bin"},
		Labels:     map[string]string{"org.opencontainers.image.title": source.Package, versionLabel: p.Version.String()},
	}
	if p.Credits.Repository != "" {
		config.Labels["org.opencontainers.image.source"] = p.Credits.Repository
	}
	return config
}

// OperatorImage builds the operator's image for each of Platforms. It pushes nothing.
func (p *Publisher) OperatorImage(ctx context.Context) (v1.ImageIndex, error) {
	return p.programImage(ctx, ".", "manager", trustStore())
}

// programImage holds one of the project's programs, on top of the given layers.
func (p *Publisher) programImage(ctx context.Context, goPackage, name string, base ...oci.Layer) (v1.ImageIndex, error) {
	return oci.Index(p.Platforms, func(platform v1.Platform) (v1.Image, error) {
		program, err := p.Programs.Compile(ctx, goPackage, platform)
		if err != nil {
			return nil, err
		}
		return oci.Image(platform, p.config("/"+name), append(base, oci.Layer{Programs: tree.Files{name: program}})...)
	})
}

// trustStore holds Mozilla's root certificates as go.mod pins them. The build machine's store is not used, because it may hold private CAs.
func trustStore() oci.Layer {
	var certificates []byte
	for root := range roots.Roots() {
		// Skip a root that is trusted only up to a date, because PEM cannot express that limit.
		if root.Constraint == nil {
			certificates = append(certificates, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: root.Certificate})...)
		}
	}
	return oci.Layer{Data: tree.Files{"etc/ssl/certs/ca-certificates.crt": certificates}}
}

// bundleImage has a single platform, because OLM only unpacks it and never runs it.
func bundleImage(files tree.Files) (v1.Image, error) {
	labels, err := bundle.Annotations(files)
	if err != nil {
		return nil, err
	}
	return oci.Image(v1.Platform{OS: "linux", Architecture: "amd64"}, v1.Config{Labels: labels, User: user}, oci.Layer{Data: files})
}

// catalogImage serves the catalog to OLM v0 over gRPC. OLM v1 reads it from the directory that the label names.
func (p *Publisher) catalogImage(ctx context.Context, files tree.Files) (v1.ImageIndex, error) {
	config := p.config("/bin/opm")
	config.Cmd = []string{"serve", "/configs", "--termination-log", "/tmp/termination-log"}
	config.Labels["operators.operatorframework.io.index.configs.v1"] = "/configs"
	configs := tree.Files{}
	for name, content := range files {
		configs[path.Join("configs", name)] = content
	}
	return oci.Index(p.CatalogPlatforms, func(platform v1.Platform) (v1.Image, error) {
		opm, opmErr := p.Programs.Tool(ctx, "opm", platform)
		probe, probeErr := p.Programs.Tool(ctx, "grpc_health_probe", platform)
		if err := errors.Join(opmErr, probeErr); err != nil {
			return nil, err
		}
		server := oci.Layer{Programs: tree.Files{"bin/opm": opm, "bin/grpc_health_probe": probe}, TempDirs: []string{"tmp"}}
		return oci.Image(platform, config, server, oci.Layer{Data: configs})
	})
}
