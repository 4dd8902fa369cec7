package config

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"strings"
	"sync"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"mcpgen/templates/domain"
)

// watched holds the settings that go with the latest content of a .env file.
type watched struct {
	getenv func(string) string
	path   string

	mu       sync.Mutex
	seen     fs.FileInfo
	settings domain.Settings
}

func (w *watched) load() (domain.Settings, error) {
	var content []byte
	info, err := os.Stat(w.path)
	w.seen = info
	// A folder of this name is a Python environment, not ours.
	if err == nil && !info.IsDir() {
		content, err = os.ReadFile(w.path)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return domain.Settings{}, fmt.Errorf("cannot read the settings: %w", err)
	}
	values, err := parseDotenv(content)
	if err != nil {
		return domain.Settings{}, fmt.Errorf("%s:%w", w.path, err)
	}
	settings, err := read(w.getenv, values)
	if err == nil {
		w.settings = settings
	}
	return settings, err
}

// current reads the file again if it has changed. A faulty edit changes nothing.
func (w *watched) current() domain.Settings {
	w.mu.Lock()
	defer w.mu.Unlock()
	if info, _ := os.Stat(w.path); changed(w.seen, info) {
		if _, err := w.load(); err != nil {
			w.settings.Log.Error("keeping the previous settings", "error", err)
		}
	}
	return w.settings
}

func changed(before, after fs.FileInfo) bool {
	if before == nil || after == nil {
		return (before == nil) != (after == nil)
	}
	return !os.SameFile(before, after) || before.Size() != after.Size() || !before.ModTime().Equal(after.ModTime())
}

var (
	lineEnds    = strings.NewReplacer("\r\n", "\n", "\r", "\n")
	escapes     = strings.NewReplacer(`\"`, `"`, `\\`, `\`)
	quotedValue = regexp.MustCompile(`^(?:"((?:[^"\\]|\\.)*)"|'([^']*)')\s*(?:#.*)?$`)
	comment     = regexp.MustCompile(`\s+#(\s.*)?$`)
)

// parseDotenv reads NAME=value lines. Nothing in a value is expanded, since a
// password may hold a dollar sign. Other programs may share the file, so only
// a fault in one of our own lines is an error.
func parseDotenv(content []byte) (map[string]string, error) {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), content) // bad bytes become U+FFFD
	values := map[string]string{}
	for i, line := range strings.Split(lineEnds.Replace(string(text)), "\n") {
		name, raw, assigns := strings.Cut(line, "=")
		name = strings.ToUpper(strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(name), "export ")))
		value, closed := unquote(raw)
		switch {
		case assigns && closed:
			values[name] = value
		case strings.HasPrefix(name, "MCPGEN_"):
			return nil, fmt.Errorf("%d: write NAME=value on one line, and close any quotes", i+1)
		}
	}
	return values, nil
}

func unquote(raw string) (value string, closed bool) {
	trimmed := strings.TrimSpace(raw)
	if !strings.HasPrefix(trimmed, `"`) && !strings.HasPrefix(trimmed, "'") {
		return strings.TrimSpace(comment.ReplaceAllString(raw, "")), true
	}
	match := quotedValue.FindStringSubmatch(trimmed)
	if match == nil {
		return "", false
	}
	return escapes.Replace(match[1]) + match[2], true
}
