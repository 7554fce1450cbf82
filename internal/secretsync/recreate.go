package secretsync

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
)

// considerRecreate plans the Secret's deletion if that is allowed and safe. If the policy does not ask for it, the renewal
// ends with the given message.
func (p *renewalStep) considerRecreate(item *v1alpha1.SecretProgress, secret *corev1.Secret, sources []source, otherwise string) {
	switch {
	case secret == nil && p.Recreate != nil && len(sources) == 1 && !sources[0].needsNewPod:
		// Another workload's renewal may have deleted it. Wait for it, because a new pod could not start without it.
		p.setPhase(item, v1alpha1.SecretRecreating, "")
	case secret == nil:
		p.finish(item, "does not exist")
	case !selects(p.Recreate, secret):
		p.finish(item, otherwise)
	case whyNotRecreate(secret, sources) != "":
		p.refuse(item, whyNotRecreate(secret, sources))
	default:
		p.setPhase(item, v1alpha1.SecretRecreate, identity(secret))
	}
}

func (p *renewalStep) recreate(ctx context.Context, item *v1alpha1.SecretProgress) error {
	defer p.lock(p.key(item))()
	secret, saved, err := p.reconcileBackup(ctx, p.key(item))
	if err != nil {
		return err
	}
	all, err := p.sources()
	if err != nil {
		return err
	}
	sources := ignoreOwnFailure(all[item.Name], item.Since.Time)
	switch {
	case secret == nil || identity(secret) != item.Digest:
		// An earlier try at this step deleted it, or the renewal of another workload did.
		p.deleted(item, sources)
		return nil
	case !selects(p.Recreate, secret):
		p.finish(item, "left alone: it does not match the recreate selector")
		return nil
	case whyNotRecreate(secret, sources) != "":
		p.refuse(item, whyNotRecreate(secret, sources))
		return nil
	case saved != nil && !saved.readyFor(secret, p.clock.Now()):
		p.refuse(item, "an interrupted attempt still holds the backup "+saved.stored.Name)
		return nil
	}
	if saved == nil {
		err = p.createBackup(ctx, item, secret, sources[0])
	}
	if err == nil {
		err = p.client.Delete(ctx, secret, client.Preconditions{UID: &secret.UID, ResourceVersion: &secret.ResourceVersion})
	}
	if apierrors.IsForbidden(err) {
		p.refuse(item, fmt.Sprintf("%v. Recreating needs the role shipkeeper-secret-recreate, and room for one more Secret", withoutUIDs(err)))
		return nil
	}
	if err != nil {
		return err
	}
	p.addEvent(ReasonDeleted, fmt.Sprintf("Deleted Secret %s for %s to write again; its backup is %s", item.Name, sources[0], BackupName(item.Name)))
	p.deleted(item, sources)
	return nil
}

// createBackup checks that the Secret can be deleted and restored, and creates its backup. After that, no crash of this process can
// lose the data.
func (p *renewalStep) createBackup(ctx context.Context, item *v1alpha1.SecretProgress, secret *corev1.Secret, src source) error {
	// The deadline counts from the same moment as the wait, so that the restore is due before the wait ends.
	saved, err := newBackup(secret, p.now.Add(p.Timeout))
	if err != nil {
		return err
	}
	// The API server runs authorization and admission before it checks the name, so AlreadyExists means that both would allow
	// the restore.
	if err := p.restore(ctx, saved, client.DryRunAll); client.IgnoreAlreadyExists(err) != nil {
		return fmt.Errorf("it could not be restored: %w", err)
	}
	if err := p.client.Delete(ctx, secret, client.DryRunAll); err != nil {
		return fmt.Errorf("it could not be deleted: %w", err)
	}
	if err := p.markRecreated(ctx, src, item.Since.Time); err != nil {
		return err
	}
	p.trackBackup(p.key(item))
	if err := p.client.Create(ctx, saved.stored, fieldOwner); err != nil {
		return fmt.Errorf("saving the backup %s: %w", saved.stored.Name, err)
	}
	return nil
}

// readyFor reports whether the backup holds exactly this version of the Secret, and its deadline has not passed.
func (b *backup) readyFor(secret *corev1.Secret, now time.Time) bool {
	return b.original.UID == secret.UID && b.original.ResourceVersion == secret.ResourceVersion &&
		maps.EqualFunc(b.stored.Data, secret.Data, bytes.Equal) && b.stored.DeletionTimestamp == nil && now.Before(b.deadline)
}

func (p *renewalStep) deleted(item *v1alpha1.SecretProgress, sources []source) {
	if len(sources) == 1 && sources[0].needsNewPod {
		p.finish(item, "deleted, for the CSI driver to write as the new pod starts")
		return
	}
	p.setPhase(item, v1alpha1.SecretRecreating, "")
}

func (p *renewalStep) awaitRecreate(ctx context.Context, item *v1alpha1.SecretProgress) error {
	defer p.lock(p.key(item))()
	secret, saved, err := p.reconcileBackup(ctx, p.key(item))
	switch {
	case err != nil:
		return err
	case saved != nil:
		if p.timedOut(item) {
			p.fail(item, ReasonRenewalFailed, "not written again in time; its data is kept in "+saved.stored.Name)
		}
	case secret == nil:
		p.finish(item, "does not exist")
	case wasRestored(secret):
		p.fail(item, ReasonRestored, fmt.Sprintf("restored from its backup: its provider did not write it within %s", p.Timeout))
	case immutable(secret):
		// A kubelet stops watching an immutable Secret, and forgets it only with the last pod that uses it.
		p.succeed(item, ReasonRecreated, "written again by its provider. It is immutable, so a node that has read it keeps"+
			" the old data, also for new pods, until every pod there that uses it is gone")
	default:
		p.succeed(item, ReasonRecreated, "written again by its provider")
	}
	return nil
}
