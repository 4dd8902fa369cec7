package secrets

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func load(t *testing.T, text string) ([]Secret, error) {
	path := filepath.Join(t.TempDir(), "secrets.yaml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return Load(path)
}

func TestLoad(t *testing.T) {
	all, err := load(t, "\uFEFFformat: 1\r\nsecrets:\r\n  Shop:\r\n    origin: HTTPS://Shop.example:443/\r\n    token: ' a$b '\r\n    tenants: [ann]\r\n")
	if err != nil || len(all) != 1 || all[0].Name != "shop" || all[0].Token != "a$b" {
		t.Fatalf("got %+v, %v", all, err)
	}
	for address, want := range map[string]bool{
		"https://shop.example/api": true, "http://shop.example": false, "https://shop.example:8443": false,
		"https://shop.example.other.example": false, "https://shop.example@other.example": false, "": false,
	} {
		if all[0].Covers(address) != want {
			t.Errorf("Covers(%q) is not %t", address, want)
		}
	}
	if !all[0].Allows("ann") || all[0].Allows("bob") || (Secret{}).Allows("bob") || !(Secret{Tenants: []string{"*"}}).Allows("bob") {
		t.Error("tenants are not held to the list")
	}
}

func TestLoadRefusesWithoutQuoting(t *testing.T) {
	const origin = "origin: 'https://shop.example', "
	for want, text := range map[string]string{
		"not valid YAML": "secrets: {a: {token: 'hunter2}}",
		"upgrade":        "format: 2",
		`"secrets:"`:     "",
		`mean "token"`:   "secrets: {a: {" + origin + "tokn: hunter2}}",
		"no path":        "secrets: {a: {origin: 'https://shop.example/hunter2', token: x}}",
		"quotes around":  "secrets: {a: {" + origin + "token: 1e3}}",
		"token_url":      "secrets: {a: {" + origin + "client_id: a, client_secret: hunter2}}",
		"give it":        "secrets: {a: {" + origin + "password: hunter2}}",
		"another mean":   "secrets: {none: {" + origin + "token: hunter2}}",
		"used twice":     "secrets: {a: {" + origin + "token: x}, A: {" + origin + "token: y}}",
	} {
		if _, err := load(t, text); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}
