// Package upstream is the HTTP plumbing that every adapter shares: connections
// that honour the network settings, bounded reading of replies, and failures
// that name their fix.
package upstream

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"syscall"
	"time"

	"golang.org/x/net/http/httpproxy"

	"mcpgen/templates/domain"
)

// UserAgent says honestly who is asking.
const UserAgent = "mcpgen/1.0 (MCP server; automated client)"

// Transport makes connections as the network settings say.
func Transport(network domain.Network) (*http.Transport, error) {
	roots, err := trustedRoots(network.CAFile)
	if err != nil {
		return nil, err
	}
	return &http.Transport{
		Proxy:               proxy(network),
		DialContext:         dial(network.Permit),
		TLSClientConfig:     &tls.Config{RootCAs: roots},
		TLSHandshakeTimeout: 10 * time.Second,
		ForceAttemptHTTP2:   true,
		MaxIdleConnsPerHost: 64,
		IdleConnTimeout:     90 * time.Second,
	}, nil
}

// trustedRoots returns nil, which means the system's roots, if there is no file.
func trustedRoots(file string) (*x509.CertPool, error) {
	if file == "" {
		return nil, nil
	}
	certificates, err := os.ReadFile(file)
	if err != nil {
		return nil, fmt.Errorf("cannot read MCPGEN_CA_FILE: %w; set it to a PEM file, or unset it", err)
	}
	roots, err := x509.SystemCertPool()
	if err != nil {
		roots = x509.NewCertPool()
	}
	if !roots.AppendCertsFromPEM(certificates) {
		return nil, fmt.Errorf("MCPGEN_CA_FILE (%s) holds no certificate; it must be in PEM format", file)
	}
	return roots, nil
}

func dial(permit func(netip.Addr) error) func(context.Context, string, string) (net.Conn, error) {
	dialer := net.Dialer{Timeout: 10 * time.Second}
	if permit != nil {
		// Checking after the name is resolved leaves no gap for DNS rebinding.
		dialer.Control = func(_, address string, _ syscall.RawConn) error {
			peer, err := netip.ParseAddrPort(address)
			if err != nil {
				return err
			}
			return permit(peer.Addr().Unmap())
		}
	}
	return func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := dialer.DialContext(ctx, network, address)
		if err != nil {
			return nil, err
		}
		return acknowledgeAtOnce(conn), nil
	}
}

func proxy(network domain.Network) func(*http.Request) (*url.URL, error) {
	config := httpproxy.Config{HTTPProxy: network.HTTPProxy, HTTPSProxy: network.HTTPSProxy, NoProxy: network.NoProxy}
	choose := config.ProxyFunc()
	return func(request *http.Request) (*url.URL, error) {
		via, err := choose(request.URL)
		if via == nil || network.Permit == nil {
			return via, err
		}
		// The dialer will see only the proxy, so the destination is checked here.
		addresses, err := net.DefaultResolver.LookupNetIP(request.Context(), "ip", request.URL.Hostname())
		for i := 0; err == nil && i < len(addresses); i++ {
			err = network.Permit(addresses[i].Unmap())
		}
		return via, err
	}
}
