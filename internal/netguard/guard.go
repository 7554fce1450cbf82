// Package netguard makes HTTP requests to hosts that a tenant has chosen, such as registries and receivers of notifications. It keeps
// them away from the operator's own pod and node, and from cloud metadata services.
package netguard

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"regexp"
	"slices"
	"strings"
	"time"
)

// RefusalError is a request that the operator will not make.
type RefusalError string

func (e RefusalError) Error() string { return string(e) }

// ErrLocalAddress is the guard's refusal.
const ErrLocalAddress RefusalError = "it leads to a loopback, link-local or metadata address"

var (
	// forbiddenRanges has the cloud metadata services outside the link-local ranges, and the ranges that mean "this host".
	forbiddenRanges = []netip.Prefix{
		netip.MustParsePrefix("0.0.0.0/8"),
		netip.MustParsePrefix("::/96"),
		netip.MustParsePrefix("100.100.100.200/32"), // Alibaba Cloud
		netip.MustParsePrefix("168.63.129.16/32"),   // Azure
		netip.MustParsePrefix("fd00:ec2::/64"),      // AWS
		netip.MustParsePrefix("fd20:ce::254/128"),   // Google Cloud
	}
	nat64 = netip.MustParsePrefix("64:ff9b::/96")
	// localName matches localhost, and names such as "2130706433" and "0x7f.1", which some resolvers and proxies read as
	// addresses.
	localName = regexp.MustCompile(`(^localhost|(^|\.)([0-9]+|0x[0-9a-f]*))\.?$`)
	// underLocalhost matches names such as a k3d registry's, which resolves to the registry's private address.
	underLocalhost = regexp.MustCompile(`(?i)\.localhost\.?$`)
)

func forbidden(addr netip.Addr) bool {
	addr = addr.WithZone("").Unmap()
	if nat64.Contains(addr) {
		addr = netip.AddrFrom4([4]byte(addr.AsSlice()[12:]))
	}
	return !addr.IsGlobalUnicast() || slices.ContainsFunc(forbiddenRanges, func(p netip.Prefix) bool { return p.Contains(addr) })
}

// addressGuard keeps requests away from the operator's own pod and node, because a tenant chooses the host.
type addressGuard struct {
	resolve func(ctx context.Context, host string) ([]netip.Addr, error)
	dial    func(ctx context.Context, network, address string) (net.Conn, error)
}

// addresses resolves host, and refuses it if any of its addresses is forbidden.
func (g addressGuard) addresses(ctx context.Context, host string) ([]netip.Addr, error) {
	addr, err := netip.ParseAddr(host)
	addrs := []netip.Addr{addr}
	if err != nil {
		if localName.MatchString(strings.ToLower(host)) {
			return nil, ErrLocalAddress
		}
		if addrs, err = g.resolve(ctx, host); err != nil {
			return nil, err
		}
	}
	if slices.ContainsFunc(addrs, forbidden) {
		return nil, ErrLocalAddress
	}
	return addrs, nil
}

// dialContext dials exactly the addresses that it checked, so a second DNS answer cannot lead elsewhere.
func (g addressGuard) dialContext(ctx context.Context, network, address string) (net.Conn, error) {
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return nil, err
	}
	addrs, err := g.addresses(ctx, host)
	if err != nil {
		return nil, err
	}
	failures := []error{errors.New("no address answered")}
	for i, addr := range addrs {
		// An address that never answers, such as IPv6 without a route, must leave time for the next one.
		timeout := 3 * time.Second
		if i == len(addrs)-1 {
			timeout = 30 * time.Second
		}
		attempt, cancel := context.WithTimeout(ctx, timeout)
		conn, err := g.dial(attempt, network, net.JoinHostPort(addr.Unmap().String(), port))
		cancel()
		if err == nil {
			return conn, nil
		}
		failures = append(failures, err)
	}
	return nil, errors.Join(failures...)
}
