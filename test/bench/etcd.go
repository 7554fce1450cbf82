package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/serializer/protobuf"
)

// storePods writes pods into etcd in one transaction, as the API server stores them. Creating 150,000 through the API server, with
// their status, takes half an hour on two cores.
func (a *apiServer) storePods(ctx context.Context, pods []*corev1.Pod) error {
	type put struct {
		Key   []byte `json:"key"`
		Value []byte `json:"value"`
	}
	var puts []map[string]put
	for _, pod := range pods {
		var value bytes.Buffer
		pod.SetGroupVersionKind(corev1.SchemeGroupVersion.WithKind("Pod"))
		if err := protobuf.NewSerializer(nil, nil).Encode(pod, &value); err != nil {
			return err
		}
		puts = append(puts, map[string]put{"requestPut": {[]byte("/registry/pods/" + pod.Namespace + "/" + pod.Name), value.Bytes()}})
	}
	body, err := json.Marshal(map[string][]map[string]put{"success": puts})
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, a.env.ControlPlane.Etcd.URL.JoinPath("v3/kv/txn").String(), bytes.NewReader(body))
	if err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("writing pods into etcd: %s: %s", response.Status, answer)
	}
	return err
}
