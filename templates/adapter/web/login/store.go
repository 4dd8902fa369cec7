package login

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"mcpgen/templates/domain"
)

// format is the version of a saved login that this release writes.
const format = 1

// Store keeps one login on disk, readable by the user alone.
type Store struct {
	// Path is empty if nothing is kept.
	Path   string
	origin string
}

type saved struct {
	Format int    `json:"format"`
	Origin string `json:"origin"`
	// User is who signed in with a password, and is empty for a login made by hand.
	User string `json:"user,omitempty"`
	domain.Login
}

// NewStore gives the place of a tenant's login to an origin, under stateDir.
func NewStore(stateDir, origin, tenant string) Store {
	if stateDir == "" {
		return Store{}
	}
	sum := sha256.Sum256([]byte(origin + "\x00" + tenant))
	return Store{Path: filepath.Join(stateDir, "logins", hex.EncodeToString(sum[:12])+".json"), origin: origin}
}

// Load gives the saved login, or an empty one if there is none for that user.
func (s Store) Load(user string) (domain.Login, error) {
	if s.Path == "" {
		return domain.Login{}, nil
	}
	text, err := os.ReadFile(s.Path)
	if errors.Is(err, fs.ErrNotExist) {
		return domain.Login{}, nil
	} else if err != nil {
		return domain.Login{}, err
	}
	var file saved
	if json.Unmarshal(text, &file) != nil || file.Format != format {
		return domain.Login{}, fmt.Errorf("%s is not a saved login of format %d; delete it and sign in again", s.Path, format)
	}
	if file.Origin != s.origin || user != "" && file.User != "" && file.User != user {
		return domain.Login{}, nil
	}
	return file.Login, nil
}

// Import saves the login in a file that was saved elsewhere for the same origin.
func (s Store) Import(path string) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	var file saved
	switch err := json.Unmarshal(bytes.TrimPrefix(text, []byte("\uFEFF")), &file); {
	case err != nil || file.Format != format:
		return fmt.Errorf("%s is not a saved login of format %d; give the file that mcpgen login names", path, format)
	case file.Origin != s.origin:
		return fmt.Errorf("%s is a login for %s; give that site as the SOURCE", path, file.Origin)
	}
	return s.Save(file.User, file.Login)
}

// Save replaces the saved login in one step, so that no reader sees half of it.
func (s Store) Save(user string, login domain.Login) error {
	if s.Path == "" {
		return nil
	}
	text, err := json.Marshal(saved{format, s.origin, user, login})
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(s.Path), 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(s.Path), ".login-*") // with mode 0600
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = file.Write(text)
	if err = errors.Join(err, file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), s.Path)
}
