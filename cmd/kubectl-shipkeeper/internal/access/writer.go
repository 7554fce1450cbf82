package access

import (
	"context"
	"fmt"
	"net/http"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/cli-runtime/pkg/genericclioptions"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// fieldManager owns the fields that the plugin writes. The default would be the program's name, and Flux removes
// the fields of every manager whose name begins with kubectl.
const fieldManager = "shipkeeper-cli"

// Writer changes objects that exist. It cannot create, replace, evict or delete anything.
type Writer struct {
	client client.Client
}

// NewWriter opens a second connection to the reader's cluster, which sends only PATCH requests.
func NewWriter(flags *genericclioptions.ConfigFlags, reader *Reader) (*Writer, error) {
	c, err := writingClient(flags, reader, http.MethodPatch)
	return &Writer{client: c}, err
}

func writingClient(flags *genericclioptions.ConfigFlags, reader *Reader, methods ...string) (client.Client, error) {
	// Unlike ToRESTConfig, the loader returns a config without the read-only transport.
	config, err := flags.ToRawKubeConfigLoader().ClientConfig()
	if err != nil {
		return nil, err
	}
	c, err := client.New(allowOnly(config, methods...), client.Options{Scheme: reader.Scheme, Mapper: reader.Mapper})
	if err != nil {
		return nil, fmt.Errorf("creating the API client for writes: %w", err)
	}
	return client.WithFieldOwner(c, fieldManager), nil
}

// Annotate sets one annotation on an object, whatever else has changed since the object was read.
func (w *Writer) Annotate(ctx context.Context, object *metav1.PartialObjectMetadata, key, value string) error {
	patch := client.MergeFrom(object.DeepCopy())
	metav1.SetMetaDataAnnotation(&object.ObjectMeta, key, value)
	return w.client.Patch(ctx, object, patch)
}

// Edit lets edit change object in memory, and writes the difference if there is one.
// It fails with a Conflict if the object has changed since it was read, so that nobody else's write is lost.
func (w *Writer) Edit(ctx context.Context, object client.Object, edit func() error) error {
	before := object.DeepCopyObject().(client.Object)
	if err := edit(); err != nil || equality.Semantic.DeepEqual(before, object) {
		return err
	}
	return w.client.Patch(ctx, object, client.MergeFromWithOptions(before, client.MergeFromWithOptimisticLock{}))
}
