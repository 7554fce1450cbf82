package registry

import (
	"bytes"
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	corev1 "k8s.io/api/core/v1"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/imageinfo"
	"shipkeeper.dev/shipkeeper/internal/kube"
	"shipkeeper.dev/shipkeeper/internal/signature"
)

// A policy's trusted root is in a ConfigMap.
// +kubebuilder:rbac:groups="",resources=configmaps,verbs=get

const (
	// maxSignatures is how many signatures of one image are read in each of cosign's two formats. They are the last in the list.
	maxSignatures = 16
	// maxSignatureBytes is many times the size of a bundle with a certificate, a log entry and a timestamp.
	maxSignatureBytes = 128 << 10
	// emptyConfig is the artifact type that some clients and registries give a bundle in a list of referrers.
	emptyConfig = "application/vnd.oci.empty.v1+json"
)

// signatureList says where an image's signatures of one format are.
type signatureList struct {
	// manifests holds digests: that of the .sig tag, or those of the referrers that may be signatures.
	manifests []string
	attested  bool
	truncated bool
}

func (l signatureList) size() int { return stringsSize(l.manifests) }

// verdictKey names the verdict on one manifest of signatures, which cannot change.
type verdictKey struct {
	object
	signed, trust string
}

// verify returns nil if a signature of the digest verifies. One that does outweighs a failure to read another.
func (r repository) verify(ctx context.Context, digest string, trust *imageinfo.Trust) *checkError {
	root, failure := r.trustedRoot(ctx, trust)
	if failure != nil {
		return failure
	}
	verifier, err := signature.NewVerifier(trust, root)
	if err != nil {
		return failf(imageinfo.Unverified, "cannot be verified, as %s", err)
	}
	trustID := trust.ID + kube.Hash(root)
	best, truncated := signature.Unsigned, false
	for _, find := range []func(context.Context, string) (signatureList, *checkError){r.signatureTag, r.referrers} {
		list, err := find(ctx, digest)
		failure, truncated = cmp.Or(failure, err), truncated || list.truncated
		if list.attested {
			best = max(best, signature.AttestationOnly)
		}
		for _, manifest := range list.manifests {
			key := verdictKey{object{r.path, manifest}, digest, trustID}
			verdict, err := getImmutable(r.check, &r.verdicts, key, func() (signature.Verdict, *checkError) {
				return r.judge(ctx, verifier, manifest, digest)
			})
			if verdict == signature.Verified {
				return nil
			}
			best, failure = max(best, verdict), cmp.Or(failure, err)
		}
	}
	if failure == nil && best == signature.Unsigned {
		var attestations signatureList
		if attestations, failure = r.cosignTag(ctx, digest, ".att"); len(attestations.manifests) > 0 {
			best = signature.AttestationOnly
		}
	}
	switch {
	case failure != nil:
		return failure
	case truncated:
		return failf(imageinfo.Unverified, "%s. Only its last %d signatures are read", best, maxSignatures)
	}
	return failf(imageinfo.Unverified, "%s", best)
}

// trustedRoot returns nil for a Trust with no identities.
func (r repository) trustedRoot(ctx context.Context, trust *imageinfo.Trust) ([]byte, *checkError) {
	if trust.Root.Name == "" {
		return nil, nil
	}
	var stored corev1.ConfigMap
	if err := r.checker.credentials.read(ctx, "ConfigMap", trust.Root, &stored); err != nil {
		return nil, failf(imageinfo.Unverified, "cannot be verified, as %s", err.Message)
	}
	if root := stored.Data[v1alpha1.TrustedRootKey]; root != "" {
		return []byte(root), nil
	}
	return nil, failf(imageinfo.Unverified, "cannot be verified, as ConfigMap %s has no key %s", trust.Root, v1alpha1.TrustedRootKey)
}

func (r repository) signatureTag(ctx context.Context, digest string) (signatureList, *checkError) {
	return r.cosignTag(ctx, digest, ".sig")
}

func (r repository) cosignTag(ctx context.Context, digest, suffix string) (signatureList, *checkError) {
	tag := strings.Replace(digest, ":", "-", 1) + suffix
	return getFresh(r.check, &r.signatureLists, object{r.path, tag}, func() (list signatureList, _ *checkError) {
		got, err := r.get(ctx, opSignature, tag)
		if err == nil {
			list.manifests = []string{got.Digest.String()}
		} else if err.hasStatus(http.StatusNotFound) {
			err = nil
		}
		return list, err
	})
}

// referrers uses the referrers API, or the fallback tag on a registry that has none.
func (r repository) referrers(ctx context.Context, digest string) (signatureList, *checkError) {
	return getFresh(r.check, &r.signatureLists, object{r.path, digest}, func() (list signatureList, _ *checkError) {
		var found *v1.IndexManifest
		err := r.do(opSignature, "the referrers of "+r.subject(digest), func(c *call) error {
			puller, repo, err := c.puller()
			if err != nil {
				return err
			}
			index, err := remote.Referrers(repo.Digest(digest), remote.Reuse(puller), remote.WithContext(ctx))
			if err == nil {
				found, err = index.IndexManifest()
			}
			return err
		})
		if err != nil {
			return list, err
		}
		for _, referrer := range slices.Backward(found.Manifests) {
			switch predicate := referrer.Annotations[signature.PredicateAnnotation]; {
			case !strings.HasPrefix(referrer.ArtifactType, signature.BundleMediaType) && referrer.ArtifactType != emptyConfig:
			case predicate != "" && predicate != signature.SignPredicate:
				list.attested = true
			case len(list.manifests) == maxSignatures:
				list.truncated = true
			default:
				list.manifests = append(list.manifests, referrer.Digest.String())
			}
		}
		return list, nil
	})
}

// judge returns the best verdict on the signatures in one manifest.
func (r repository) judge(ctx context.Context, verifier *signature.Verifier, manifest, digest string) (best signature.Verdict, _ *checkError) {
	got, failure := r.get(ctx, opSignature, manifest)
	if failure != nil {
		return best, failure
	}
	parsed, err := v1.ParseManifest(bytes.NewReader(got.Manifest))
	if err != nil {
		return signature.Malformed, nil //nolint:nilerr // That is the verdict.
	}
	if predicate := parsed.Annotations[signature.PredicateAnnotation]; predicate != "" && predicate != signature.SignPredicate {
		return signature.AttestationOnly, nil
	}
	layers := parsed.Layers[max(0, len(parsed.Layers)-maxSignatures):]
	if parsed.Subject != nil {
		// A referrer holds one bundle.
		layers = layers[:min(len(layers), 1)]
	}
	for _, layer := range layers {
		verdict, err := r.judgeLayer(ctx, verifier, layer, digest)
		if verdict == signature.Verified {
			return verdict, nil
		}
		best, failure = max(best, verdict), cmp.Or(failure, err)
	}
	return best, failure
}

func (r repository) judgeLayer(ctx context.Context, verifier *signature.Verifier, layer v1.Descriptor, digest string) (signature.Verdict, *checkError) {
	isBundle := strings.HasPrefix(string(layer.MediaType), signature.BundleMediaType)
	switch {
	case !isBundle && layer.MediaType != signature.SimpleSigningMediaType:
		return signature.Unsigned, nil
	case layer.Size > maxSignatureBytes:
		return signature.TooLarge, nil
	}
	var content []byte
	err := r.do(opSignature, "a signature of "+r.subject(digest), func(c *call) (err error) {
		content, err = c.blob(ctx, layer.Digest.String())
		return err
	})
	switch {
	case err != nil:
		return signature.Unsigned, err
	case len(content) > maxSignatureBytes:
		return signature.TooLarge, nil
	case isBundle:
		return verifier.Bundle(content, digest), nil
	}
	return verifier.SimpleSigning(content, layer.Annotations, digest), nil
}
