package builder

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"strconv"
	"time"

	"mcpgen/templates/adapter/mcp"
)

const (
	// grace is how long running calls get to finish when the builder stops.
	grace = 10 * time.Second
	// takeOverEvery is how often a builder that shares a gateway tries for its port.
	takeOverEvery = time.Second
)

// Run serves until ctx ends or, on stdio, the client leaves. If the config has
// no URL, it is that of the address listened on.
func Run(ctx context.Context, config Config, o mcp.Options) error {
	address := net.JoinHostPort(o.Host, strconv.Itoa(o.Port))
	listener, taken := net.Listen("tcp", address)
	if taken == nil {
		defer listener.Close()
		_, port, _ := net.SplitHostPort(listener.Addr().String())
		address = net.JoinHostPort(o.Host, port)
	} else if taken = fmt.Errorf("%w; choose another --port or --host", taken); o.Transport != mcp.TransportStdio {
		return taken
	}
	if config.URL == "" {
		config.URL = "http://" + reachable(address)
	}
	b, err := New(ctx, config)
	if err != nil {
		return err
	}
	defer b.Close()
	if o.Transport != mcp.TransportStdio {
		return b.Serve(ctx, listener, true)
	}

	// Each chat window starts its own builder. Those on one database share a gateway.
	if taken != nil && !b.sameDatabaseAt(ctx, address) {
		return taken
	}
	ctx, stop := context.WithCancel(ctx)
	ended := make(chan error, 1)
	go func() { ended <- b.serveOnceFree(ctx, listener, address) }()
	err = mcp.Serve(ctx, b.app, o)
	stop()
	return errors.Join(err, <-ended)
}

// reachable names loopback in place of an address that means every interface.
func reachable(address string) string {
	if host, port, _ := net.SplitHostPort(address); net.ParseIP(host).IsUnspecified() {
		return net.JoinHostPort("127.0.0.1", port)
	}
	return address
}

func (b *Builder) sameDatabaseAt(ctx context.Context, address string) bool {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+reachable(address)+healthPath, nil)
	if err != nil {
		return false
	}
	direct := http.Client{Transport: &http.Transport{DisableKeepAlives: true}, Timeout: 5 * time.Second}
	response, err := direct.Do(request)
	if err != nil {
		return false
	}
	defer response.Body.Close()
	return response.Header.Get(identityHeader) == b.identity
}

// serveOnceFree waits, if it has no listener, for the builder that has the port to leave.
func (b *Builder) serveOnceFree(ctx context.Context, listener net.Listener, address string) error {
	for listener == nil {
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(takeOverEvery):
			listener, _ = net.Listen("tcp", address)
		}
	}
	return b.Serve(ctx, listener, false)
}

// Serve answers for the hosted servers and the picker until ctx ends, and for
// the builder's own tools at /mcp too if withTools is set.
func (b *Builder) Serve(ctx context.Context, listener net.Listener, withTools bool) error {
	log, routes := b.config.Settings.Log, b.gateway()
	server := &http.Server{
		Handler: routes, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute,
		ErrorLog: slog.NewLogLogger(log.Handler(), slog.LevelWarn),
	}
	server.RegisterOnShutdown(b.live.stop)
	announce := log
	if withTools {
		own := mcp.Handler(b.app, b.httpOptions())
		routes.Handle("/mcp", own)
		routes.Handle("/mcp/{$}", own)
		server.RegisterOnShutdown(own.Close)
		announce = log.With("url", b.config.URL+"/mcp")
	}
	announce.Info("listening", "picker", b.config.URL+pickerPath)
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	closing, cancel := context.WithTimeout(context.WithoutCancel(ctx), grace)
	defer cancel()
	if server.Shutdown(closing) != nil {
		return server.Close()
	}
	return nil
}
