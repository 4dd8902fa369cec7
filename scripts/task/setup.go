package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"mcpgen/templates/adapter/browser"
	"mcpgen/templates/domain"
)

// need is a program that the tests or the demo cannot do without.
type need struct {
	name    string
	present func() bool
	// ways are tried in order, each only if its package manager is installed.
	ways   []way
	advice string
}

type way struct {
	manager string
	steps   []step
}

func needs() []need {
	return []need{{
		name: "browser",
		present: func() bool {
			_, err := browser.Find(domain.Settings{Browser: os.Getenv("MCPGEN_BROWSER")})
			return err == nil
		},
		ways: []way{
			apt("chromium"),
			{"dnf", []step{asRoot("dnf", "install", "-y", "chromium")}},
			{"brew", []step{command("brew", "install", "--cask", "google-chrome")}},
		},
		advice: "install Chrome, Chromium or Edge, or set MCPGEN_BROWSER to its path",
	}, {
		name: "postgres",
		present: func() bool {
			debian, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb")
			return len(debian) > 0 || installed("initdb")
		},
		ways:   []way{apt("postgresql"), {"dnf", []step{asRoot("dnf", "install", "-y", "postgresql-server")}}},
		advice: "install the PostgreSQL server, with initdb on PATH",
	}, {
		name:    "linter",
		present: func() bool { return installed(linter()) },
		ways: []way{
			{"micromamba", []step{command("micromamba", "create", "-q", "-y", "-p", toolsDir(), "-c", "conda-forge", "golangci-lint=2.12.2")}},
			{"go", []step{command("go", "install", "github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0").with("GOBIN=" + filepath.Dir(linter()))}},
		},
		advice: "put golangci-lint v2 in " + filepath.Dir(linter()),
	}}
}

func setup(names []string) error {
	all := needs()
	for _, name := range names {
		if !slices.ContainsFunc(all, func(n need) bool { return n.name == name }) {
			return fmt.Errorf("%q is not one of browser, postgres and linter", name)
		}
	}
	for _, n := range all {
		if (len(names) == 0 || slices.Contains(names, n.name)) && !n.present() && !n.install() {
			return fmt.Errorf("cannot install the %s here; %s", n.name, n.advice)
		}
	}
	return nil
}

func (n need) install() bool {
	return slices.ContainsFunc(n.ways, func(w way) bool {
		return installed(w.manager) && run(w.steps...) == nil && n.present()
	})
}

func apt(name string) way {
	get := []string{"env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq", "-o", "DPkg::Lock::Timeout=300"}
	return way{"apt-get", []step{
		asRoot(slices.Concat(get, []string{"update"})...),
		asRoot(slices.Concat(get, []string{"install", "-y", "--no-install-recommends", name})...),
	}}
}

func asRoot(argv ...string) step {
	if os.Geteuid() == 0 {
		return command(argv...)
	}
	return command(append([]string{"sudo"}, argv...)...)
}

// toolsDir is outside the checkout, so that every clone shares one download.
func toolsDir() string {
	cache, err := os.UserCacheDir()
	if err != nil {
		cache = os.TempDir()
	}
	return filepath.Join(cache, "mcpgen-tools")
}
