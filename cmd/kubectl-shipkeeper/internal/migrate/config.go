// Package migrate converts the node-tainter operator's NodeTainterConfig into policies. It reads no file and makes no request.
package migrate

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	strictjson "sigs.k8s.io/json"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/cmd/kubectl-shipkeeper/internal/manifest"
)

// Kind is the kind that is converted. Its API group is ignored, because it differs between builds of node-tainter.
const Kind = "NodeTainterConfig"

type config struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`

	Spec   spec            `json:"spec"`
	Status json.RawMessage `json:"status"`
}

type spec struct {
	// LabelRules maps "labelKey=value" to "taintKey=value:Effect".
	LabelRules       map[string]string `json:"labelRules"`
	ResourceDefaults struct {
		CPURequest    v1alpha1.Quantity `json:"cpuRequest"`
		MemoryRequest v1alpha1.Quantity `json:"memoryRequest"`
		CPULimit      v1alpha1.Quantity `json:"cpuLimit"`
		MemoryLimit   v1alpha1.Quantity `json:"memoryLimit"`
	} `json:"resourceDefaults"`
	OptOutLabelKey    v1alpha1.QualifiedName `json:"optOutLabelKey"`
	ImageUpdatePolicy *struct {
		Enabled           bool                   `json:"enabled"`
		CheckInterval     v1alpha1.Duration      `json:"checkInterval"`
		MonitoredTags     []string               `json:"monitoredTags"`
		RestartAnnotation v1alpha1.QualifiedName `json:"restartAnnotation"`
	} `json:"imageUpdatePolicy"`
	CrashLoopPolicy *struct {
		Enabled              bool     `json:"enabled"`
		MonitoredDeployments []string `json:"monitoredDeployments"`
		RestartThreshold     *int32   `json:"restartThreshold"`
	} `json:"crashLoopPolicy"`
}

func decode(document manifest.Document) (*config, error) {
	data, err := json.Marshal(document.Object)
	if err != nil {
		return nil, err
	}
	c := &config{}
	unknown, err := strictjson.UnmarshalStrict(data, c)
	if mistyped := new(json.UnmarshalTypeError); errors.As(err, &mistyped) {
		err = fmt.Errorf("%s cannot be a %s: write %s", mistyped.Field, mistyped.Value, describeType(mistyped.Type.Kind()))
	}
	if err := errors.Join(append(unknown, err)...); err != nil {
		return nil, err
	}
	if c.Name == "" {
		return nil, errors.New("the field metadata.name is missing")
	}
	return c, nil
}

func describeType(kind reflect.Kind) string {
	switch kind {
	case reflect.String:
		return "text, in quotes if it looks like something else"
	case reflect.Bool:
		return "true or false, without quotes"
	case reflect.Int32:
		return "a whole number, without quotes"
	case reflect.Slice:
		return "a list"
	}
	return "keys with values"
}
