package seal

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

func TestATokenOpensOnlyAsItWasSealed(t *testing.T) {
	token := New("key").Seal([]byte("page=2"), "tool")
	if content, ok := New("key").Open(token, "tool"); !ok || string(content) != "page=2" {
		t.Fatalf("opened as %q, %v", content, ok)
	}
	if _, ok := New("other").Open(token, "tool"); ok {
		t.Error("another key opened it")
	}
	if _, ok := New("key").Open(token, "other"); ok {
		t.Error("another binding opened it")
	}
	for i := range token {
		for _, changed := range []string{token[:i], token[:i] + string(token[i]^1) + token[i+1:]} {
			if _, ok := New("key").Open(changed, "tool"); ok {
				t.Errorf("%s opened", changed)
			}
		}
	}
}

func TestServersThatStartAtOnceShareAPrivateKey(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "state")
	keys := make([]string, 8)
	var started sync.WaitGroup
	for i := range keys {
		started.Go(func() { keys[i], _ = UserKey(dir) })
	}
	started.Wait()
	if keys[0] == "" || strings.Join(keys, "") != strings.Repeat(keys[0], len(keys)) {
		t.Errorf("keys differ: %q", keys)
	}
	if info, err := os.Stat(filepath.Join(dir, keyFile)); err != nil || info.Mode().Perm()&0o077 != 0 {
		t.Errorf("the key file is %v, %v", info, err)
	}
}
