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
)

// checkError is a failed check, with the details that decide when to retry. Callers get only its Reason and Message.
type checkError struct {
	Reason  imageinfo.Reason
	Message string

	// retryAt is when to ask again, if that is not after the usual interval.
	retryAt time.Time
	// status is that of the registry's answer, if the failure is down to this one answer.
	status int
	// explained is set if the answer had an error code of the registry protocol.
	explained bool
	// unshared is set if the failure says nothing about what was asked, so that another namespace must ask for itself.
	unshared bool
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

// demandsPause reports whether the registry itself has asked to be left alone.
func (e *checkError) demandsPause() bool {
	return e != nil && (e.Reason == imageinfo.RateLimited || !e.retryAt.IsZero())
}

func failf(reason imageinfo.Reason, format string, args ...any) *checkError {
	return &checkError{Reason: reason, Message: fmt.Sprintf(format, args...)}
}

// transportFailure words an error of the HTTP client, whose own text has ports that vary and may quote the server.
func transportFailure(host string, err error) *checkError {
	var (
		refusal   refusalError
		dns       *net.DNSError
		network   net.Error
		authority x509.UnknownAuthorityError
		invalid   *tls.CertificateVerificationError
	)
	switch {
	case errors.As(err, &refusal):
		return failf(imageinfo.Refused, "registry %s is not checked: %s", host, refusal)
	case errors.Is(err, errNoTurn):
		failure := failf(imageinfo.Timeout, "registry %s sent a large answer, which was not read in time as other large answers were being read", host)
		failure.unshared = true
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

// statusFailure words an unwanted status. subject is what was asked for, such as "tag dev of shop/api".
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
