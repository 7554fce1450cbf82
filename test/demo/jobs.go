package main

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"shipkeeper.dev/shipkeeper/test/cluster/image"
	"shipkeeper.dev/shipkeeper/test/cluster/install"
)

// demoKey is the key of the demo's node label and taint. The taint only expresses a preference, so it is harmless.
const demoKey = "shipkeeper.dev/demo"

func (d *demo) showTaints(ctx context.Context) error {
	node := d.nodes[0]
	effect := []string{"get", "node", node, `--output=jsonpath={.spec.taints[?(@.key=="` + demoKey + `")].effect}`}
	d.undo = append(d.undo, func(ctx context.Context) error {
		if err := d.run(ctx, []string{"label", "node", node, demoKey + "-"}); err != nil {
			return err
		}
		_, err := d.await(ctx, "the taint to be lifted", is(""), effect...)
		return err
	})
	if err := d.applyPolicy(ctx, install.Namespace, "TaintPolicy", "reserve", fmt.Sprintf(
		"{nodes: {selector: {matchLabels: {%[1]s: reserved}}}, taints: [{key: %[1]s, effect: PreferNoSchedule}]}", demoKey)); err != nil {
		return err
	}
	for _, step := range []struct {
		command             []string
		want, kind, message string
	}{
		{[]string{"label", "node", node, demoKey + "=reserved"}, "PreferNoSchedule", "TaintPolicy", "labelled %s: it is tainted"},
		{[]string{"label", "node", node, demoKey + "-"}, "", "", "took the label off %s: the taint is lifted"},
		{[]string{"label", "node", node, demoKey + "=reserved"}, "PreferNoSchedule", "", "labelled %s again: it is tainted"},
		{[]string{"taint", "node", node, demoKey + "-"}, "PreferNoSchedule", "", "removed the taint from %s by hand: it is back"},
	} {
		if err := d.run(ctx, step.command); err != nil {
			return err
		}
		if _, err := d.await(ctx, "the taint to follow", is(step.want), effect...); err != nil {
			return err
		}
		say(step.kind, step.message, node)
	}
	return nil
}

func (d *demo) showDefaults(ctx context.Context) error {
	if err := d.applyPolicy(ctx, namespace, "ResourceDefaultPolicy", "defaults",
		"{containers: [{requests: {cpu: 10m, memory: 16Mi}, limits: {memory: 64Mi}}]}"); err != nil {
		return err
	}
	if err := d.pushApp(ctx, "v1"); err != nil {
		return err
	}
	if err := d.deploy(ctx, "web", "resources: {requests: {cpu: 5m}}"); err != nil {
		return err
	}
	const want = `{"limits":{"memory":"64Mi"},"requests":{"cpu":"5m","memory":"16Mi"}}`
	if _, err := d.await(ctx, "a pod with defaults", is(want), pods("web", ".spec.containers[0].resources")...); err != nil {
		return err
	}
	say("ResourceDefaultPolicy", "deployed web with only a cpu request of 5m")
	say("", "its pod has %s", want)
	return nil
}

func (d *demo) showImageWatch(ctx context.Context) error {
	if err := d.awaitBuild(ctx, "v1"); err != nil {
		return err
	}
	if err := d.applyPolicy(ctx, namespace, "ImageWatch", "follow", "{workloads: {names: [web]}, images: [{tags: [demo-app]}], interval: 5s}"); err != nil {
		return err
	}
	if err := d.pushApp(ctx, "v2"); err != nil {
		return err
	}
	say("ImageWatch", "web runs v1 under IfNotPresent; pushed v2 to the same tag")
	if err := d.awaitBuild(ctx, "v2"); err != nil {
		return err
	}
	if err := d.awaitState(ctx, "imagewatch/follow", "web", "Current"); err != nil {
		return err
	}
	revisions, err := d.kubectl(ctx, "get", "replicasets", "--namespace", namespace, "--selector=app=web", "--output=name")
	if err != nil {
		return err
	}
	if rollouts := len(strings.Fields(revisions)) - 1; rollouts != 1 {
		return fmt.Errorf("delivering v2 took %d rollouts, not one", rollouts)
	}
	say("", "web runs v2, after one rollout")
	return nil
}

func (d *demo) showCrashLoops(ctx context.Context) error {
	// The pod cannot start until the ConfigMap exists, so the ConfigMap can name the pod's node as the bad one.
	if err := d.deploy(ctx, "worker", `env: [{name: NODE, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}},
          {name: BROKEN_ON, valueFrom: {configMapKeyRef: {name: broken, key: node}}}]`); err != nil {
		return err
	}
	if err := d.deploy(ctx, "hopeless", `env: [{name: BROKEN_ON, value: "*"}]`); err != nil {
		return err
	}
	bad, err := d.await(ctx, "worker to be scheduled", func(node string) bool { return node != "" }, pods("worker", ".spec.nodeName")...)
	if err != nil {
		return err
	}
	if err := d.applyPolicy(ctx, namespace, "CrashLoopPolicy", "cure", "{restartThreshold: 2, stableAfter: 15s, maxAttempts: 1}"); err != nil {
		return err
	}
	if err := d.run(ctx, []string{"create", "configmap", "broken", "--namespace", namespace, "--from-literal=node=" + bad}); err != nil {
		return err
	}
	say("CrashLoopPolicy", "worker crashes on %s, and hopeless crashes everywhere", bad)
	if err := d.awaitState(ctx, "crashlooppolicy/cure", "worker", "Recovered"); err != nil {
		return err
	}
	good, err := d.await(ctx, "worker to move", func(nodes string) bool { return len(strings.Fields(nodes)) == 1 && nodes != bad },
		pods("worker", ".spec.nodeName")...)
	if err != nil {
		return err
	}
	say("", "worker was evicted, and now runs on %s", good)
	if err := d.awaitState(ctx, "crashlooppolicy/cure", "hopeless", "GaveUp"); err != nil {
		return err
	}
	say("", "hopeless had its one attempt, and is left for a person to debug")
	return nil
}

// awaitBuild waits until web has one pod, which runs the build.
func (d *demo) awaitBuild(ctx context.Context, build string) error {
	_, err := d.await(ctx, "web to run "+build, is(build), "logs", "--namespace", namespace, "--selector=app=web")
	return err
}

func (d *demo) awaitState(ctx context.Context, policy, target, state string) error {
	_, err := d.await(ctx, target+" to be "+state, is(state),
		"get", policy, "--namespace", namespace, `--output=jsonpath={.status.targets[?(@.name=="`+target+`")].state}`)
	return err
}

func (d *demo) appImage() string { return d.repository + ":demo-app" }

func (d *demo) pushApp(ctx context.Context, build string) error {
	_, err := d.push(ctx, d.appImage(), image.Spec{
		Copy: map[string]string{"/app": filepath.Join(d.binaries, "app")}, Files: map[string]string{"/build": build}, Entrypoint: []string{"/app"},
	})
	return err
}

func (d *demo) deploy(ctx context.Context, name, containerField string) error {
	_, err := d.pipe(ctx, fmt.Sprintf(`apiVersion: apps/v1
kind: Deployment
metadata: {name: %[1]s}
spec:
  minReadySeconds: 3
  selector: {matchLabels: {app: %[1]s}}
  template:
    metadata: {labels: {app: %[1]s}}
    spec:
      containers:
      - name: app
        image: %[2]s
        imagePullPolicy: IfNotPresent
        %[3]s
`, name, d.appImage(), containerField), "apply", "--namespace", namespace, "--filename=-")
	return err
}
