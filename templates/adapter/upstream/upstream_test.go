package upstream

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"encoding/pem"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/andybalholm/brotli"

	"mcpgen/templates/domain"
)

func fetch(t *testing.T, network domain.Network, address string, limit int64) (string, *domain.Error) {
	t.Helper()
	transport, err := Transport(network)
	if err != nil {
		t.Fatal(err)
	}
	response, err := (&http.Client{Transport: transport}).Get(address)
	if err != nil {
		return "", Failure(err)
	}
	defer response.Body.Close()
	body, err := ReadBody(response, limit)
	if err != nil {
		return "", Failure(err)
	}
	return string(body), nil
}

func hello(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "hello") }

func TestLimitCountsDecompressedBytes(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		coding := r.URL.Path[1:]
		w.Header().Set("Content-Encoding", coding)
		body := []byte(strings.Repeat("a", 1000))
		for coding := range strings.SplitSeq(coding, ",") {
			var packed bytes.Buffer
			out := map[string]io.WriteCloser{"gzip": gzip.NewWriter(&packed), "deflate": zlib.NewWriter(&packed), "br": brotli.NewWriter(&packed)}[coding]
			_, _ = out.Write(body)
			_ = out.Close()
			body = packed.Bytes()
		}
		_, _ = w.Write(body)
	}))
	defer server.Close()
	for _, coding := range []string{"gzip", "deflate", "br", "gzip,br"} {
		if body, err := fetch(t, domain.Network{}, server.URL+"/"+coding, 1000); err != nil || len(body) != 1000 {
			t.Errorf("%s at the limit: %d bytes, %v", coding, len(body), err)
		}
		if _, err := fetch(t, domain.Network{}, server.URL+"/"+coding, 999); err == nil || err.Code != domain.ResponseTooLarge {
			t.Errorf("%s past the limit: %v", coding, err)
		}
	}
}

func TestOwnCertificate(t *testing.T) {
	server := httptest.NewTLSServer(http.HandlerFunc(hello))
	defer server.Close()
	if _, err := fetch(t, domain.Network{}, server.URL, 99); err == nil || !strings.Contains(err.Message, "MCPGEN_CA_FILE") {
		t.Fatalf("untrusted: %v", err)
	}
	file := filepath.Join(t.TempDir(), "ca.pem")
	if err := os.WriteFile(file, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o600); err != nil {
		t.Fatal(err)
	}
	if body, err := fetch(t, domain.Network{CAFile: file}, server.URL, 99); body != "hello" {
		t.Fatalf("trusted: %q, %v", body, err)
	}
}

func TestPermitIsAskedBeforeConnecting(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the request arrived") }))
	defer server.Close()
	refuse := func(netip.Addr) error { return errors.New("not allowed") }
	if _, err := fetch(t, domain.Network{Permit: refuse}, server.URL, 99); err == nil || !strings.Contains(err.Message, "not allowed") {
		t.Fatalf("got %v", err)
	}
}

func TestFailureLeavesOutTheQuery(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(hello))
	server.Close()
	_, err := fetch(t, domain.Network{}, server.URL+"/?key=s3cret", 99)
	if err == nil || err.Code != domain.UpstreamUnreachable || !err.Retryable || strings.Contains(err.Message, "s3cret") {
		t.Fatalf("got %+v", err)
	}
}

func TestDecode(t *testing.T) {
	late := strings.Repeat(" ", 2000) + "é"
	for _, c := range []struct{ body, contentType, want string }{
		{"\xef\xbb\xbfé", "", "é"},
		{"\xff\xfe\xe9\x00", "", "é"},
		{"\xe9", "text/plain; charset=iso-8859-1", "é"},
		{"<meta charset=koi8-r>\xc1", "text/html", "<meta charset=koi8-r>а"},
		{late, "application/json", late},
	} {
		if got := Decode([]byte(c.body), c.contentType); got != c.want {
			t.Errorf("Decode(%q) = %q", c.body, got)
		}
	}
}

func TestOriginAndSecurity(t *testing.T) {
	for address, want := range map[string]struct {
		origin string
		secure bool
	}{
		"HTTPS://Shop.example:443/a":    {"https://shop.example", true},
		"http://shop.example:8080":      {"http://shop.example:8080", false},
		"http://[::1]:80/":              {"http://[::1]", true},
		"http://localhost.shop.example": {"http://localhost.shop.example", false},
	} {
		parsed, _ := url.Parse(address)
		if origin, err := Origin(parsed), CheckSecure(parsed, domain.Network{}); origin != want.origin || (err == nil) != want.secure {
			t.Errorf("%s: %s, %v", address, origin, err)
		}
	}
}

func TestRetryAfter(t *testing.T) {
	for value, want := range map[string]time.Duration{"7": 7 * time.Second, "Mon, 02 Jan 2006 15:04:05 GMT": 0, "soon": -1} {
		got, ok := RetryAfter(&http.Response{Header: http.Header{"Retry-After": {value}}})
		if ok != (want >= 0) || ok && got != want {
			t.Errorf("%q: %v, %v", value, got, ok)
		}
	}
}
