package main

import (
	"os"
	"os/exec"
	"path/filepath"
)

var npmPeers = []string{
	"@ivotoby/openapi-mcp-server@1.16.1", "openapi-mcp-generator@4.0.1",
	"@playwright/mcp@0.0.83", "chrome-devtools-mcp@1.11.0", "agent-browser@0.41.2",
	// What a project from openapi-mcp-generator needs in order to build and run.
	"@modelcontextprotocol/sdk@1.32.3", "axios@1.23.0", "dotenv@16.6.1", "zod@3.25.76", "json-schema-to-zod@2.8.1", "esbuild@0.25.10",
	// GitHub's spec.
	"@octokit/openapi@23.0.2",
}

// installPeers fetches the peers into the user's cache. FastMCP is left out
// where there is no micromamba to install it with.
func (b *bench) installPeers() error {
	cache, err := os.UserCacheDir()
	if err != nil {
		return err
	}
	b.peers = filepath.Join(cache, "mcpgen-bench")
	install := []string{"npm", "install", "--prefix", b.peers, "--save-exact", "--ignore-scripts", "--no-audit", "--no-fund", "--no-update-notifier"}
	if _, err := b.execute(b.scratch, append(install, npmPeers...)...); err != nil {
		return err
	}
	// A project generated in the scratch folder finds its modules through this.
	if err := os.Symlink(b.module(""), b.path("node_modules")); err != nil {
		return err
	}
	if _, err := exec.LookPath("micromamba"); err != nil || exists(b.python()) {
		return nil
	}
	_, err = b.execute(b.scratch, "micromamba", "create", "-q", "-y", "-p", filepath.Join(b.peers, "fastmcp"), "-c", "conda-forge", "fastmcp=3.1.0")
	return err
}

func (b *bench) module(path string) string { return filepath.Join(b.peers, "node_modules", path) }

func (b *bench) python() string { return filepath.Join(b.peers, "fastmcp", "bin", "python") }

func (b *bench) githubSpec() string {
	return b.module("@octokit/openapi/generated/api.github.com.json")
}

// generatorProject writes and transpiles a project with openapi-mcp-generator.
// Its own build uses tsc, which is much slower.
func (b *bench) generatorProject(name, base string) ([]string, error) {
	dir := b.path(name)
	if _, err := b.execute(b.scratch, "node", b.module("openapi-mcp-generator/bin/openapi-mcp-generator.js"),
		"--input", b.githubSpec(), "--output", dir, "--base-url", base); err != nil {
		return nil, err
	}
	_, err := b.execute(dir, b.module(".bin/esbuild"), "src/index.ts", "--outfile=build/index.js")
	return []string{"env", "API_BASE_URL=" + base, "node", filepath.Join(dir, "build", "index.js")}, err
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
