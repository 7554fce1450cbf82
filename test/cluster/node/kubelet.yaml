apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
containerRuntimeEndpoint: unix:///run/containerd/containerd.sock
cgroupDriver: cgroupfs
cgroupRoot: "/{{.Cgroup}}"
staticPodPath: "{{.Home}}/manifests"
volumePluginDir: "{{.Home}}/flexvolume"
clusterDNS: ["{{.HubIP}}"]
clusterDomain: cluster.local
resolvConf: ""
authentication: {anonymous: {enabled: true}, webhook: {enabled: false}}
authorization: {mode: AlwaysAllow}

# The node shares its machine, whose swap, memory and disk are not its business.
oomScoreAdj: 0
failSwapOn: false
evictionHard: {memory.available: 1Mi}
imageGCHighThresholdPercent: 100
localStorageCapacityIsolation: false

# Tests wait for restarts and pulls.
serializeImagePulls: false
registryPullQPS: 0
{{- if ge .KubeletMinor 32}}
featureGates: {KubeletCrashLoopBackOffMax: true}
crashLoopBackOff: {maxContainerRestartPeriod: 5s}

failCgroupV1: false
{{- end}}
