package cluster

import (
	"context"
	"fmt"
	"net"
	"os"
	"strconv"
	"strings"
)

const (
	// HubIP is the hub's address, as nodes and pods see it.
	HubIP = "10.77.0.1"

	podCIDR      = "10.78.0.0/16"
	serviceCIDR  = "10.96.0.0/16"
	apiServiceIP = "10.96.0.1"
	maxNodes     = 200

	// Listen hands out ports from these two ranges.
	firstPlainPort = 5001
	firstTLSPort   = 5501
	portsInRange   = 100
)

func netnsPath(name string) string { return "/run/netns/" + name }

func nodeIP(slot int) string { return fmt.Sprintf("10.77.0.%d", 11+slot) }

func nodePodCIDR(slot int) string { return fmt.Sprintf("10.78.%d.0/24", 1+slot) }

func hubAddress(port int) string { return net.JoinHostPort(HubIP, strconv.Itoa(port)) }

// Listen opens a port that nodes and pods can reach, and from which nodes pull images.
// With secure, they expect TLS with a certificate from RegistryCA there. The caller must run in the hub.
func (c *Cluster) Listen(ctx context.Context, secure bool) (net.Listener, error) {
	first := firstPlainPort
	if secure {
		first = firstTLSPort
	}
	// Ports are used in rotation, so that a client's cached state or backoff for an earlier server does not affect a new one.
	for range portsInRange {
		n, err := c.nextNumber("port" + strconv.Itoa(first))
		if err != nil {
			return nil, err
		}
		address := hubAddress(first + n%portsInRange)
		if err := c.trustRegistry(address, secure); err != nil {
			return nil, err
		}
		if listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address); err == nil {
			return listener, nil
		}
	}
	return nil, fmt.Errorf("cannot listen on any of %d ports from %s", portsInRange, hubAddress(first))
}

// ip runs ip commands in a network namespace.
func ip(ctx context.Context, netns string, commands ...string) error {
	for _, command := range commands {
		if err := run(ctx, "ip", append([]string{"-n", netns}, strings.Fields(command)...)...); err != nil {
			return err
		}
	}
	return nil
}

func enableForwarding(ctx context.Context, netns string) error {
	return run(ctx, "nsenter", "--net="+netnsPath(netns), "sh", "-c", "echo 1 >/proc/sys/net/ipv4/ip_forward")
}

func (c *Cluster) makeHubNetwork(ctx context.Context) error {
	// The MAC address is fixed. Otherwise the bridge changes it when a node joins, and the other nodes lose the hub for a while.
	if err := ip(ctx, c.hub(),
		"link set lo up",
		"link add br0 address 02:00:0a:4d:00:01 type bridge",
		"addr add "+HubIP+"/24 dev br0",
		"link set br0 up",
	); err != nil {
		return err
	}
	// Traffic between nodes' pods goes through the hub, so a node that joins changes no other node's routes.
	return enableForwarding(ctx, c.hub())
}

func (c *Cluster) makeNodeNetwork(ctx context.Context, netns string, slot int) error {
	if err := ip(ctx, c.hub(),
		fmt.Sprintf("link add node%d master br0 up type veth peer name eth0 netns %s", slot, netns),
		"route replace "+nodePodCIDR(slot)+" via "+nodeIP(slot),
	); err != nil {
		return err
	}
	if err := ip(ctx, netns,
		"link set lo up",
		"addr add "+nodeIP(slot)+"/24 dev eth0",
		"link set eth0 up",
		"route add default via "+HubIP,
	); err != nil {
		return err
	}
	return enableForwarding(ctx, netns)
}

// routeServices lets tests in the hub reach a Service's cluster IP, through the first node's kube-proxy.
func (c *Cluster) routeServices(ctx context.Context) error {
	return ip(ctx, c.hub(), "route add "+serviceCIDR+" via "+nodeIP(0))
}

// killProcesses kills whatever runs in one of the cluster's network namespaces.
func killProcesses(ctx context.Context, netns string) error {
	return poll(ctx, func(ctx context.Context) error {
		if _, err := os.Stat(netnsPath(netns)); os.IsNotExist(err) {
			return nil
		}
		pids, err := output(ctx, "ip", "netns", "pids", netns)
		if err != nil {
			return err
		}
		if n := killListed(pids); n > 0 {
			return fmt.Errorf("%d processes still run in %s", n, netns)
		}
		return nil
	})
}

func removeNetns(ctx context.Context, netns string) error {
	if _, err := os.Stat(netnsPath(netns)); os.IsNotExist(err) {
		return nil
	}
	if err := killProcesses(ctx, netns); err != nil {
		return err
	}
	return run(ctx, "ip", "netns", "delete", netns)
}
