// Package property runs rapid's property checks inside Ginkgo specs. It touches nothing but rapid's flags.
package property

import (
	"flag"
	"fmt"
	"strconv"

	"github.com/onsi/ginkgo/v2"
	"github.com/onsi/gomega"
	"pgregory.net/rapid"
)

// Check tries a property on so many drawn inputs, and shrinks one that fails. The inputs are the same in every run,
// unless -rapid.seed or -rapid.checks is passed to the test.
//
// The property must assert through g. The global Expect would end the spec before rapid could shrink the input.
func Check(inputs int, property func(t *rapid.T, g gomega.Gomega)) {
	ginkgo.GinkgoHelper()
	defaults := map[string]string{"rapid.checks": strconv.Itoa(inputs), "rapid.seed": "1", "rapid.nofailfile": "true"}
	flag.Visit(func(given *flag.Flag) { delete(defaults, given.Name) })
	for name, value := range defaults {
		gomega.Expect(flag.Lookup(name).Value.Set(value)).To(gomega.Succeed())
	}
	t := &deferredFailure{FullGinkgoTInterface: ginkgo.GinkgoT()}
	rapid.Check(t, func(t *rapid.T) { property(t, gomega.NewWithT(t)) })
}

// deferredFailure lets rapid log the shrunk input after it has reported the failure. Ginkgo's Errorf would not return.
type deferredFailure struct {
	ginkgo.FullGinkgoTInterface
	message string
}

func (t *deferredFailure) Errorf(format string, args ...any) {
	t.message += fmt.Sprintf(format, args...)
}

func (t *deferredFailure) Failed() bool { return t.message != "" }

func (t *deferredFailure) FailNow() { ginkgo.Fail(t.message + " see the log of this spec") }
