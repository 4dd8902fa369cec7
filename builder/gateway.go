package builder

import (
	"errors"
	"io"
	"net/http"
	"net/url"

	"mcpgen/builder/picker"
	"mcpgen/builder/store"
	"mcpgen/templates/adapter/mcp"
	"mcpgen/templates/adapter/upstream"
	"mcpgen/templates/app"
	"mcpgen/templates/domain"
)

const (
	gatewayPath = "/servers/{id}/mcp"
	pickerPath  = "/endpoint-picker/"
	healthPath  = "/healthz"
	// identityHeader tells a second builder that finds the port taken who has it.
	identityHeader = "Mcp-Builder-Database"
)

// gateway routes all but the builder's own MCP endpoint.
func (b *Builder) gateway() *http.ServeMux {
	routes := http.NewServeMux()
	routes.HandleFunc("GET "+healthPath, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set(identityHeader, b.identity)
		_, _ = io.WriteString(w, "ok\n")
	})
	routes.Handle(gatewayPath, b.authenticated(b.serveHosted))
	routes.Handle(gatewayPath+"/{$}", b.authenticated(b.serveHosted))
	routes.HandleFunc("GET "+pickerPath+"{$}", picker.Serve)
	routes.Handle("GET /{$}", http.RedirectHandler(b.config.URL+pickerPath, http.StatusFound))
	for _, tool := range []string{pickTool, exportTool} {
		routes.Handle("POST "+pickerPath+"tools/"+tool, http.NewCrossOriginProtection().Handler(b.authenticated(b.servePicker(tool))))
	}
	return routes
}

// authenticated records the caller, and removes their key from the request so
// that passthrough cannot forward it.
func (b *Builder) authenticated(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		access := b.app.Access()
		caller, err := access.Identify(r.Header)
		if err != nil {
			w.Header().Set("WWW-Authenticate", "Bearer")
			http.Error(w, err.Error(), http.StatusUnauthorized)
			return
		}
		r = r.Clone(domain.WithCaller(r.Context(), caller))
		for _, name := range []string{"Authorization", "X-Api-Key"} {
			if _, err := access.Identify(http.Header{name: r.Header[name]}); err == nil && access.Authenticates() {
				r.Header.Del(name)
			}
		}
		next(w, r)
	}
}

func (b *Builder) serveHosted(w http.ResponseWriter, r *http.Request) {
	server, err := b.store.Get(r.Context(), tenant(r.Context()), r.PathValue("id"))
	if err == nil {
		err = b.live.serve(w, r, server)
	}
	switch refusal, refused := errors.AsType[*domain.Error](err); {
	case err == nil:
	case errors.Is(err, store.ErrNotFound):
		b.live.forget(tenant(r.Context()), r.PathValue("id"))
		http.Error(w, b.stored(err).Error(), http.StatusNotFound)
	case refused:
		http.Error(w, "the server cannot start: "+refusal.Message, http.StatusServiceUnavailable)
	case r.Context().Err() == nil:
		http.Error(w, b.stored(err).Error(), http.StatusServiceUnavailable)
	}
}

// httpOptions let a shared builder be reached by any name, since its callers hold keys.
func (b *Builder) httpOptions() mcp.Options {
	return mcp.Options{Transport: mcp.TransportHTTP, Public: b.config.Shared()}
}

// servePicker runs a tool for the page when no chat is there to do it.
func (b *Builder) servePicker(tool string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if !b.config.Shared() && !upstream.Loopback((&url.URL{Host: r.Host}).Hostname()) {
			http.Error(w, "a local builder answers only at its loopback address; open "+b.config.URL+pickerPath, http.StatusForbidden)
			return
		}
		arguments, err := io.ReadAll(http.MaxBytesReader(w, r.Body, app.MaxMessageBytes))
		if err != nil {
			http.Error(w, err.Error(), http.StatusRequestEntityTooLarge)
			return
		}
		caller, _ := domain.CallerOf(r.Context())
		result := b.app.Call(r.Context(), caller, tool, arguments)
		w.Header().Set("Content-Type", "application/json")
		if result.Err != nil {
			w.WriteHeader(http.StatusBadRequest)
		}
		_, _ = io.WriteString(w, string(result.JSON))
	}
}
