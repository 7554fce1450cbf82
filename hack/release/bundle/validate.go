package bundle

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/operator-framework/api/pkg/manifests"
	"github.com/operator-framework/api/pkg/validation"

	"shipkeeper.dev/shipkeeper/hack/release/tree"
)

// Validate runs the Operator Framework's validators, which `operator-sdk bundle validate` also uses. A warning does not make
// the bundle invalid. The multi-architecture validator is left out, because it asks a container engine about the images.
func Validate(files tree.Files) (warnings []string, err error) {
	dir, err := files.WriteTemp()
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	loaded, err := manifests.GetBundleFromDir(dir)
	if err != nil {
		return nil, fmt.Errorf("reading the bundle: %w", err)
	}
	validators := append(slices.Clone(validation.DefaultBundleValidators),
		validation.OperatorHubV2Validator, validation.StandardCategoriesValidator, validation.StandardCapabilitiesValidator,
		validation.GoodPracticesValidator, validation.ObjectValidator, validation.AlphaDeprecatedAPIsValidator)
	var errs []error
	for _, result := range validators.Validate(loaded.ObjectsToValidate()...) {
		for _, finding := range result.Errors {
			errs = append(errs, fmt.Errorf("the bundle is not valid: %w", finding))
		}
		for _, finding := range result.Warnings {
			warnings = append(warnings, finding.Error())
		}
	}
	return warnings, errors.Join(errs...)
}
