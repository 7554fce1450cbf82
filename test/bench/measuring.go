package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	metrics "k8s.io/metrics/pkg/apis/metrics/v1beta1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	podusage "shipkeeper.dev/shipkeeper/internal/usage"
	"shipkeeper.dev/shipkeeper/test/metricsapi"
)

const (
	// The operator never calls the metrics API for unmeasuredRule.
	unmeasuredRule = `{"limits": {"cpu": "2"}}`
	measuredRule   = `{"limits": {"memory": "512Mi"}, "measured": {"max": {"cpu": "2", "memory": "4Gi"}, "after": "1s"}}`
	// startUpTime is how long after a restart the operator counts as idle.
	startUpTime = 25 * time.Second
	// storingTime is enough to give every workload its week of readings.
	storingTime = 25 * time.Second
)

// startMetricsAPI serves a new reading for every pod of the fleet, each time that it is asked.
func (b *bench) startMetricsAPI(ctx context.Context) (err error) {
	byNamespace := map[string][]metav1.ObjectMeta{}
	for _, pod := range b.fleet.pods {
		byNamespace[pod.Namespace] = append(byNamespace[pod.Namespace], pod)
	}
	b.metrics, err = metricsapi.Start(ctx, b.api.admin, func(_ context.Context, namespace string) (answer []metrics.PodMetrics, _ error) {
		for _, named := range byNamespace[namespace] {
			pod, reading := &corev1.Pod{ObjectMeta: named, Spec: corev1.PodSpec{Containers: []corev1.Container{{Name: "app"}}}}, randomReading()
			answer = append(answer, metricsapi.Of(pod, fmt.Sprintf("%.0fn", reading.Cores*1e9), fmt.Sprint(reading.Memory>>10, "Ki")))
		}
		return answer, nil
	})
	return err
}

// randomReading spreads the CPU use widely, which gives the largest histograms.
func randomReading() podusage.Reading {
	return podusage.Reading{Container: "app", Cores: 0.05 * rand.ExpFloat64(), Memory: 100<<20 + rand.Int64N(20<<20)}
}

// measureMeasuring compares a restarted operator that reads no metrics with one that measures every pod, and has a week of
// readings for each workload. No pod is updated meanwhile, because the cost of the updates varies by more than that of measuring.
func (b *bench) measureMeasuring(ctx context.Context) error {
	length := min(b.idle, 2*time.Minute)
	if err := b.setRule(ctx, unmeasuredRule); err != nil {
		return err
	}
	unmeasured, err := b.restartAndWatch(ctx, "unmeasured", length)
	if err != nil {
		return err
	}
	if unmeasured.metricsReads > 0 {
		return errors.New("the operator called the metrics API, which no policy needs")
	}
	if err := errors.Join(b.setRule(ctx, measuredRule), b.awaitSaves(ctx, time.Now())); err != nil {
		return err
	}

	b.operator.stop()
	saveAt := time.Now().Add(storingTime + startUpTime + length).Truncate(time.Second)
	if err := b.storeWeeks(ctx, saveAt.Add(-time.Hour)); err != nil {
		return err
	}
	measured, err := b.restartAndWatch(ctx, "measured", length)
	if err != nil {
		return err
	}
	if time.Now().After(saveAt) {
		return errors.New("the hourly saves began before the idle time had ended")
	}
	// Each workload is saved at its next reading, and the readings are at most 1.1 intervals apart.
	if err := pause(ctx, time.Until(saveAt)); err != nil {
		return err
	}
	saving, err := b.watchOperator(ctx, 75*time.Second)
	if err != nil {
		return err
	}
	toRead, toSave := measured.percent()-unmeasured.percent(), (saving.percent()-measured.percent())*saving.took.Hours()
	b.report("Measuring: added memory", fmt.Sprintf("%.1f MiB (%.1f against %.1f)", measured.steady-unmeasured.steady, measured.steady, unmeasured.steady))
	b.report("Measuring: added share of a core", fmt.Sprintf("%.2f%% (%.2f to read, and %.2f for the hourly saves)", toRead+toSave, toRead, toSave))
	unsaved, err := b.unsavedSince(ctx, saveAt)
	if unsaved > 0 {
		return fmt.Errorf("%d workloads were not saved within 75 s", unsaved)
	}
	return err
}

func (b *bench) setRule(ctx context.Context, rule string) error {
	p := &v1alpha1.ResourceDefaultPolicy{ObjectMeta: adminPolicy()}
	if err := b.api.admin.Patch(ctx, p, client.RawPatch(types.MergePatchType, []byte(`{"spec": {"containers": [`+rule+`]}}`))); err != nil {
		return err
	}
	return pause(ctx, 2*settling)
}

func (b *bench) restartAndWatch(ctx context.Context, name string, length time.Duration) (idleUsage, error) {
	b.operator.stop()
	idleFrom := time.Now().Add(startUpTime)
	if err := errors.Join(b.startOperator(ctx), pause(ctx, time.Until(idleFrom))); err != nil {
		return idleUsage{}, err
	}
	var s idleUsage
	err := b.profiled(name, length, func(ctx context.Context) (err error) {
		s, err = b.watchOperator(ctx, length)
		return err
	})(ctx)
	return s, err
}

func (b *bench) awaitSaves(ctx context.Context, since time.Time) error {
	return until(ctx, "every workload's readings to be saved", func(ctx context.Context) (bool, error) {
		unsaved, err := b.unsavedSince(ctx, since.Add(-time.Minute))
		return unsaved == 0, errors.Join(err, pause(ctx, settling))
	})
}

func (b *bench) unsavedSince(ctx context.Context, since time.Time) (int, error) {
	var records v1alpha1.WorkloadRecordList
	err := b.api.admin.List(ctx, &records)
	unsaved := b.workloads
	for _, stored := range records.Items {
		if use := stored.Spec.Usage; use != nil && use.SavedAt != nil && !use.SavedAt.Time.Before(since) {
			unsaved--
		}
	}
	return unsaved, err
}

// storeWeeks gives every measured workload a reading for each pod and minute of the last eight days.
func (b *bench) storeWeeks(ctx context.Context, savedAt time.Time) error {
	week := v1alpha1.ContainerUsage{Name: "app"}
	for day := -7; day <= 0; day++ {
		readings := make([]podusage.Reading, 24*60*podsPerWorkload)
		for i := range readings {
			readings[i] = randomReading()
		}
		week = podusage.Append(week, podusage.Add(v1alpha1.DailyUsage{}, readings, 24*time.Hour), savedAt.AddDate(0, 0, day))
	}
	var records v1alpha1.WorkloadRecordList
	if err := b.api.admin.List(ctx, &records); err != nil {
		return err
	}
	return tenAtATime(ctx, len(records.Items), func(ctx context.Context, i int) error {
		stored := &records.Items[i]
		if stored.Spec.Usage == nil {
			return nil
		}
		stored.Spec.Usage = &v1alpha1.UsageRecord{SavedAt: new(metav1.NewTime(savedAt)), Containers: []v1alpha1.ContainerUsage{week}}
		return b.api.admin.Update(ctx, stored)
	})
}
