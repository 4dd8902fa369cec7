package auth

import (
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"errors"
	"net/http"
	"strings"

	"mcpgen/templates/domain"
)

// Authenticates is false for passthrough alone: the server cannot tell a good
// upstream credential from a bad one.
func (k *keeper) Authenticates() bool { return len(k.settings.ClientKeys) > 0 }

func (k *keeper) Identify(header http.Header) (domain.Caller, error) {
	var caller domain.Caller
	passes := k.mode == domain.AuthPassthrough
	if k.Authenticates() || k.mode == domain.AuthAPIKey {
		var known bool
		if caller, known = k.holder(header.Get("X-Api-Key")); !known && !passes {
			caller, known = k.holder(withoutPrefix(header.Get("Authorization"), ""))
		}
		if !known {
			return caller, errors.New("send a valid client key, as x-api-key or as a bearer token")
		}
	}
	if !passes {
		return caller, nil
	}
	credential := strings.TrimSpace(header.Get(k.passedHeader()))
	if _, isClientKey := k.holder(credential); credential == "" || isClientKey {
		return caller, nil // calls will say what is missing
	}
	caller.Credential = credential
	// Each credential is its own tenant, so that it shares no cursors or cookies.
	if caller.Tenant == "" {
		digest := sha256.Sum256([]byte(credential))
		caller.Tenant = "passthrough-" + hex.EncodeToString(digest[:12])
	}
	return caller, nil
}

// holder finds a key's client in a time that says nothing of the keys.
func (k *keeper) holder(presented string) (caller domain.Caller, known bool) {
	presented = strings.TrimSpace(presented)
	digest := sha256.Sum256([]byte(presented))
	for key, holder := range k.current().ClientKeys {
		if other := sha256.Sum256([]byte(key)); subtle.ConstantTimeCompare(digest[:], other[:]) == 1 {
			caller, known = holder, presented != ""
		}
	}
	return caller, known
}

// passedHeader is the caller's header that passthrough forwards.
func (k *keeper) passedHeader() string {
	if auth := k.service.Auth; auth.Scheme == domain.SchemeHeader && auth.Name != "" {
		return auth.Name
	}
	return "Authorization"
}
