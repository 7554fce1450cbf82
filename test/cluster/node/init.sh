# Process 1 of a node. Its arguments go to the kubelet.
set -eu
cd '{{.Home}}'
echo '{{.Name}}' >/proc/sys/kernel/hostname

# Whatever the node writes to the usual places stays in its own directory.
mkdir -p containerd lib log sysctl
mount -t tmpfs tmpfs /run
mount --bind lib /var/lib
mount --bind log /var/log
# containerd syncs its files at every step of a container, which costs nothing in memory.
mount -t tmpfs tmpfs containerd
# crun refuses a machine that mounts cgroup v2 beside v1.
if mountpoint --quiet /sys/fs/cgroup/unified; then umount /sys/fs/cgroup/unified; fi

# A kubelet sets these for the whole machine unless it finds them set, so it is shown files that say they are.
for setting in vm/overcommit_memory=1 vm/panic_on_oom=0 kernel/panic=10 kernel/panic_on_oops=1 \
  kernel/keys/root_maxkeys=1000000 kernel/keys/root_maxbytes=25000000; do
  key=${setting%=*}
  echo "${setting#*=}" >"sysctl/${key##*/}"
  if [ -e "/proc/sys/$key" ]; then mount --bind "sysctl/${key##*/}" "/proc/sys/$key"; fi
done
mount --make-rshared /

containerd --config containerd.toml >'{{.Logs}}/{{.Name}}-containerd.log' 2>&1 &
# Masquerading makes Services work between pods on one bridge, also where br_netfilter is not loaded.
kube-proxy --kubeconfig '{{.Kubeconfig}}' --cluster-cidr '{{.ClusterCIDR}}' --masquerade-all \
  --conntrack-max-per-core 0 --oom-score-adj 0 >'{{.Logs}}/{{.Name}}-kube-proxy.log' 2>&1 &
until [ -S /run/containerd/containerd.sock ]; do sleep 0.1; done
kubelet --config kubelet.yaml --kubeconfig '{{.Kubeconfig}}' --node-ip '{{.IP}}' "$@" &
wait
