package cloud

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

func TestCloud(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Cloud")
}

const ecrRegistry = "123456789012.dkr.ecr.eu-west-1.amazonaws.com"

var ecrAnswer = `{"authorizationData":[{"authorizationToken":"` + base64.StdEncoding.EncodeToString([]byte("AWS:password")) + `","expiresAt":1.9E9}]}`

var _ = Describe("A cloud identity", func() {
	var (
		services  *http.ServeMux
		transport *http.Transport
	)
	setenv := func(name, value string) { GinkgoT().Setenv(name, value) }
	setTokenFile := func(name string) {
		setenv(name, filepath.Join(GinkgoT().TempDir(), "token"))
		Expect(os.WriteFile(os.Getenv(name), []byte("pod-token\n"), 0o600)).To(Succeed())
	}
	// serve answers requests for host/path that pass a check.
	serve := func(pattern, answer string, check func(*http.Request)) {
		services.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			defer GinkgoRecover()
			check(r)
			w.Header().Set("Content-Type", "application/json")
			fmt.Fprint(w, answer)
		})
	}
	useAWSKeys := func() {
		setenv("AWS_ACCESS_KEY_ID", "id")
		setenv("AWS_SECRET_ACCESS_KEY", "key")
		setenv("AWS_SESSION_TOKEN", "session")
	}
	useIRSA := func() {
		setenv("AWS_ROLE_ARN", "role")
		setTokenFile("AWS_WEB_IDENTITY_TOKEN_FILE")
	}
	useWorkloadID := func() {
		setTokenFile("AZURE_FEDERATED_TOKEN_FILE")
		setenv("AZURE_TENANT_ID", "tenant")
		setenv("AZURE_CLIENT_ID", "client")
	}
	login := func(host string) (Login, error) { return New(transport, time.Minute).Login(context.Background(), host) }

	BeforeEach(func() {
		// The machine's own identity is cleared, and the dialer connects every host name to the spec's own server.
		for _, name := range []string{
			"AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN", "AWS_ROLE_ARN", "AWS_WEB_IDENTITY_TOKEN_FILE",
			"AWS_CONTAINER_CREDENTIALS_FULL_URI", "AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE", "AZURE_FEDERATED_TOKEN_FILE",
		} {
			setenv(name, "")
		}
		setenv("AWS_ENDPOINT_URL_ECR", "https://ecr.example")
		setenv("AWS_ENDPOINT_URL_STS", "https://sts.example")
		setenv("AZURE_AUTHORITY_HOST", "https://entra.example/")
		setenv("GCE_METADATA_HOST", "google.example")
		services = http.NewServeMux()
		server := httptest.NewServer(services)
		DeferCleanup(server.Close)
		dial := func(ctx context.Context, network, _ string) (net.Conn, error) {
			return new(net.Dialer).DialContext(ctx, network, server.Listener.Addr().String())
		}
		transport = &http.Transport{DialContext: dial, DialTLSContext: dial}
	})

	DescribeTable("logs in to ECR", func(provide func()) {
		provide()
		serve("POST ecr.example/", ecrAnswer, func(r *http.Request) {
			Expect(r.Header.Get("X-Amz-Target")).To(HaveSuffix(".GetAuthorizationToken"))
			Expect(r.Header.Get("X-Amz-Security-Token")).To(Equal("session"))
			Expect(r.Header.Get("Authorization")).To(MatchRegexp(`Credential=id/\d{8}/eu-west-1/ecr/aws4_request, ` +
				`SignedHeaders=amz-sdk-invocation-id;amz-sdk-request;content-length;content-type;host;x-amz-date;x-amz-security-token;x-amz-target, `))
		})
		Expect(login(ecrRegistry)).To(Equal(Login{Username: "AWS", Password: "password", Expires: time.Unix(1.9e9, 0)}))
		Expect(login("123456789012.dkr-ecr.eu-west-1.on.aws")).To(HaveField("Password", "password"))
	},
		Entry("with keys", useAWSKeys),
		Entry("by IRSA", func() {
			useIRSA()
			serve("POST sts.example/", `<AssumeRoleWithWebIdentityResponse><AssumeRoleWithWebIdentityResult><Credentials>
				<AccessKeyId>id</AccessKeyId><SecretAccessKey>key</SecretAccessKey><SessionToken>session</SessionToken>
				</Credentials></AssumeRoleWithWebIdentityResult></AssumeRoleWithWebIdentityResponse>`, func(r *http.Request) {
				Expect([]string{r.FormValue("RoleArn"), r.FormValue("WebIdentityToken")}).To(Equal([]string{"role", "pod-token"}))
			})
		}),
		Entry("by EKS Pod Identity", func() {
			setenv("AWS_CONTAINER_CREDENTIALS_FULL_URI", "http://agent.example/v1/credentials")
			setTokenFile("AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE")
			serve("GET agent.example/v1/credentials", `{"AccessKeyId":"id","SecretAccessKey":"key","Token":"session"}`, func(r *http.Request) {
				Expect(r.Header.Get("Authorization")).To(Equal("pod-token"))
			})
		}),
	)

	DescribeTable("asks ECR in the registry's own region", func(host, endpoint string) {
		useAWSKeys()
		setenv("AWS_ENDPOINT_URL_ECR", "")
		serve("POST "+endpoint+"/", ecrAnswer, func(*http.Request) {})
		Expect(login(host)).To(HaveField("Password", "password"))
	},
		Entry(nil, ecrRegistry, "api.ecr.eu-west-1.amazonaws.com"),
		Entry(nil, "123456789012.dkr.ecr-fips.us-gov-west-1.amazonaws.com", "api.ecr-fips.us-gov-west-1.amazonaws.com"),
		Entry(nil, "123456789012.dkr-ecr.cn-north-1.on.amazonwebservices.com.cn", "api.ecr.cn-north-1.amazonaws.com.cn"),
	)

	It("logs in to Google's registries, and not through a proxy", func() {
		transport.Proxy = func(*http.Request) (*url.URL, error) { return nil, errors.New("asked for a proxy") }
		serve("GET google.example/computeMetadata/v1/instance/service-accounts/default/token", `{"access_token":"password","expires_in":3600}`,
			func(r *http.Request) { Expect(r.Header.Get("Metadata-Flavor")).To(Equal("Google")) })
		earliest := time.Now().Add(time.Hour)
		Expect(login("gcr.io")).To(And(
			HaveField("Username", "oauth2accesstoken"), HaveField("Password", "password"), HaveField("Expires", BeTemporally(">=", earliest))))
	})

	It("logs in to ACR", func() {
		useWorkloadID()
		serve("POST entra.example/tenant/oauth2/v2.0/token", `{"access_token":"access","expires_in":3599}`, func(r *http.Request) {
			Expect([]string{r.FormValue("client_id"), r.FormValue("client_assertion")}).To(Equal([]string{"client", "pod-token"}))
		})
		serve("POST test.azurecr.io/oauth2/exchange", `{"refresh_token":"password"}`, func(r *http.Request) {
			Expect([]string{r.FormValue("service"), r.FormValue("access_token")}).To(Equal([]string{"test.azurecr.io", "access"}))
		})
		Expect(login("test.azurecr.io")).To(And(HaveField("Username", acrUser), HaveField("Password", "password")))
	})

	It("says what is missing, and follows no redirect", func() {
		Expect(login(ecrRegistry)).Error().To(MatchError(ContainSubstring("give its ServiceAccount a role")))
		Expect(login("test.azurecr.io")).Error().To(MatchError(ContainSubstring("AZURE_FEDERATED_TOKEN_FILE is not set")))
		services.Handle("google.example/", http.RedirectHandler("http://other.example/", http.StatusFound))
		Expect(login("gcr.io")).Error().To(MatchError(ContainSubstring("google.example answered HTTP 302")))
	})

	DescribeTable("reports a service that fails", func(host, service string, provide func()) {
		provide()
		var requests, status atomic.Int32
		var body atomic.Pointer[string]
		services.HandleFunc(service, func(w http.ResponseWriter, _ *http.Request) {
			requests.Add(1)
			w.Header().Set("Content-Type", "application/json")
			w.WriteHeader(int(status.Load()))
			fmt.Fprint(w, *body.Load())
		})
		failure := func(code int32, text string) error {
			status.Store(code)
			body.Store(&text)
			_, err := login(host)
			return err
		}

		By("not retrying, and not quoting the body of an error")
		Expect(failure(http.StatusServiceUnavailable, `{"message":"pod-token"}`)).
			To(MatchError(And(ContainSubstring("answered HTTP 503"), Not(ContainSubstring("pod-token")))))
		Expect(requests.Load()).To(BeEquivalentTo(1))

		By("not quoting a success that it cannot read")
		for _, text := range []string{``, `{}`, `<a/>`, `{"access_token":"pod-token","refresh_token":["pod-token"],"expires_in":[`} {
			Expect(failure(http.StatusOK, text)).To(MatchError(Not(ContainSubstring("pod-token"))), text)
		}

		By("reading no more than the size limit")
		Expect(failure(http.StatusOK, strings.Repeat(" ", maxBodyBytes+1))).To(MatchError(ContainSubstring("too large")))
	},
		Entry("STS", ecrRegistry, "POST sts.example/", useIRSA),
		Entry("ECR", ecrRegistry, "POST ecr.example/", useAWSKeys),
		Entry("Google's metadata server", "gcr.io", "GET google.example/", func() {}),
		Entry("Microsoft Entra", "test.azurecr.io", "POST entra.example/", useWorkloadID),
		Entry("ACR", "test.azurecr.io", "POST test.azurecr.io/", func() {
			useWorkloadID()
			serve("POST entra.example/", `{"access_token":"access","expires_in":3599}`, func(*http.Request) {})
		}),
	)

	DescribeTable("serves only hosts that a cloud itself runs", func(host string, served bool) {
		Expect(Serves(host)).To(Equal(served))
	},
		Entry(nil, ecrRegistry, true),
		Entry(nil, "123456789012.dkr.ecr-fips.us-gov-west-1.amazonaws.com", true),
		Entry(nil, "123456789012.dkr.ecr.cn-north-1.amazonaws.com.cn", true),
		Entry(nil, "123456789012.dkr-ecr-fips.us-east-1.on.aws", true),
		Entry(nil, "123456789012.dkr-ecr.cn-north-1.on.amazonwebservices.com.cn", true),
		Entry(nil, "123456789012.lambda-url.us-east-1.on.aws", false),
		Entry(nil, "eu.gcr.io", true),
		Entry(nil, "europe-west1-docker.pkg.dev", true),
		Entry(nil, "test.azurecr.io", true),
		Entry(nil, ecrRegistry+".example", false),
		Entry(nil, "123456789012.dkr.ecr.s3.amazonaws.com", false),
		Entry(nil, "notgcr.io", false),
		Entry(nil, "gcr.io:8443", false),
		Entry(nil, "test.azurecr.io.example", false),
	)
})
