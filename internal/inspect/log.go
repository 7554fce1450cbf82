package inspect

import (
	"bytes"
	"context"
	"errors"
	"time"

	corev1 "k8s.io/api/core/v1"

	"shipkeeper.dev/shipkeeper/internal/diagnosis"
)

// A failing container's last log lines are saved before its pod is removed.
// +kubebuilder:rbac:groups="",resources=pods/log,verbs=get

const (
	// logTimeout is short, because the pod's removal waits for it, and the pod's node may be down.
	logTimeout = 3 * time.Second
	// maxLogBytes limits what is read. Only the end of it is saved.
	maxLogBytes = 1 << 20
)

// Log returns the last lines of the run of a container that failed. It returns an empty log for a container that has never run.
func (i *Inspector) Log(ctx context.Context, pod *corev1.Pod, container string, lines int32) diagnosis.Log {
	status := diagnosis.StatusOf(pod, container)
	if status.State.Running == nil && diagnosis.LastExit(status) == nil {
		return diagnosis.Log{}
	}
	ctx, cancel := context.WithTimeout(ctx, logTimeout)
	defer cancel()
	read := func(previous bool) diagnosis.Log {
		options := &corev1.PodLogOptions{Container: container, Previous: previous, TailLines: new(int64(lines)), LimitBytes: new(int64(maxLogBytes))}
		text, err := i.cluster.ReadLog(ctx, pod, options)
		// The kubelet sends this error with status 200 if it has just collected the container.
		if bytes.HasPrefix(text, []byte("unable to retrieve container logs for ")) {
			err = errors.New(string(text))
		}
		return diagnosis.Log{Text: string(text), Err: err}
	}
	previous := status.State.Running != nil && status.LastTerminationState.Terminated != nil
	log := read(previous)
	if log.Err != nil || log.Text == "" {
		// The container may have ended or restarted since its status was read.
		if other := read(!previous); other.Err == nil {
			return other
		}
	}
	return log
}
