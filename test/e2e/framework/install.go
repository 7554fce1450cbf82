package framework

import (
	"cmp"
	"os"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"shipkeeper.dev/shipkeeper/test/cluster"
	"shipkeeper.dev/shipkeeper/test/cluster/image"
	"shipkeeper.dev/shipkeeper/test/cluster/install"
)

// InstallSettings is what to change in config/default: Env, Components, Patches and Resources.
type InstallSettings = install.Overlay

var installHooks []func(*InstallSettings)

// BeforeInstall lets a spec file change how the operator is installed, for all specs. The cluster is up when it runs.
//
//	var _ = BeforeInstall(func(s *InstallSettings) { s.Env["SHIPKEEPER_X"] = "y" })
func BeforeInstall(change func(*InstallSettings)) bool {
	installHooks = append(installHooks, change)
	return true
}

// InsecureRegistries is the value of SHIPKEEPER_INSECURE_REGISTRIES that covers Registry, StartRegistry and Listen.
const InsecureRegistries = cluster.HubIP

// operatorSource is the checkout whose config/ and bin/manager are tested: this one, unless E2E_OPERATOR_SOURCE names another.
func operatorSource() string { return cmp.Or(os.Getenv("E2E_OPERATOR_SOURCE"), RepoPath()) }

// PushOperator pushes the image of bin/manager to a Ref and returns its digest.
func PushOperator(ref string) string {
	GinkgoHelper()
	binary := filepath.Join(operatorSource(), "bin", "manager")
	Expect(binary).To(BeARegularFile(), "run `make build` first")
	return Registry.PushImage(ref, image.Operator(binary))
}

// InstallOperator installs config/default with the image of bin/manager, and waits until it runs. It is for RunSuite.
func InstallOperator() {
	settings := InstallSettings{Env: map[string]string{"SHIPKEEPER_INSECURE_REGISTRIES": InsecureRegistries}}
	for _, hook := range installHooks {
		hook(&settings)
	}
	// Runs from several checkouts can share a cluster that was left running. The lock makes them install one at a time, and each
	// has its own field manager, so that none removes another's settings.
	unlock, err := Cluster.Lock("install")
	Expect(err).NotTo(HaveOccurred())
	defer unlock()

	dir, repository := GinkgoT().TempDir(), Registry.Ref("shipkeeper")
	Expect(settings.Write(dir, operatorSource(), repository, PushOperator(repository))).To(Succeed())
	Kubectl("apply", "--kustomize", dir, "--server-side", "--force-conflicts", "--field-manager=e2e-"+filepath.Base(RepoPath()))
	Expect(Kubectl("get", "namespace", OperatorNamespace, "--show-labels")).
		To(ContainSubstring("pod-security.kubernetes.io/enforce=restricted"), "config/default must enforce restricted Pod Security")
	Kubectl("wait", "--for=condition=Established", "customresourcedefinitions", "--all", "--timeout", Patience.String())
	Operator.WaitUntilReady()
}
