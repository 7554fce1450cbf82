package netguard

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

func TestNetguard(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Netguard")
}

// Nothing here opens a socket: the resolver is a list, and the dialer only records addresses.
var _ = Describe("The address guard", func() {
	var dialled []string
	BeforeEach(func() { dialled = nil })
	resolvingTo := func(addresses ...string) addressGuard {
		return addressGuard{
			resolve: func(context.Context, string) (addrs []netip.Addr, _ error) {
				for _, address := range addresses {
					addrs = append(addrs, netip.MustParseAddr(address))
				}
				return addrs, nil
			},
			dial: func(_ context.Context, _, address string) (net.Conn, error) {
				dialled = append(dialled, address)
				return nil, errors.New("not connected")
			},
		}
	}

	DescribeTable("refuses an address, as written or as one of a name's", func(ctx SpecContext, address string) {
		g := resolvingTo("192.0.2.1", address)
		Expect(g.dialContext(ctx, "tcp", net.JoinHostPort(address, "443"))).Error().To(MatchError(ErrLocalAddress))
		Expect(g.dialContext(ctx, "tcp", "registry.example:443")).Error().To(MatchError(ErrLocalAddress))
		Expect(dialled).To(BeEmpty())
	},
		Entry(nil, "127.0.0.1"), Entry(nil, "127.8.9.10"), Entry(nil, "::1"), Entry(nil, "0.0.0.0"), Entry(nil, "::"),
		Entry(nil, "169.254.7.7"), Entry(nil, "fe80::7"), Entry(nil, "fe80::7%eth0"), Entry(nil, "224.0.0.7"),
		Entry(nil, "::ffff:127.0.0.1"), Entry(nil, "::127.0.0.1"), Entry(nil, "64:ff9b::169.254.7.7"),
	)

	It("refuses a name that resolves into any of the listed ranges", func(ctx SpecContext) {
		for _, prefix := range forbiddenRanges {
			Expect(resolvingTo(prefix.Addr().String()).addresses(ctx, "registry.example")).Error().To(MatchError(ErrLocalAddress))
		}
	})

	DescribeTable("refuses a name that another resolver would take for local", func(ctx SpecContext, name string) {
		Expect(resolvingTo("192.0.2.1").dialContext(ctx, "tcp", name+":443")).Error().To(MatchError(ErrLocalAddress))
		Expect(dialled).To(BeEmpty())
	}, Entry(nil, "localhost"), Entry(nil, "LOCALHOST."), Entry(nil, "2130706433"), Entry(nil, "0x7f.1"), Entry(nil, "127.1"))

	It("judges a name under localhost by its addresses", func(ctx SpecContext) {
		Expect(resolvingTo("172.18.0.2").addresses(ctx, "k3d-registry.localhost")).To(HaveLen(1))
		Expect(resolvingTo("127.0.0.1").addresses(ctx, "k3d-registry.localhost")).Error().To(MatchError(ErrLocalAddress))
	})

	It("dials exactly the addresses that it checked, private ones too, each in turn", func(ctx SpecContext) {
		g := resolvingTo("fd12::1", "::ffff:10.0.0.1", "192.0.2.1")
		Expect(g.dialContext(ctx, "tcp", "registry.example:5000")).Error().To(MatchError(ContainSubstring("not connected")))
		Expect(dialled).To(Equal([]string{"[fd12::1]:5000", "10.0.0.1:5000", "192.0.2.1:5000"}))
	})
})
