package cluster

import (
	"context"
	"fmt"
	"net"
	"os"
	"runtime"

	"golang.org/x/sys/unix"
)

// dial connects from inside the hub, wherever this process runs. The address must be an IP and a port.
func (c *Cluster) dial(ctx context.Context, network, address string) (conn net.Conn, err error) {
	hub, err := os.Open(netnsPath(c.hub()))
	if err != nil {
		return nil, err
	}
	defer hub.Close()

	done := make(chan struct{})
	go func() {
		defer close(done)
		// The thread is never unlocked, so it ends with this goroutine and no other goroutine runs in the hub by accident.
		runtime.LockOSThread()
		if err = unix.Setns(int(hub.Fd()), unix.CLONE_NEWNET); err != nil {
			err = fmt.Errorf("entering %s: %w", c.hub(), err)
			return
		}
		conn, err = new(net.Dialer).DialContext(ctx, network, address)
	}()
	<-done
	return conn, err
}

// init locks the main goroutine to the main thread. That thread cannot end, so dial must never move it into the hub.
func init() { runtime.LockOSThread() }
