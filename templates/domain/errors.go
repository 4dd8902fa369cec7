package domain

import (
	"errors"
	"fmt"
)

// Code is the kind of a failure, for a model or a program to act on.
type Code string

// The error codes.
const (
	ValidationError     Code = "VALIDATION_ERROR"
	ApprovalDenied      Code = "APPROVAL_DENIED"
	RateLimited         Code = "RATE_LIMITED"
	UpstreamError       Code = "UPSTREAM_ERROR"
	UpstreamTimeout     Code = "UPSTREAM_TIMEOUT"
	UpstreamUnreachable Code = "UPSTREAM_UNREACHABLE"
	UpstreamAuthMissing Code = "UPSTREAM_AUTH_MISSING"
	UpstreamAuthInvalid Code = "UPSTREAM_AUTH_INVALID"
	UpstreamInsecure    Code = "UPSTREAM_INSECURE"
	ResponseTooLarge    Code = "RESPONSE_TOO_LARGE"
	LoginRequired       Code = "LOGIN_REQUIRED"
	FormRejected        Code = "FORM_REJECTED"
	SiteChanged         Code = "SITE_CHANGED"
	Blocked             Code = "BLOCKED"
	BrowserUnavailable  Code = "BROWSER_UNAVAILABLE"
	InternalError       Code = "INTERNAL_ERROR"
)

// Error is a failure that the caller of a tool gets to read.
type Error struct {
	Code Code `json:"code"`
	// Message names the cause and, where there is one, the fix.
	Message   string `json:"message"`
	Retryable bool   `json:"retryable"`
	// Status is the upstream's HTTP status, where there was one.
	Status int `json:"status,omitempty"`
	// Fields holds a rejected form's message for each argument.
	Fields map[string]string `json:"fields,omitempty"`
}

func (e *Error) Error() string { return e.Message }

// Errorf makes an Error that is not worth retrying.
func Errorf(code Code, format string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// AsError finds the Error in err, or makes one with the given code.
func AsError(err error, code Code) *Error {
	if known, ok := errors.AsType[*Error](err); ok {
		return known
	}
	return &Error{Code: code, Message: err.Error()}
}

// HasCode reports whether err is, or wraps, an Error with the code.
func HasCode(err error, code Code) bool {
	failure, ok := errors.AsType[*Error](err)
	return ok && failure.Code == code
}
