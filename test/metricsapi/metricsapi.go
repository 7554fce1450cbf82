// Package metricsapi stands in for metrics-server where pods are simulated. A real API server passes requests on to it.
// It listens on localhost, and creates one Service and one APIService.
package metricsapi

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer/protobuf"
	"k8s.io/apimachinery/pkg/util/wait"
	metrics "k8s.io/metrics/pkg/apis/metrics/v1beta1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"
)

const (
	prefix    = "/apis/metrics.k8s.io/v1beta1"
	discovery = `{"kind": "APIResourceList", "apiVersion": "v1", "groupVersion": "metrics.k8s.io/v1beta1",
		"resources": [{"name": "pods", "kind": "PodMetrics", "namespaced": true, "verbs": ["list"]}]}`
	apiService = `{apiVersion: apiregistration.k8s.io/v1, kind: APIService, metadata: {name: v1beta1.metrics.k8s.io}, spec: {
		group: metrics.k8s.io, version: v1beta1, groupPriorityMinimum: 100, versionPriority: 100, insecureSkipTLSVerify: true,
		service: {namespace: kube-system, name: metrics-api, port: %d}}}`
)

// Answer gives the metrics of one namespace. ctx ends when the caller gives up. An error becomes the status 500.
type Answer func(ctx context.Context, namespace string) ([]metrics.PodMetrics, error)

// Server is a running metrics API.
type Server struct {
	admin      client.Client
	server     *httptest.Server
	service    *corev1.Service
	apiService *unstructured.Unstructured

	mutex    sync.Mutex
	answer   Answer
	requests map[string]int
}

// Start returns once the API server takes the metrics API for available.
func Start(ctx context.Context, admin client.Client, answer Answer) (*Server, error) {
	s := &Server{admin: admin, answer: answer, requests: map[string]int{}, apiService: &unstructured.Unstructured{}, service: &corev1.Service{
		ObjectMeta: metav1.ObjectMeta{Namespace: metav1.NamespaceSystem, Name: "metrics-api"},
		Spec:       corev1.ServiceSpec{Type: corev1.ServiceTypeExternalName, ExternalName: "127.0.0.1"},
	}}
	mux := http.NewServeMux()
	mux.HandleFunc("GET "+prefix+"/namespaces/{namespace}/pods", s.listPods)
	mux.HandleFunc("GET "+prefix, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", runtime.ContentTypeJSON)
		fmt.Fprint(w, discovery)
	})
	s.server = httptest.NewTLSServer(mux)
	manifest := fmt.Sprintf(strings.ReplaceAll(apiService, "\t", " "), s.server.Listener.Addr().(*net.TCPAddr).Port)
	if err := errors.Join(yaml.Unmarshal([]byte(manifest), s.apiService), admin.Create(ctx, s.service), admin.Create(ctx, s.apiService)); err != nil {
		return s, err
	}
	return s, wait.PollUntilContextTimeout(ctx, 50*time.Millisecond, time.Minute, true, func(ctx context.Context) (bool, error) {
		err := admin.Get(ctx, client.ObjectKeyFromObject(s.apiService), s.apiService)
		conditions, _, _ := unstructured.NestedSlice(s.apiService.Object, "status", "conditions")
		return strings.Contains(fmt.Sprint(conditions), "status:True"), err
	})
}

// Stop removes the metrics API.
func (s *Server) Stop(ctx context.Context) error {
	defer s.server.Config.Close()
	return errors.Join(s.admin.Delete(ctx, s.apiService), s.admin.Delete(ctx, s.service))
}

// SetAnswer changes what later requests get.
func (s *Server) SetAnswer(answer Answer) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.answer = answer
}

// Requests counts the requests for a namespace.
func (s *Server) Requests(namespace string) int {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.requests[namespace]
}

func (s *Server) listPods(w http.ResponseWriter, request *http.Request) {
	s.mutex.Lock()
	answer, namespace := s.answer, request.PathValue("namespace")
	s.requests[namespace]++
	s.mutex.Unlock()
	items, err := answer(request.Context(), namespace)
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	list := &metrics.PodMetricsList{TypeMeta: metav1.TypeMeta{APIVersion: metrics.SchemeGroupVersion.String(), Kind: "PodMetricsList"}, Items: items}
	w.Header().Set("Content-Type", runtime.ContentTypeProtobuf)
	_ = protobuf.NewSerializer(nil, nil).Encode(list, w) // It fails only if the caller has gone.
}

// Of returns the metrics of a pod whose containers each use the same, with the fields that metrics-server sets.
func Of(pod *corev1.Pod, cpu, memory string) metrics.PodMetrics {
	m := metrics.PodMetrics{
		ObjectMeta: metav1.ObjectMeta{Namespace: pod.Namespace, Name: pod.Name, Labels: pod.Labels, CreationTimestamp: metav1.Now()},
		Timestamp:  metav1.Now(), Window: metav1.Duration{Duration: 15 * time.Second},
	}
	for _, c := range pod.Spec.Containers {
		m.Containers = append(m.Containers, metrics.ContainerMetrics{
			Name: c.Name, Usage: corev1.ResourceList{corev1.ResourceCPU: resource.MustParse(cpu), corev1.ResourceMemory: resource.MustParse(memory)},
		})
	}
	return m
}
