// Command scorecard is the bundle's custom scorecard test. It creates the example of each policy kind in the
// namespace under test, waits until the installed operator reports it Ready, and deletes it.
// `operator-sdk scorecard` runs it beside the SDK's own tests, which inspect only the bundle's files.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	scorecard "github.com/operator-framework/api/pkg/apis/scorecard/v1alpha3"
	operators "github.com/operator-framework/api/pkg/operators/v1alpha1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/yaml"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
)

const (
	// Scorecard mounts the bundle at /bundle.
	csvPath = "/bundle/manifests/shipkeeper.clusterserviceversion.yaml"
	timeout = 90 * time.Second
)

func main() {
	results, err := run(context.Background())
	if err != nil {
		results = append(results, result("examples-become-ready", err))
	}
	// Scorecard reads the results from the pod's log.
	if err := json.NewEncoder(os.Stdout).Encode(scorecard.TestStatus{Results: results}); err != nil {
		os.Exit(1)
	}
}

func run(ctx context.Context) ([]scorecard.TestResult, error) {
	config, err := rest.InClusterConfig()
	if err != nil {
		return nil, err
	}
	config.WarningHandler = rest.NoWarnings{}
	client, err := dynamic.NewForConfig(config)
	if err != nil {
		return nil, err
	}
	csv, examples, err := readBundle()
	if err != nil {
		return nil, err
	}

	var results []scorecard.TestResult
	for _, owned := range csv.Spec.CustomResourceDefinitions.Owned {
		if strings.Contains(csv.Annotations["operators.operatorframework.io/internal-objects"], owned.Name) {
			continue
		}
		i := slices.IndexFunc(examples, func(example *unstructured.Unstructured) bool { return example.GetKind() == owned.Kind })
		if i < 0 {
			return results, fmt.Errorf("the bundle has no example of %s", owned.Kind)
		}
		plural, _, _ := strings.Cut(owned.Name, ".")
		policies := client.Resource(v1alpha1.GroupVersion.WithResource(plural)).Namespace(os.Getenv("SCORECARD_NAMESPACE"))
		results = append(results, result(strings.ToLower(owned.Kind)+"-example-becomes-ready", createAndAwait(ctx, policies, examples[i])))
	}
	return results, nil
}

func readBundle() (csv operators.ClusterServiceVersion, examples []*unstructured.Unstructured, err error) {
	content, err := os.ReadFile(csvPath)
	if err == nil {
		err = yaml.Unmarshal(content, &csv)
	}
	if err == nil {
		err = json.Unmarshal([]byte(csv.Annotations["alm-examples"]), &examples)
	}
	return csv, examples, err
}

// createAndAwait creates the example, waits until it is Ready and deletes it. It uses a generated name, because the
// namespace may already hold the example.
func createAndAwait(ctx context.Context, policies dynamic.ResourceInterface, example *unstructured.Unstructured) error {
	example.SetGenerateName(example.GetName() + "-scorecard-")
	example.SetName("")
	created, err := policies.Create(ctx, example, metav1.CreateOptions{})
	if err != nil {
		return err
	}
	var readyErr error
	_ = wait.PollUntilContextTimeout(ctx, time.Second, timeout, true, func(context.Context) (bool, error) {
		readyErr = checkReady(ctx, policies, created.GetName())
		return readyErr == nil, nil
	})
	return errors.Join(readyErr, policies.Delete(ctx, created.GetName(), metav1.DeleteOptions{}))
}

func checkReady(ctx context.Context, policies dynamic.ResourceInterface, name string) error {
	current, err := policies.Get(ctx, name, metav1.GetOptions{})
	if err != nil {
		return err
	}
	var policy struct {
		Status v1alpha1.PolicyStatus `json:"status"`
	}
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(current.Object, &policy); err != nil {
		return err
	}
	ready := meta.FindStatusCondition(policy.Status.Conditions, v1alpha1.ConditionReady)
	if ready == nil {
		return fmt.Errorf("%s has no Ready condition after %s: is the operator running?", name, timeout)
	}
	if ready.Status != metav1.ConditionTrue {
		return fmt.Errorf("%s is not Ready after %s: %s: %s", name, timeout, ready.Reason, ready.Message)
	}
	return nil
}

func result(name string, err error) scorecard.TestResult {
	if err != nil {
		return scorecard.TestResult{Name: name, State: scorecard.FailState, Errors: []string{err.Error()}}
	}
	return scorecard.TestResult{Name: name, State: scorecard.PassState}
}
