package e2e_test

import (
	"context"
	"encoding/json"
	"io"
	"log"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	. "shipkeeper.dev/shipkeeper/test/e2e/framework"
)

// referrersRegistry has the referrers API, which the cluster's own registry lacks. It logs the operator's requests.
type referrersRegistry struct {
	host     string
	mutex    sync.Mutex
	requests []string
}

func startReferrersRegistry() *referrersRegistry {
	GinkgoHelper()
	r, handler := &referrersRegistry{}, registry.New(registry.WithReferrersSupport(true), registry.Logger(log.New(io.Discard, "", 0)))
	r.host = Listen(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if request.UserAgent() == "shipkeeper" {
			r.mutex.Lock()
			r.requests = append(r.requests, request.Method+" "+request.URL.Path)
			r.mutex.Unlock()
		}
		handler.ServeHTTP(w, request)
	}))
	return r
}

// takeRequests returns the requests since its last call.
func (r *referrersRegistry) takeRequests() (taken []string) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	taken, r.requests = r.requests, nil
	return taken
}

// signer is a real cosign with a key pair of its own.
type signer struct {
	program, dir string
	flags        []string
}

// newSigner takes the major version, "2" or "3". Neither uses a transparency log, because the cluster has no route to one.
func newSigner(major string) signer {
	GinkgoHelper()
	program := os.Getenv("COSIGN_" + major)
	Expect(program).NotTo(BeEmpty(), "run this suite with `make test-e2e`, which provides cosign")
	s := signer{program: RepoPath(program), dir: GinkgoT().TempDir(), flags: []string{"--key=cosign.key", "--yes", "--tlog-upload=false", "--allow-http-registry"}}
	if major == "3" {
		s.flags = append(s.flags, "--use-signing-config=false")
	}
	s.run("generate-key-pair")
	return s
}

func (s signer) run(args ...string) {
	GinkgoHelper()
	ctx, cancel := context.WithTimeout(context.Background(), Patience)
	defer cancel()
	command := exec.CommandContext(ctx, s.program, args...)
	command.Dir, command.Env = s.dir, []string{"HOME=" + s.dir, "COSIGN_PASSWORD="}
	output, err := command.CombinedOutput()
	Expect(err).NotTo(HaveOccurred(), "cosign %s:\n%s", strings.Join(args, " "), output)
}

func (s signer) sign(ref, digest string) {
	GinkgoHelper()
	s.run(slices.Concat([]string{"sign"}, s.flags, []string{byDigest(ref, digest).String()})...)
}

func (s signer) attest(ref, digest string) {
	GinkgoHelper()
	Expect(os.WriteFile(filepath.Join(s.dir, "predicate.json"), []byte(`{"scanned": true}`), 0o600)).To(Succeed())
	s.run(slices.Concat([]string{"attest", "--predicate=predicate.json", "--type=https://example.com/scan"}, s.flags, []string{byDigest(ref, digest).String()})...)
}

// required has the policy's first rule ask for this signer's signature.
func (s signer) required(spec *v1alpha1.ImageWatchSpec) {
	GinkgoHelper()
	key, err := os.ReadFile(filepath.Join(s.dir, "cosign.pub"))
	Expect(err).NotTo(HaveOccurred())
	spec.Images[0].Verify = &v1alpha1.Verification{Keys: []string{string(key)}}
}

func byDigest(ref, digest string) name.Digest {
	GinkgoHelper()
	parsed, err := name.ParseReference(ref, name.Insecure)
	Expect(err).NotTo(HaveOccurred())
	return parsed.Context().Digest(digest)
}

// copySignature attaches the signature of one digest to another, in whichever format it has.
func copySignature(ref, from, to string) {
	GinkgoHelper()
	options, err := Registry.Remote(context.Background())
	Expect(err).NotTo(HaveOccurred())
	signed := byDigest(ref, from)
	signatureTag := func(digest string) name.Tag { return signed.Tag(strings.Replace(digest, ":", "-", 1) + ".sig") }
	if manifest, err := remote.Get(signatureTag(from), options...); err == nil {
		Expect(remote.Tag(signatureTag(to), manifest, options...)).To(Succeed())
		return
	}

	referrers, err := remote.Referrers(signed, options...)
	Expect(err).NotTo(HaveOccurred())
	index, err := referrers.IndexManifest()
	Expect(err).NotTo(HaveOccurred())
	Expect(index.Manifests).To(HaveLen(1))
	bundle, err := remote.Get(signed.Digest(index.Manifests[0].Digest.String()), options...)
	Expect(err).NotTo(HaveOccurred())
	var manifest v1.Manifest
	Expect(json.Unmarshal(bundle.Manifest, &manifest)).To(Succeed())
	manifest.Subject, err = remote.Head(signed.Digest(to), options...)
	Expect(err).NotTo(HaveOccurred())
	bundle.Manifest, err = json.Marshal(manifest)
	Expect(err).NotTo(HaveOccurred())
	bundle.Digest, bundle.Size, err = v1.SHA256(strings.NewReader(string(bundle.Manifest)))
	Expect(err).NotTo(HaveOccurred())
	Expect(remote.Put(signed.Digest(bundle.Digest.String()), bundle, options...)).To(Succeed())
}

// awaitMessage waits until the workload app is in a state, with a message that has each of the texts.
func awaitMessage(watch PolicyRef, state v1alpha1.State, texts ...string) {
	GinkgoHelper()
	matchers := []OmegaMatcher{HaveField("State", state)}
	for _, text := range texts {
		matchers = append(matchers, HaveField("Message", ContainSubstring(text)))
	}
	Eventually(watch.Target).WithArguments("app").Should(And(matchers...))
}

// short is a digest as messages show it.
func short(digest string) string { return digest[:len("sha256:")+12] }

func changeWatch(watch PolicyRef, change func(*v1alpha1.ImageWatchSpec)) {
	GinkgoHelper()
	policy := watch.Get().(*v1alpha1.ImageWatch)
	Change(policy, func() { change(&policy.Spec) })
}
