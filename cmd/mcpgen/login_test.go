package main

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestLoginFromAFile(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("XDG_CONFIG_HOME", home)
	copied := filepath.Join(t.TempDir(), "login.json")
	saved := "\uFEFF" + `{"format":1,"origin":"https://shop.example","cookies":[{"Name":"sid","Value":"kept"}]}` + "\r\n"
	if err := os.WriteFile(copied, []byte(saved), 0o644); err != nil {
		t.Fatal(err)
	}
	login := func(site string) (string, error) {
		var out bytes.Buffer
		root := newRoot()
		root.SetOut(&out)
		root.SetErr(&out)
		root.SetArgs([]string{"login", site, "--from", copied})
		err := root.Execute()
		return out.String(), err
	}
	if _, err := login("other.example"); err == nil || !strings.Contains(err.Error(), "is a login for https://shop.example") {
		t.Errorf("another site's login: %v", err)
	}
	said, err := login("shop.example/admin")
	_, path, _ := strings.Cut(strings.TrimSpace(said), " in ")
	if info, statErr := os.Stat(path); err != nil || statErr != nil || info.Mode().Perm() != 0o600 || !strings.HasPrefix(path, home) || strings.Contains(said, "kept") {
		t.Errorf("it said %q: %v, %v", said, err, statErr)
	}
}
