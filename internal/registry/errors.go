package registry

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/http"
	"slices"
	"syscall"
	"time"

	"shipkeeper.dev/shipkeeper/internal/imageinfo"
	"shipkeeper.dev/shipkeeper/internal/netguard"
)

// checkError is a failed check, with the details that decide when to retry. Callers get only its Reason and Message.
type checkError struct {
	Reason  imageinfo.Reason
	Message string

	// retryAt is when to ask again. Zero means after the usual interval.
	retryAt time.Time
	// status is the HTTP status of the response, if that one response caused the failure.
	status int
	// hasErrorCode is set if the response had an error code of the registry protocol.
	hasErrorCode bool
	// namespaceLocal is set if the failure is due to one namespace's limits or back-off. It is not cached, so other namespaces make
	// their own request.
	namespaceLocal bool
}

func (e *checkError) Error() string { return e.Message }

// public returns the error as callers see it, or nil for nil.
func (e *checkError) public() *imageinfo.Error {
	if e == nil {
		return nil
	}
	return &imageinfo.Error{Reason: e.Reason, Message: e.Message}
}

func (e *checkError) hasStatus(statuses ...int) bool {
	return e != nil && slices.Contains(statuses, e.status)
}

// requestsPause reports whether the registry itself has asked for a pause.
func (e *checkError) requestsPause() bool {
	return e != nil && (e.Reason == imageinfo.RateLimited || !e.retryAt.IsZero())
}

func failf(reason imageinfo.Reason, format string, args ...any) *checkError {
	return &checkError{Reason: reason, Message: fmt.Sprintf(format, args...)}
}

// transportFailure turns an error of the HTTP client into a stable message. The client's own text has ports that vary, and may
// quote the server.
func transportFailure(host string, err error) *checkError {
	var (
		refusal   netguard.RefusalError
		dns       *net.DNSError
		network   net.Error
		authority x509.UnknownAuthorityError
		invalid   *tls.CertificateVerificationError
	)
	switch {
	case errors.As(err, &refusal):
		return failf(imageinfo.Refused, "registry %s is not checked: %s", host, refusal)
	case errors.Is(err, errNoReadSlot):
		failure := failf(imageinfo.Timeout, "registry %s sent a large response, which timed out while waiting for other large responses to be read", host)
		failure.namespaceLocal = true
		return failure
	case errors.As(err, &dns):
		return failf(imageinfo.Unreachable, "registry %s is unreachable: its name, or one that it refers to, does not resolve", host)
	case errors.Is(err, context.DeadlineExceeded), errors.As(err, &network) && network.Timeout():
		return failf(imageinfo.Timeout, "registry %s did not answer in time", host)
	case errors.As(err, &authority):
		return failf(imageinfo.Unreachable, "registry %s has a certificate from an unknown authority: add that to --registry-ca-file", host)
	case errors.As(err, &invalid):
		return failf(imageinfo.Unreachable, "registry %s has a certificate that has expired or is for another name", host)
	case errors.Is(err, http.ErrSchemeMismatch):
		return failf(imageinfo.Unreachable, "registry %s speaks plain HTTP: give it TLS, or add it to --insecure-registries", host)
	case errors.Is(err, syscall.ECONNREFUSED):
		return failf(imageinfo.Unreachable, "registry %s is unreachable: connection refused", host)
	default:
		return failf(imageinfo.Unreachable, "registry %s is unreachable: the connection failed", host)
	}
}

// statusFailure turns an unexpected HTTP status into a message. subject is what was asked for, such as "shop/api:dev".
func statusFailure(host, subject string, status int) *checkError {
	switch {
	case status == http.StatusUnauthorized, status == http.StatusForbidden:
		return failf(imageinfo.Unauthorized, "registry %s denied access to %s (HTTP %d)", host, subject, status)
	case status == http.StatusNotFound:
		return failf(imageinfo.NotFound, "registry %s does not have %s (HTTP 404)", host, subject)
	case status == http.StatusPreconditionFailed:
		return failf(imageinfo.Withheld, "registry %s lets nobody pull %s (HTTP 412): check its rules on vulnerabilities and signatures", host, subject)
	case status >= http.StatusInternalServerError:
		return failf(imageinfo.Unreachable, "registry %s failed with HTTP %d for %s", host, status, subject)
	default:
		return failf(imageinfo.BadResponse, "registry %s answered HTTP %d for %s", host, status, subject)
	}
}
