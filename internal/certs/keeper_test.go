package certs_test

import (
	"context"
	"crypto/x509"
	"errors"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	clocktesting "k8s.io/utils/clock/testing"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"

	"shipkeeper.dev/shipkeeper/internal/certs"
	"shipkeeper.dev/shipkeeper/test/apiserver"
)

func TestCerts(t *testing.T) { apiserver.RunSuite(t, "The webhooks' certificate") }

var _ = Describe("Two replicas", Ordered, func() {
	var (
		server        *apiserver.Server
		limited       client.WithWatch
		replicas      []*certs.Keeper
		now           = clocktesting.NewFakePassiveClock(time.Now())
		configuration = &admissionv1.MutatingWebhookConfiguration{ObjectMeta: metav1.ObjectMeta{Name: "shipkeeper-webhooks"}}
		forNodes      = &admissionv1.MutatingWebhookConfiguration{ObjectMeta: metav1.ObjectMeta{Name: "shipkeeper-webhooks-nodes"}}
		installed     = []*admissionv1.MutatingWebhookConfiguration{configuration, forNodes}
		secret        = &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: apiserver.Namespace, Name: "shipkeeper-webhook-certificate"}}
	)
	newKeeper := func() *certs.Keeper {
		return &certs.Keeper{
			Client: limited, Clock: now, Namespace: secret.Namespace, Secret: secret.Name, Service: "shipkeeper-webhook",
			Configurations: []string{configuration.Name, forNodes.Name},
		}
	}
	// failing answers every read of the node webhook's configuration with an error.
	failing := func(failure error) client.Client {
		return interceptor.NewClient(limited, interceptor.Funcs{
			Get: func(ctx context.Context, c client.WithWatch, key client.ObjectKey, object client.Object, _ ...client.GetOption) error {
				if key.Name == forNodes.Name {
					return failure
				}
				return c.Get(ctx, key, object)
			},
		})
	}
	served := func(k *certs.Keeper) *x509.Certificate {
		certificate, err := k.GetCertificate(nil)
		Expect(err).NotTo(HaveOccurred())
		return certificate.Leaf
	}
	expectTrusted := func() {
		GinkgoHelper()
		for _, one := range installed {
			server.Reload(one)
			Expect(one.Webhooks).To(HaveLen(1))
			roots := x509.NewCertPool()
			roots.AppendCertsFromPEM(one.Webhooks[0].ClientConfig.CABundle)
			for _, k := range replicas {
				Expect(served(k).Verify(x509.VerifyOptions{
					Roots: roots, DNSName: "shipkeeper-webhook.shipkeeper-system.svc", CurrentTime: now.Now(),
				})).NotTo(BeEmpty())
			}
		}
	}
	// renew checks after every step that no replica serves what the API server does not trust.
	renew := func(ctx context.Context) {
		GinkgoHelper()
		before := served(replicas[0])
		for range 2 {
			for _, k := range replicas {
				Expect(k.Sync(ctx)).To(Succeed())
				expectTrusted()
			}
		}
		Expect(served(replicas[0]).Raw).To(And(Not(Equal(before.Raw)), Equal(served(replicas[1]).Raw)))
	}

	BeforeAll(func() {
		server = apiserver.Start()
		config := rest.CopyConfig(server.Config)
		config.Impersonate.UserName = apiserver.OperatorUser
		var err error
		limited, err = client.NewWithWatch(config, client.Options{})
		Expect(err).NotTo(HaveOccurred())
		replicas = []*certs.Keeper{newKeeper(), newKeeper()}
	})

	It("share one certificate, and are not ready without it", func(ctx context.Context) {
		for _, k := range replicas {
			Expect(k.Ready(ctx)).NotTo(Succeed())
			Eventually(k.Sync).WithArguments(ctx).Should(Succeed())
			Expect(k.Ready(ctx)).To(Succeed())
		}
		Expect(served(replicas[0]).Raw).To(Equal(served(replicas[1]).Raw))
		expectTrusted()
	})

	It("write nothing while the certificate is valid and trusted", func(ctx context.Context) {
		versions := func() []string {
			server.Reload(secret)
			server.Reload(configuration)
			return []string{secret.ResourceVersion, configuration.ResourceVersion}
		}
		before := versions()
		Expect(replicas[0].Sync(ctx)).To(Succeed())
		Expect(versions()).To(Equal(before))
	})

	It("renew it well before it expires, with overlap", func(ctx context.Context) {
		now.SetTime(now.Now().AddDate(0, 9, 0))
		renew(ctx)
	})

	It("replace a deleted Secret, with overlap", func(ctx context.Context) {
		Expect(server.Client.Delete(ctx, secret)).To(Succeed())
		renew(ctx)
	})

	It("replace a damaged Secret, with overlap", func(ctx context.Context) {
		server.Change(secret, func() { secret.Data[corev1.TLSPrivateKeyKey] = []byte("lost") })
		renew(ctx)
	})

	It("restore a caBundle that someone has wiped", func(ctx context.Context) {
		server.Change(forNodes, func() { forNodes.Webhooks[0].ClientConfig.CABundle = nil })
		Expect(replicas[1].Sync(ctx)).To(Succeed())
		expectTrusted()
	})

	It("replace an expired certificate at once", func(ctx context.Context) {
		now.SetTime(now.Now().AddDate(2, 0, 0))
		for _, k := range replicas {
			Expect(k.Sync(ctx)).To(Succeed())
		}
		expectTrusted()
	})

	It("serve the old certificate until a configuration that could not be read trusts the new one", func(ctx context.Context) {
		Expect(server.Client.Delete(ctx, secret)).To(Succeed())
		replicas[0].Client = failing(apierrors.NewServiceUnavailable("try later"))
		for range 3 {
			Expect(replicas[0].Sync(ctx)).To(MatchError(ContainSubstring("try later")))
			expectTrusted()
		}
		replicas[0].Client = limited
		renew(ctx)
	})

	It("keep the pod webhook working under a role that does not name the node webhook", func(ctx context.Context) {
		installed = installed[:1]
		k := newKeeper()
		k.Client = failing(apierrors.NewForbidden(admissionv1.Resource("mutatingwebhookconfigurations"), forNodes.Name, errors.New("no rule")))
		Expect(k.Sync(ctx)).To(MatchError(ContainSubstring(forNodes.Name)))
		Expect(k.Ready(ctx)).To(Succeed())

		before := served(k)
		Expect(server.Client.Delete(ctx, secret)).To(Succeed())
		replicas = []*certs.Keeper{k}
		for range 2 {
			Expect(k.Sync(ctx)).NotTo(Succeed())
			expectTrusted()
		}
		Expect(served(k).Raw).NotTo(Equal(before.Raw))
	})

	It("start and renew without the node webhook", func(ctx context.Context) {
		Expect(server.Client.Delete(ctx, forNodes)).To(Succeed())
		replicas = []*certs.Keeper{newKeeper(), newKeeper()}
		for _, k := range replicas {
			Expect(k.Sync(ctx)).To(Succeed())
			Expect(k.Ready(ctx)).To(Succeed())
		}
		Expect(server.Client.Delete(ctx, secret)).To(Succeed())
		renew(ctx)
	})

	It("report that no configuration exists", func(ctx context.Context) {
		Expect(server.Client.Delete(ctx, configuration)).To(Succeed())
		Expect(replicas[0].Sync(ctx)).To(MatchError(ContainSubstring("there is no MutatingWebhookConfiguration")))
	})
})
