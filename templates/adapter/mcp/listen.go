package mcp

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"strconv"
	"strings"
	"time"

	"mcpgen/templates/adapter/upstream"
	"mcpgen/templates/app"
)

// listen serves HTTP until ctx ends.
func listen(ctx context.Context, a *app.App, o Options) error {
	log := a.Settings().Log
	o.Public = o.Public || a.Settings().Public
	if o.Host == "" && o.Public {
		o.Host = "0.0.0.0"
	} else if o.Host == "" {
		o.Host = defaultHost
	}
	if !upstream.Loopback(o.Host) && !o.Public && !authenticates(a) {
		return fmt.Errorf("anyone who can reach %s could use this server; set MCPGEN_CLIENT_KEYS to authenticate callers, or pass --public", o.Host)
	}
	listener, err := net.Listen("tcp", net.JoinHostPort(strings.Trim(o.Host, "[]"), strconv.Itoa(o.Port)))
	if err != nil {
		return fmt.Errorf("%w; choose another --port or --host", err)
	}
	handler := Handler(a, o)
	routes := http.NewServeMux()
	routes.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "ok\n") })
	paths := []string{"/mcp", "/mcp/{$}"}
	if o.transport() == TransportSSE {
		paths = []string{ssePath, sseMessagePath}
	}
	for _, path := range paths {
		routes.Handle(path, handler)
	}
	httpServer := &http.Server{
		Handler: routes, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute,
		ErrorLog: slog.NewLogLogger(log.Handler(), slog.LevelWarn),
	}
	log.Info("listening", "url", "http://"+listener.Addr().String()+paths[0], "tools", len(a.List()))
	failed := make(chan error, 1)
	go func() { failed <- httpServer.Serve(listener) }()
	select {
	case err := <-failed:
		handler.Close()
		return err
	case <-ctx.Done():
	}
	log.Info("stopping")
	closing, cancel := context.WithTimeout(context.WithoutCancel(ctx), grace)
	defer cancel()
	httpServer.RegisterOnShutdown(handler.Close)
	if httpServer.Shutdown(closing) != nil {
		return httpServer.Close()
	}
	return nil
}

func authenticates(a *app.App) bool { return a.Access() != nil && a.Access().Authenticates() }
