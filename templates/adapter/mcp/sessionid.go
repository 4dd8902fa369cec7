package mcp

import (
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/server"

	"mcpgen/templates/domain"
)

// sessionIdle is when the memory of a silent session is freed. Its id stays good.
const sessionIdle = 30 * time.Minute

// A session's id is a random part and a digest of that part with the caller. Any
// replica can so tell whose it is, and another caller cannot use it unchanged.
func newSessionID(r *http.Request) string {
	caller, _ := domain.CallerOf(r.Context())
	return bindSession(caller, rand.Text())
}

func bindSession(caller domain.Caller, random string) string {
	// An anonymous caller's address can change within a session.
	if caller.Tenant == "" {
		caller.Client = ""
	}
	digest := sha256.Sum256(fmt.Appendf(nil, "%q %q %q", random, caller.Tenant, caller.Client))
	return fmt.Sprintf("%s.%x", random, digest[:12])
}

func ownsSession(caller domain.Caller, id string) bool {
	random, _, _ := strings.Cut(id, ".")
	return id == bindSession(caller, random)
}

// sessionIDs issues and checks the session ids of one request's caller.
type sessionIDs struct {
	request *http.Request
	// ended holds the sessions that clients have ended on this replica.
	ended *recent[struct{}]
}

func (s sessionIDs) ResolveSessionIdManager(r *http.Request) server.SessionIdManager { //nolint:revive,nolintlint // mcp-go's name; revive objects here, but not in every generated copy
	return sessionIDs{r, s.ended}
}

func (s sessionIDs) Generate() string { return newSessionID(s.request) }

func (s sessionIDs) Validate(id string) (terminated bool, err error) {
	if s.request == nil {
		return false, nil // mcp-go is sweeping idle sessions
	}
	if caller, _ := domain.CallerOf(s.request.Context()); !ownsSession(caller, id) {
		return false, errors.New("the session is not this caller's")
	}
	_, terminated = s.ended.get(id)
	return terminated, nil
}

func (s sessionIDs) Terminate(id string) (notAllowed bool, err error) {
	if _, err = s.Validate(id); err == nil && s.request != nil {
		s.ended.put(id, struct{}{})
	}
	return false, err
}
