package upstream

import (
	"context"
	"crypto/tls"
	"errors"
	"net"
	"net/http"
	"net/url"

	"mcpgen/templates/domain"
)

// Failure explains a request that got no complete reply. It names the origin
// alone, since the rest of a URL can hold a token.
func Failure(err error) *domain.Error {
	if known, ok := errors.AsType[*domain.Error](err); ok {
		return known
	}
	origin := "the server"
	if failed, ok := errors.AsType[*url.Error](err); ok {
		if target, parseErr := url.Parse(failed.URL); parseErr == nil && target.Host != "" {
			origin = Origin(target)
		}
		err = failed.Err
	}
	if certificate, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return domain.Errorf(domain.UpstreamUnreachable,
			"the certificate of %s is not trusted (%v); if it is your own, set MCPGEN_CA_FILE to its PEM file", origin, certificate.Err)
	}
	if errors.Is(err, http.ErrSchemeMismatch) {
		return domain.Errorf(domain.UpstreamUnreachable, "%s does not speak HTTPS; use an http:// URL", origin)
	}
	if errors.Is(err, context.Canceled) {
		return domain.Errorf(domain.UpstreamError, "the request to %s was cancelled", origin)
	}
	failure := domain.Errorf(domain.UpstreamUnreachable,
		"cannot reach %s (%v); check the URL, and that the server is running", origin, err)
	if network, ok := errors.AsType[net.Error](err); ok && network.Timeout() {
		failure = domain.Errorf(domain.UpstreamTimeout, "%s did not answer in time; try again, or raise MCPGEN_TIMEOUT", origin)
	}
	failure.Retryable = true
	return failure
}
