package olm_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	scorecard "github.com/operator-framework/api/pkg/apis/scorecard/v1alpha3"

	. "shipkeeper.dev/shipkeeper/test/e2e/framework"
	. "shipkeeper.dev/shipkeeper/test/e2e/installcheck"
)

// expectScorecardPasses runs the published bundle's own configuration, with a local build of the SDK's test image.
func expectScorecardPasses() {
	tests, untar := Registry.Ref("scorecard-test:test"), Registry.Ref("untar:test")
	Registry.PushImage(tests, ImageSpec{Copy: map[string]string{"/bin/scorecard-test": tool("scorecard-test")}})
	Registry.PushImage(untar, ImageSpec{Busybox: true})
	config, err := os.ReadFile(Current.File("bundle/tests/scorecard/config.yaml"))
	Expect(err).NotTo(HaveOccurred())
	local := filepath.Join(GinkgoT().TempDir(), "config.yaml")
	Expect(os.WriteFile(local, regexp.MustCompile(`\S+/scorecard-test:\S+`).ReplaceAll(config, []byte(tests)), 0o600)).To(Succeed())

	Kubectl("create", "serviceaccount", "scorecard", "--namespace", OperatorNamespace)
	Kubectl("create", "rolebinding", "scorecard", "--namespace", OperatorNamespace, "--clusterrole=edit",
		"--serviceaccount", OperatorNamespace+":scorecard")
	report := Run(tool("operator-sdk"), "scorecard", Current.File("bundle"), "--config", local, "--untar-image", untar,
		"--namespace", OperatorNamespace, "--service-account=scorecard", "--pod-security=restricted",
		"--wait-time", Patience.String(), "--output=json")

	var list scorecard.TestList
	Expect(json.Unmarshal([]byte(report), &list)).To(Succeed())
	results := map[string]int{}
	for _, test := range list.Items {
		Expect(test.Status.Results).To(HaveEach(HaveField("State", scorecard.PassState)))
		results[test.Spec.Labels["suite"]] += len(test.Status.Results)
	}
	Expect(results).To(Equal(map[string]int{"basic": 1, "olm": 5, "shipkeeper": 4}))
}
