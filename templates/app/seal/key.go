package seal

import (
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
)

// keyFile carries its format's version in its name.
const keyFile = "seal-1.key"

// UserKey gives the secret kept in a folder, and makes it on first use. Servers
// that start at once get the same one.
func UserKey(dir string) (string, error) {
	if dir == "" {
		return "", errors.New("the user has no configuration folder")
	}
	path := filepath.Join(dir, keyFile)
	if key, err := os.ReadFile(path); err == nil && len(key) > 0 {
		return string(key), nil
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	draft, err := os.CreateTemp(dir, keyFile)
	if err != nil {
		return "", err
	}
	defer os.Remove(draft.Name())
	_, err = draft.WriteString(rand.Text())
	if err := errors.Join(err, draft.Close()); err != nil {
		return "", err
	}
	// A link, unlike a rename, leaves in place a key that another server has just made.
	linkErr := os.Link(draft.Name(), path)
	key, err := os.ReadFile(path)
	if len(key) == 0 {
		return "", errors.Join(linkErr, err)
	}
	return string(key), nil
}
