package main

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"os/exec"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/tools/cache"
	"k8s.io/client-go/tools/clientcmd"
)

const bareInformerFlag = "bare-informer"

// runBareInformer is the baseline for idle CPU: client-go's informers on pods and nodes, over protobuf, with no handler.
// It prints a line once they are full.
func runBareInformer(ctx context.Context, kubeconfig string) error {
	config, err := clientcmd.BuildConfigFromFlags("", kubeconfig)
	if err != nil {
		return err
	}
	config.ContentType = runtime.ContentTypeProtobuf
	core, err := corev1client.NewForConfig(config)
	if err != nil {
		return err
	}
	for resource, example := range map[string]runtime.Object{"pods": &corev1.Pod{}, "nodes": &corev1.Node{}} {
		informer := cache.NewSharedInformer(cache.NewListWatchFromClient(core.RESTClient(), resource, "", fields.Everything()), example, 0)
		go informer.RunWithContext(ctx)
		cache.WaitForCacheSync(ctx.Done(), informer.HasSynced)
	}
	fmt.Println("full")
	<-ctx.Done()
	return nil
}

// startBareInformer runs the baseline in a process of its own, so that its CPU time can be read as the operator's is.
func (b *bench) startBareInformer(ctx context.Context) (*process, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	p := &process{command: exec.CommandContext(ctx, self, "-"+bareInformerFlag, b.api.bareKubeconfig)}
	p.command.Stderr = os.Stderr
	output, err := p.command.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := p.command.Start(); err != nil {
		return nil, err
	}
	if _, err := bufio.NewReader(output).ReadString('\n'); err != nil {
		return p, fmt.Errorf("waiting for the bare informer: %w", err)
	}
	return p, pause(ctx, settling)
}
