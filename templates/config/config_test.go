package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"mcpgen/templates/domain"
)

type environment map[string]string

func (e environment) get(name string) string { return e[name] }

func write(t *testing.T, dir, content string) string {
	t.Helper()
	if err := os.WriteFile(filepath.Join(dir, ".env"), []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestAFileAsPeopleSaveIt(t *testing.T) {
	clean := "MCPGEN_TIMEOUT=5\nMCPGEN_PASSWORD=pa$HOME#x=\\n\nMCPGEN_HEADLESS=false\n"
	for name, content := range map[string]string{
		"clean":      clean,
		"BOM":        "\uFEFF" + clean,
		"CRLF":       strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":         strings.ReplaceAll(clean, "\n", "\r"),
		"UTF-16":     "\xff\xfe" + strings.Join(strings.Split(clean, ""), "\x00") + "\x00",
		"hand-typed": "# note\n\n export mcpgen_timeout = 5s # short\nOTHER=\"two\nlines\"\nMCPGEN_PASSWORD='pa$HOME#x=\\n' \nMCPGEN_HEADLESS=\"No\"",
	} {
		s, err := Load(environment{}.get, write(t, t.TempDir(), content))
		if err != nil || s.Timeout != 5*time.Second || s.Password != `pa$HOME#x=\n` || !s.ShowBrowser {
			t.Errorf("%s: %v, %q, %v, %v", name, s.Timeout, s.Password, s.ShowBrowser, err)
		}
	}
}

func TestTheProcessWinsAndTheFileRotates(t *testing.T) {
	dir := write(t, t.TempDir(), "MCPGEN_USERNAME=file\nMCPGEN_UPSTREAM_TOKENS=a:one, b:u:p\nMCPGEN_CLIENT_KEYS=k1:a,k2:a:ann:approver")
	s, err := Load(environment{"MCPGEN_USERNAME": "process"}.get, dir)
	if err != nil || s.Username != "process" || s.UpstreamTokens["b"] != "u:p" ||
		s.ClientKeys["k2"] != (domain.Caller{Tenant: "a", Client: "ann", Approver: true}) {
		t.Fatalf("%+v, %v", s, err)
	}
	for _, content := range []string{"MCPGEN_UPSTREAM_TOKENS=a:two", "MCPGEN_UPSTREAM_TOKENS=faulty"} {
		if write(t, dir, content); s.Current().UpstreamTokens["a"] != "two" {
			t.Errorf("after %s, the tokens are %v", content, s.Current().UpstreamTokens)
		}
	}
}

func TestFaultsNameTheVariableAndNoSecret(t *testing.T) {
	for name, value := range (environment{
		"MCPGEN_TIMEOUT": "soon", "MCPGEN_APPROVAL_TIMEOUT": "0", "MCPGEN_APPROVAL": "auto", "MCPGEN_RATE_LIMIT": "-1",
		"MCPGEN_PUBLIC": "maybe", "MCPGEN_MAX_RESPONSE_BYTES": "1MB", "MCPGEN_CLIENT_KEYS": "planted", "MCPGEN_UPSTREAM_TOKENS": "planted",
	}) {
		_, err := Load(environment{name: value}.get, "")
		if err == nil || !strings.HasPrefix(err.Error(), name+" ") || strings.Contains(err.Error(), "planted") {
			t.Errorf("%s=%s gave %v", name, value, err)
		}
	}
	_, err := Load(environment{}.get, write(t, t.TempDir(), "\nMCPGEN_PASSWORD=\"planted"))
	if err == nil || !strings.Contains(err.Error(), ".env:2: ") || strings.Contains(err.Error(), "planted") {
		t.Errorf("an open quote gave %v", err)
	}
}

func FuzzDotenv(f *testing.F) {
	f.Add("p$a#ss \"x\" \\")
	f.Fuzz(func(t *testing.T, value string) {
		_, _ = parseDotenv([]byte(value))
		if strings.ContainsAny(value, "\r\n") {
			return
		}
		values, err := parseDotenv([]byte(`MCPGEN_X="` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(value) + `"`))
		if err != nil || values["MCPGEN_X"] != value {
			t.Errorf("read back as %q, %v", values["MCPGEN_X"], err)
		}
	})
}
