// Package mcp serves an app over the Model Context Protocol. It is the only
// package that imports mcp-go.
package mcp

import (
	"context"
	"flag"
	"fmt"
	"os"
	"runtime"
	"strings"

	"mcpgen/templates/app"
)

// The transports.
const (
	TransportStdio = "stdio"
	TransportHTTP  = "http"
	TransportSSE   = "sse"
)

const (
	defaultHost = "127.0.0.1"
	defaultPort = 8000
)

// ballast is memory that is never touched, and so never resident. A server's own
// heap is so small that the collector would run every few calls. Unlike a higher
// GOGC, this adds a fixed amount, and so does not multiply a large reply.
const ballast = 8 << 20

// Options say how a server is reached. The zero value is stdio.
type Options struct {
	Transport string
	Host      string
	// Port 0 takes any free port.
	Port int
	// Public lets a server that does not authenticate callers listen beyond loopback.
	Public bool
}

// Flags defines the server flags.
func (o *Options) Flags(flags *flag.FlagSet) {
	flags.StringVar(&o.Transport, "transport", TransportStdio, "stdio, http (at /mcp) or sse (at /sse)")
	flags.StringVar(&o.Host, "host", "", "the address to listen on (default "+defaultHost+", or all with --public)")
	flags.IntVar(&o.Port, "port", defaultPort, "the port to listen on; 0 takes a free one")
	flags.BoolVar(&o.Public, "public", false, "listen beyond loopback without authenticating callers")
}

// Check finds mistakes in the flags.
func (o Options) Check() error {
	if transport := o.transport(); transport != TransportStdio && transport != TransportHTTP && transport != TransportSSE {
		return fmt.Errorf("--transport is %q; use stdio, http or sse", o.Transport)
	}
	if o.Port < 0 || o.Port > 65535 {
		return fmt.Errorf("--port is %d; use a number from 0 to 65535", o.Port)
	}
	return nil
}

func (o Options) transport() string {
	if o.Transport == "" {
		return TransportStdio
	}
	return strings.ToLower(o.Transport)
}

// Serve runs until the client leaves or ctx ends, and lets running calls finish.
func Serve(ctx context.Context, a *app.App, o Options) error {
	if err := o.Check(); err != nil {
		return err
	}
	defer runtime.KeepAlive(make([]byte, ballast))
	if o.transport() != TransportStdio {
		return listen(ctx, a, o)
	}
	out, restore, err := claimStdout()
	if err != nil {
		return fmt.Errorf("cannot take over standard output: %w", err)
	}
	defer restore()
	return ServeStream(ctx, a, os.Stdin, out)
}
