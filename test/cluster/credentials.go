package cluster

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"fmt"
	"net"
	"net/http"
	"os"
	"time"
)

const (
	adminToken = "admin"
	apiServer  = "https://" + HubIP + ":6443"

	// The API server and the registries have separate CAs, so that a client that trusts one does not trust the other.
	apiIdentity      = "api"
	registryIdentity = "registry"
	// proxyIdentity is the API server's, as the client of an aggregated API server.
	proxyIdentity = "proxy"
)

const kubeconfig = `apiVersion: v1
kind: Config
clusters: [{name: test, cluster: {server: %q, certificate-authority: %q}}]
users: [{name: admin, user: {token: %q}}]
contexts: [{name: test, context: {cluster: test, user: admin}}]
current-context: test
`

func (c *Cluster) caFile(identity string) string   { return c.path("pki", identity+"-ca.crt") }
func (c *Cluster) certFile(identity string) string { return c.path("pki", identity+".crt") }
func (c *Cluster) keyFile(identity string) string  { return c.path("pki", identity+".key") }

// RegistryCA is the private CA, in PEM, behind every registry that serves TLS.
func (c *Cluster) RegistryCA() ([]byte, error) { return os.ReadFile(c.caFile(registryIdentity)) }

// Transport reaches the hub's servers from any network namespace, and trusts the cluster's CAs.
func (c *Cluster) Transport() (*http.Transport, error) {
	roots := x509.NewCertPool()
	for _, identity := range []string{apiIdentity, registryIdentity} {
		ca, err := os.ReadFile(c.caFile(identity))
		if err != nil {
			return nil, err
		}
		roots.AppendCertsFromPEM(ca)
	}
	return &http.Transport{DialContext: c.dial, TLSClientConfig: &tls.Config{RootCAs: roots}, DisableKeepAlives: true}, nil
}

func (c *Cluster) writeCredentials(context.Context) error {
	for _, identity := range []string{apiIdentity, registryIdentity, proxyIdentity} {
		if err := c.writeCertificate(identity); err != nil {
			return fmt.Errorf("making the %s certificate: %w", identity, err)
		}
	}
	return writeFiles(map[string]string{
		c.path("pki", "tokens.csv"): adminToken + ",admin,admin,system:masters\n",
		c.Kubeconfig():              fmt.Sprintf(kubeconfig, apiServer, c.caFile(apiIdentity), adminToken),
	})
}

// writeCertificate writes a new CA and a certificate that it has signed.
func (c *Cluster) writeCertificate(identity string) error {
	caKey, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return err
	}
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return err
	}
	from, until := time.Now().Add(-time.Hour), time.Now().AddDate(1, 0, 0)
	ca := &x509.Certificate{
		Subject: pkix.Name{CommonName: identity + " CA"}, NotBefore: from, NotAfter: until,
		IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign,
	}
	caDER, err := x509.CreateCertificate(rand.Reader, ca, ca, caKey.Public(), caKey)
	if err != nil {
		return err
	}
	certDER, err := x509.CreateCertificate(rand.Reader, &x509.Certificate{
		Subject: pkix.Name{CommonName: identity}, NotBefore: from, NotAfter: until,
		KeyUsage: x509.KeyUsageDigitalSignature, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth, x509.ExtKeyUsageClientAuth},
		IPAddresses: []net.IP{net.ParseIP(HubIP), net.ParseIP(apiServiceIP), net.IPv4(127, 0, 0, 1)},
		DNSNames:    []string{"kubernetes.default.svc", "kubernetes.default.svc.cluster.local"},
	}, ca, key.Public(), caKey)
	if err != nil {
		return err
	}
	keyDER, err := x509.MarshalECPrivateKey(key)
	if err != nil {
		return err
	}
	return writeFiles(map[string]string{
		c.caFile(identity):   encodePEM("CERTIFICATE", caDER),
		c.certFile(identity): encodePEM("CERTIFICATE", certDER),
		c.keyFile(identity):  encodePEM("EC PRIVATE KEY", keyDER),
	})
}

func encodePEM(kind string, der []byte) string {
	return string(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}))
}
