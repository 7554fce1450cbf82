package receiver

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/go-logr/logr"
	coordinationv1 "k8s.io/api/coordination/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const (
	leaseName        = "shipkeeper-pushes"
	pushesAnnotation = "shipkeeper.dev/pushes"
	maxRelayed       = 256
	pollInterval     = 2 * time.Second
)

// relay passes notifications to the leader, which is the only replica that checks registries. Another replica writes them to a
// Lease that the leader polls. That needs no permission beyond leader election's and no connection between pods, and survives
// a change of leader.
type relay struct {
	reader  client.Reader
	writer  client.Writer
	key     types.NamespacedName
	elected <-chan struct{}
	pushed  func(path string)
	log     logr.Logger

	writing sync.Mutex
}

// notification is the latest push to a repository. ID distinguishes it from the previous one without comparing clocks.
type notification struct {
	Path string `json:"path"`
	ID   string `json:"id"`
}

func (r *relay) deliver(ctx context.Context, paths []string) error {
	select {
	case <-r.elected:
		for _, path := range paths {
			r.pushed(path)
		}
		return nil
	default:
	}
	ctx, cancel := context.WithTimeout(ctx, 20*time.Second)
	defer cancel()
	r.writing.Lock()
	defer r.writing.Unlock()
	isConflict := func(err error) bool { return apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err) }
	backoff := wait.Backoff{Steps: 12, Duration: 10 * time.Millisecond, Factor: 1.5, Jitter: 1}
	if err := retry.OnError(backoff, isConflict, func() error { return r.write(ctx, paths) }); err != nil {
		return fmt.Errorf("writing Lease %s: %w", r.key, err)
	}
	return nil
}

func (r *relay) write(ctx context.Context, paths []string) error {
	lease, notifications, err := r.read(ctx)
	if err != nil {
		return err
	}
	notifications = slices.DeleteFunc(notifications, func(n notification) bool { return slices.Contains(paths, n.Path) })
	for _, path := range paths {
		notifications = append(notifications, notification{Path: path, ID: rand.Text()})
	}
	text, err := json.Marshal(notifications[max(0, len(notifications)-maxRelayed):])
	if err != nil {
		return err
	}
	metav1.SetMetaDataAnnotation(&lease.ObjectMeta, pushesAnnotation, string(text))
	if lease.ResourceVersion == "" {
		return r.writer.Create(ctx, lease)
	}
	return r.writer.Update(ctx, lease)
}

func (r *relay) read(ctx context.Context) (*coordinationv1.Lease, []notification, error) {
	lease := &coordinationv1.Lease{ObjectMeta: metav1.ObjectMeta{Namespace: r.key.Namespace, Name: r.key.Name}}
	if err := r.reader.Get(ctx, r.key, lease); client.IgnoreNotFound(err) != nil {
		return nil, nil, err
	}
	var notifications []notification
	// A damaged annotation is treated as empty, and the next notification replaces it.
	_ = json.Unmarshal([]byte(lease.Annotations[pushesAnnotation]), &notifications)
	return lease, notifications, nil
}

// pollLease runs on the leader, and delivers the notifications that other replicas have written to the Lease.
func (r *relay) pollLease(ctx context.Context) error {
	var seen []notification
	failing := false
	wait.UntilWithContext(ctx, func(ctx context.Context) {
		ctx, cancel := context.WithTimeout(ctx, 20*time.Second)
		defer cancel()
		_, notifications, err := r.read(ctx)
		if err != nil && !failing {
			r.log.Error(err, "Cannot read the notifications that other replicas received", "lease", r.key)
		}
		if failing = err != nil; failing {
			return
		}
		for _, n := range notifications {
			if !slices.Contains(seen, n) {
				r.pushed(n.Path)
			}
		}
		seen = notifications
	}, pollInterval)
	return nil
}
