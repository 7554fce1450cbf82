package registry_test

import (
	"encoding/pem"
	"flag"
	"os"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"shipkeeper.dev/shipkeeper/internal/imageinfo"
	"shipkeeper.dev/shipkeeper/internal/registry"
	"shipkeeper.dev/shipkeeper/internal/registry/registrytest"
)

var _ = DescribeTable("A bad setting names its flag and the mistake", func(name, value, hint string) {
	var options registry.Options
	flags := flag.NewFlagSet("test", flag.ContinueOnError)
	options.Bind(flags)
	options.ServiceCAFile = ""
	Expect(flags.Set(name, value)).To(Succeed())
	Expect(registry.New(options, nil, "operator")).Error().To(MatchError(And(HavePrefix("--"+name+": "), ContainSubstring(hint))))
},
	Entry(nil, "allowed-registries", "https://registry.example", "with no scheme"),
	Entry(nil, "insecure-registries", "registry.example/shop", "write registry.example"),
	Entry(nil, "registry-mirrors", "mirror.example", "write from=to"),
	Entry(nil, "registry-mirrors", "*.example=mirror.example", "no wildcard"),
	Entry(nil, "registry-mirrors", "docker.io=a.example,index.docker.io=b.example", "two mirrors"),
	Entry(nil, "registry-ca-file", "missing.crt", "no such file"),
	Entry(nil, "registry-ca-file", "options.go", "no PEM certificate"),
	Entry(nil, "default-pull-secret", "a/b/c", "write namespace/name"),
	Entry(nil, "registry-timeout", "-1s", "positive"),
)

var _ = It("OpenShift's service CA is trusted where the pod has its file", func() {
	var defaults registry.Options
	defaults.Bind(flag.NewFlagSet("test", flag.ContinueOnError))
	Expect(defaults.ServiceCAFile).To(HaveSuffix("/serviceaccount/service-ca.crt"))

	internal := registrytest.NewTLS()
	DeferCleanup(internal.Close)
	digest, dev := internal.Push("shop/api", "dev", "1"), request(internal.Host()+"/shop/api:dev")
	options := registrytest.Options(internal)
	options.ServiceCAFile = filepath.Join(GinkgoT().TempDir(), "service-ca.crt")
	Expect(start(options).tag(dev)).To(failWith(imageinfo.Unreachable, "unknown authority"))
	Expect(os.WriteFile(options.ServiceCAFile, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: internal.Certificate()}), 0o600)).To(Succeed())
	Expect(start(options).tag(dev)).To(haveDigest(digest))
})
