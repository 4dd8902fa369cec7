package main

import (
	"errors"
	"os"
	"testing"
)

func TestDotEnvDir(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := errors.Join(os.Mkdir("bare", 0o700), os.Mkdir("own", 0o700), os.WriteFile("own/.env", nil, 0o600)); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ src, byPerson, byClient string }{
		{"own", "own", "own"},
		{"bare", ".", "bare"},
		{"https://shop.example/openapi.json", ".", "."},
	} {
		if person, client := dotEnvDir(c.src, false), dotEnvDir(c.src, true); person != c.byPerson || client != c.byClient {
			t.Errorf("%s: got %s for a person and %s for a client", c.src, person, client)
		}
	}
}
