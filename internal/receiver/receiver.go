// Package receiver accepts push notifications from registries. A notification only makes a check happen sooner: nothing in it
// is used but the name of the repository.
//
// It listens on one HTTP port, reads its token file, and reads and writes one Lease in the operator's namespace. It connects
// to nothing but the API server.
package receiver

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"net"
	"net/http"
	"os"
	"strings"
	"time"

	"golang.org/x/net/netutil"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/manager"
)

const (
	minTokenLength = 16
	maxConnections = 64
)

// Options configures the receiver, which is off without a token.
type Options struct {
	Address   string
	Token     string
	TokenFile string
}

// Bind declares the flags.
func (o *Options) Bind(fs *flag.FlagSet) {
	fs.StringVar(&o.Address, "receiver-bind-address", ":9292", "Where to listen for push notifications from registries.")
	fs.StringVar(&o.Token, "receiver-token", "",
		"The token that push notifications must carry, 16 characters or more. Set it through the environment. Empty: no receiver.")
	fs.StringVar(&o.TokenFile, "receiver-token-file", "", "A file with that token instead, which may change while the operator runs.")
}

func (o Options) token() (string, error) {
	token, source := o.Token, "--receiver-token"
	if o.TokenFile != "" {
		content, err := os.ReadFile(o.TokenFile)
		if err != nil {
			return "", fmt.Errorf("--receiver-token-file: %w", err)
		}
		token, source = string(content), "--receiver-token-file"
	}
	if token = strings.TrimSpace(token); len(token) < minTokenLength {
		return "", fmt.Errorf("%s: the token needs %d characters or more; make one with `openssl rand -hex 16`", source, minTokenLength)
	}
	return token, nil
}

// Setup adds the receiver to every replica, if it has a token. pushed is called on the leader with a repository's path.
func Setup(mgr manager.Manager, o Options, namespace string, pushed func(path string)) error {
	if o.Token == "" && o.TokenFile == "" {
		return nil
	}
	if o.Token != "" && o.TokenFile != "" {
		return errors.New("give --receiver-token or --receiver-token-file, not both")
	}
	if _, err := o.token(); err != nil {
		return err
	}
	log := mgr.GetLogger().WithName("receiver")
	relay := &relay{
		reader: mgr.GetAPIReader(), writer: mgr.GetClient(), log: log,
		key:     types.NamespacedName{Namespace: namespace, Name: leaseName},
		elected: mgr.Elected(), pushed: pushed,
	}
	// A plain runnable starts only on the leader.
	if err := mgr.Add(manager.RunnableFunc(relay.pollLease)); err != nil {
		return err
	}
	listener, err := (&net.ListenConfig{}).Listen(context.Background(), "tcp", o.Address)
	if err != nil {
		return fmt.Errorf("--receiver-bind-address: %w", err)
	}
	return mgr.Add(&manager.Server{
		Name:            "receiver",
		Listener:        netutil.LimitListener(listener, maxConnections),
		ShutdownTimeout: new(5 * time.Second),
		Server: &http.Server{
			Handler:           newHandler(o.token, relay.deliver, log),
			MaxHeaderBytes:    16 << 10,
			ReadHeaderTimeout: 5 * time.Second,
			ReadTimeout:       10 * time.Second,
			WriteTimeout:      30 * time.Second,
			IdleTimeout:       10 * time.Second,
		},
	})
}
