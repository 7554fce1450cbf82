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

// Validate runs the Operator Framework's validators, which `operator-sdk bundle validate` also uses, and fails on a warning too.
// It leaves out the multi-architecture validator, which asks a container engine about the images.
func Validate(files tree.Files) error {
	dir, err := files.WriteTemp()
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	loaded, err := manifests.GetBundleFromDir(dir)
	if err != nil {
		return fmt.Errorf("reading the bundle: %w", err)
	}
	validators := append(slices.Clone(validation.DefaultBundleValidators),
		validation.OperatorHubV2Validator, validation.StandardCategoriesValidator, validation.StandardCapabilitiesValidator,
		validation.GoodPracticesValidator, validation.ObjectValidator, validation.AlphaDeprecatedAPIsValidator)
	var errs []error
	for _, result := range validators.Validate(loaded.ObjectsToValidate()...) {
		for _, finding := range slices.Concat(result.Errors, result.Warnings) {
			errs = append(errs, fmt.Errorf("the bundle is not valid: %w", finding))
		}
	}
	return errors.Join(errs...)
}
