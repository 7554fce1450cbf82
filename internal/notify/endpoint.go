package notify

import (
	"bytes"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"crypto/tls"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"
	"unicode"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shipkeeper.dev/shipkeeper/api/v1alpha1"
	"shipkeeper.dev/shipkeeper/internal/netguard"
	"shipkeeper.dev/shipkeeper/internal/policy"
)

// A receiver's URL is in a Secret.
// +kubebuilder:rbac:groups="",resources=secrets,verbs=get

const (
	requestTimeout = 10 * time.Second
	// SignatureHeader holds "sha256=" and the body's HMAC in hexadecimal, if the receiver has an hmacKey.
	SignatureHeader = "X-Shipkeeper-Signature"
)

// Endpoint is what a receiver's Secret holds. The URL is often a password, so no error may quote it.
type Endpoint struct {
	url     *url.URL
	token   string
	hmacKey []byte
}

// ReadEndpoint reads a receiver's Secret, and says what is wrong with it.
func ReadEndpoint(ctx context.Context, secrets client.Reader, key client.ObjectKey) (Endpoint, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	var secret corev1.Secret
	if err := secrets.Get(ctx, key, &secret); err != nil {
		return Endpoint{}, fmt.Errorf("its Secret cannot be read: %w", err)
	}
	// A value that was written with echo ends in a line break.
	value := func(key string) string { return strings.TrimSpace(string(secret.Data[key])) }
	endpoint := Endpoint{token: value(v1alpha1.ReceiverTokenKey), hmacKey: []byte(value(v1alpha1.ReceiverHMACKey))}
	var err error
	switch endpoint.url, err = url.Parse(value(v1alpha1.ReceiverURLKey)); {
	case value(v1alpha1.ReceiverURLKey) == "":
		return Endpoint{}, errors.New("its Secret has no key url: add it")
	case err != nil || endpoint.url.Scheme != "https" && endpoint.url.Scheme != "http" || endpoint.url.Hostname() == "":
		return Endpoint{}, errors.New("the url in its Secret is not an http or https URL: correct it")
	case strings.ContainsFunc(endpoint.token, unicode.IsControl):
		return Endpoint{}, errors.New("the token in its Secret has a line break or another control character: correct it")
	}
	return endpoint, nil
}

func (e Endpoint) isAmong(hosts v1alpha1.Patterns) bool {
	return policy.MatchesAny(hosts, strings.ToLower(e.url.Hostname())) || policy.MatchesAny(hosts, strings.ToLower(e.url.Host))
}

// answerError is an answer other than 2xx. It holds nothing that the receiver wrote but the status code.
type answerError struct {
	code       int
	retryAfter time.Duration
}

func (e *answerError) Error() string {
	if e.code/100 == 3 {
		return fmt.Sprintf("it answered with status %d, and redirects are not followed: correct the url", e.code)
	}
	return fmt.Sprintf("it answered with status %d", e.code)
}

// refusesBody tells whether the receiver objects to one message, and may well take the next.
func (e *answerError) refusesBody() bool {
	return e.code == http.StatusBadRequest || e.code == http.StatusRequestEntityTooLarge || e.code == http.StatusUnprocessableEntity
}

func postJSON[B any](ctx context.Context, c *http.Client, to Endpoint, contentType string, body B) error {
	encoded, err := json.Marshal(body)
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, to.url.String(), bytes.NewReader(encoded))
	if err != nil {
		return describeFailure(err)
	}
	request.Header.Set("Content-Type", contentType)
	request.Header.Set("User-Agent", "shipkeeper")
	if to.token != "" {
		request.Header.Set("Authorization", "Bearer "+to.token)
	}
	if len(to.hmacKey) > 0 {
		signature := hmac.New(sha256.New, to.hmacKey)
		signature.Write(encoded)
		request.Header.Set(SignatureHeader, "sha256="+hex.EncodeToString(signature.Sum(nil)))
	}
	response, err := c.Do(request)
	if err != nil {
		return describeFailure(err)
	}
	defer response.Body.Close()
	if response.StatusCode/100 == 2 {
		return nil
	}
	now := time.Now()
	retryAt := netguard.RetryAfter(response.Header.Get("Retry-After"), now, longestRetryAfter)
	return &answerError{code: response.StatusCode, retryAfter: max(retryAt.Sub(now), 0)}
}

// describeFailure replaces the HTTP client's error, which quotes the URL.
func describeFailure(err error) error {
	network, isNetwork := errors.AsType[net.Error](err)
	switch {
	case errors.Is(err, netguard.ErrLocalAddress):
		return netguard.ErrLocalAddress
	case errors.As(err, new(*net.DNSError)):
		return errors.New("its host name does not resolve")
	case errors.As(err, new(*tls.CertificateVerificationError)):
		return errors.New("its certificate is not trusted")
	case isNetwork && network.Timeout():
		return fmt.Errorf("it did not answer within %s", requestTimeout)
	}
	return errors.New("the connection to it failed")
}
