package browser

import (
	"context"
	"errors"
	"strings"

	"mcpgen/templates/domain"
)

// errGone is the failure of a call whose browser or page has crashed or closed.
var errGone = errors.New("the browser stopped")

// failure gives any error of this package as one that a caller can act on.
func failure(err error) error {
	if _, known := errors.AsType[*domain.Error](err); known || err == nil || errors.Is(err, context.Canceled) {
		return err
	}
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return &domain.Error{Code: domain.UpstreamTimeout, Retryable: true,
			Message: "the page was not ready in time; raise MCPGEN_TIMEOUT if the site is slow"}
	case errors.Is(err, errGone):
		return &domain.Error{Code: domain.BrowserUnavailable, Retryable: true,
			Message: "the browser stopped during the call; the next call starts a new one"}
	}
	return domain.Errorf(domain.UpstreamError, "the browser could not use the page: %v", err)
}

// loadFailure explains one of Chromium's net::ERR_ codes.
func loadFailure(host, code string) error {
	switch {
	case strings.Contains(code, "ERR_CERT_"):
		return domain.Errorf(domain.UpstreamUnreachable,
			"the certificate of %s is not trusted (%s); set MCPGEN_CA_FILE to its authority's PEM file", host, code)
	case strings.Contains(code, "ERR_INVALID_AUTH_CREDENTIALS"):
		return domain.Errorf(domain.LoginRequired, "%s asks for a password; set MCPGEN_USERNAME and MCPGEN_PASSWORD", host)
	case strings.Contains(code, "ERR_ABORTED"):
		return domain.Errorf(domain.UpstreamError, "%s answered with a download or nothing, not a page", host)
	}
	return &domain.Error{Code: domain.UpstreamUnreachable, Retryable: true,
		Message: "the browser cannot reach " + host + " (" + code + "); check the URL and that the site is up"}
}
