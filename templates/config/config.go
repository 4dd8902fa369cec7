// Package config turns environment variables and a .env file into settings.
package config

import (
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"mcpgen/templates/domain"
)

// Load reads the settings from getenv and then, for each variable that it does
// not set, from the .env file in dotenvDir. An empty dotenvDir means no file.
func Load(getenv func(string) string, dotenvDir string) (domain.Settings, error) {
	if dotenvDir == "" {
		return read(getenv, nil)
	}
	file := &watched{getenv: getenv, path: filepath.Join(dotenvDir, ".env")}
	settings, err := file.load()
	settings.Reload = file.current
	return settings, err
}

// OwnDir gives the folder of the running program, where its .env is. Under
// `go run`, whose programs live in a build folder, that is the working directory.
func OwnDir() string {
	program, err := os.Executable()
	if err != nil {
		return "."
	}
	if target, err := filepath.EvalSymlinks(program); err == nil {
		program = target
	}
	if strings.Contains(program, string(filepath.Separator)+"go-build") {
		return "."
	}
	return filepath.Dir(program)
}

func read(getenv func(string) string, dotenv map[string]string) (domain.Settings, error) {
	lookup := func(names ...string) string {
		for _, name := range names {
			if value := strings.TrimSpace(getenv(name)); value != "" {
				return getenv(name)
			}
		}
		for _, name := range names {
			if value := dotenv[strings.ToUpper(name)]; value != "" {
				return value
			}
		}
		return ""
	}
	settings := domain.DefaultSettings()
	settings.Log = logTo(slog.LevelInfo)
	settings.StateDir, settings.CacheDir = userDirs(getenv, runtime.GOOS)
	settings.Variable = func(name string) string { return strings.TrimSpace(lookup(name)) }
	settings.Network.HTTPProxy = lookup("HTTP_PROXY", "http_proxy")
	settings.Network.HTTPSProxy = lookup("HTTPS_PROXY", "https_proxy")
	settings.Network.NoProxy = lookup("NO_PROXY", "no_proxy")
	for _, variable := range Variables {
		if value := lookup(variable.Name); value != "" {
			if err := variable.set(&settings, value); err != nil {
				return settings, fmt.Errorf("%s %w", variable.Name, err)
			}
		}
	}
	return settings, nil
}

func logTo(level slog.Level) *slog.Logger {
	return slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: level}))
}

// userDirs follows os.UserConfigDir and os.UserCacheDir, which cannot be given
// an environment.
func userDirs(getenv func(string) string, system string) (state, cache string) {
	under := func(variable string, folders ...string) string {
		if root := getenv(variable); filepath.IsAbs(root) {
			return filepath.Join(root, filepath.Join(folders...), "mcpgen")
		}
		return ""
	}
	switch system {
	case "windows":
		return under("AppData"), under("LocalAppData")
	case "darwin":
		return under("HOME", "Library", "Application Support"), under("HOME", "Library", "Caches")
	}
	if state = under("XDG_CONFIG_HOME"); state == "" {
		state = under("HOME", ".config")
	}
	if cache = under("XDG_CACHE_HOME"); cache == "" {
		cache = under("HOME", ".cache")
	}
	return state, cache
}
