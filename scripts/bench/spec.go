package main

import (
	_ "embed"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

//go:embed fastmcp_server.py
var fastmcpServer string

const callsTimed = 1000

// contestant is a server for GitHub's spec, with its way to get one repository.
type contestant struct {
	name string
	argv []string
	get  func(repo object) call
}

// spec compares servers for GitHub's spec, calling a mock on loopback. mcpgen
// gets --profile full, so that it holds the same operations as the peers.
func (b *bench) spec() error {
	reply, err := b.exampleReply()
	if err != nil {
		return err
	}
	mock := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		if strings.HasSuffix(r.URL.Path, "/small") {
			_, _ = w.Write([]byte(`{"id":1296269,"full_name":"octocat/Hello-World","private":false}`))
			return
		}
		_, _ = w.Write(reply)
	}))
	defer mock.Close()
	contestants, err := b.contestants(mock.URL)
	if err != nil {
		return err
	}
	printTable("GitHub's spec", "server", "start to tool list, ms", "tool list, bytes", "peak memory, MB", "CPU a call, small reply, ms", "CPU a call, 23 KB reply, ms")
	var rows []figures
	for _, c := range contestants {
		row, err := medians(b.runs, func(int) (figures, error) { return b.startAndCall(c) })
		if err != nil {
			return fmt.Errorf("%s: %w", c.name, err)
		}
		printRow(c.name, row)
		rows = append(rows, row)
	}
	served, built, direct, peer := rows[0], rows[1], rows[2], best(rows[3:])
	b.ratios = append(b.ratios,
		ratio{"GitHub's spec: start, mcpgen serve", peer[0] / served[0], 2},
		ratio{"GitHub's spec: start, built server", peer[0] / built[0], 10},
		ratio{"GitHub's spec, direct surface: start", peer[0] / direct[0], 3},
		ratio{"GitHub's spec, direct surface: peak memory", peer[2] / direct[2], 4},
		ratio{"GitHub's spec, direct surface: CPU, small reply", peer[3] / direct[3], 2},
		ratio{"GitHub's spec, direct surface: CPU, 23 KB reply", peer[4] / direct[4], 2})
	return nil
}

// exampleReply is the spec's own example of a repository.
func (b *bench) exampleReply() ([]byte, error) {
	spec, err := os.ReadFile(b.githubSpec())
	return []byte(gjson.GetBytes(spec, "components.examples.full-repository.value|@ugly").Raw), err
}

func (b *bench) githubFlags(base string) []string {
	return []string{b.githubSpec(), "--base-url", base, "--profile", "full", "--auth", "none"}
}

func (b *bench) contestants(base string) ([]contestant, error) {
	built, err := b.project("github", b.githubFlags(base)...)
	if err != nil {
		return nil, err
	}
	direct, err := b.project("github-direct", append(b.githubFlags(base), "--surface", "direct")...)
	if err != nil {
		return nil, err
	}
	generated, err := b.generatorProject("generated", base)
	if err != nil {
		return nil, err
	}
	named := func(tool string) func(object) call { return func(repo object) call { return call{tool, repo} } }
	found := func(repo object) call { return call{"call_read_tool", object{"name": "get_repo", "arguments": repo}} }
	all := []contestant{
		{"mcpgen serve", append([]string{b.path("mcpgen"), "serve"}, b.githubFlags(base)...), found},
		{"mcpgen, built", []string{built}, found},
		{"mcpgen, built, --surface direct", []string{direct}, named("get_repo")},
		{"@ivotoby/openapi-mcp-server", []string{"node", b.module("@ivotoby/openapi-mcp-server/bin/mcp-server.js"),
			"--api-base-url", base, "--openapi-spec", b.githubSpec(), "--verbose", "false"}, named("repos-get")},
		{"openapi-mcp-generator, built", generated, named("repos_get")},
	}
	if exists(b.python()) {
		all = append(all, contestant{"FastMCP", []string{b.python(), "-I", "-c", fastmcpServer, b.githubSpec(), base}, named("reposget")})
	}
	return all, nil
}

func (b *bench) startAndCall(c contestant) (figures, error) {
	started := time.Now()
	s, err := b.connect(c.argv...)
	if err != nil {
		return nil, err
	}
	defer s.close()
	listing, err := s.list()
	if err != nil {
		return nil, err
	}
	start := since(started)
	small, err := cpuPerCall(s, c.get(object{"owner": "octo", "repo": "small"}))
	if err != nil {
		return nil, err
	}
	large, err := cpuPerCall(s, c.get(object{"owner": "octo", "repo": "large"}))
	return figures{start, float64(len(listing)), peakMB(s.process.Process.Pid), small, large}, err
}

func cpuPerCall(s *session, get call) (float64, error) {
	before, err := cpuMilliseconds(s.process.Process.Pid)
	if err != nil {
		return 0, err
	}
	for range callsTimed {
		if text, err := s.use(get); err != nil || !strings.Contains(text, "octocat/Hello-World") {
			return 0, fmt.Errorf("the answer was %.200q: %w", text, err)
		}
	}
	after, err := cpuMilliseconds(s.process.Process.Pid)
	return (after - before) / callsTimed, err
}

// build times the whole way from GitHub's spec to a listed, built server. Under a
// new name, Go's build cache holds only the dependencies. Under the same name it
// holds the runtime too, and a new base URL makes the tools compile again.
func (b *bench) build() error {
	const base = "http://127.0.0.1"
	printTable("GitHub's spec to a running, built server", "generator", "ms")
	var rows []figures
	for _, generator := range []struct {
		name  string
		write func(dir string) ([]string, error)
	}{
		{"mcpgen, a new name", func(dir string) ([]string, error) {
			server, err := b.project(dir, append(b.githubFlags(base), "--name", dir)...)
			return []string{server}, err
		}},
		{"mcpgen, the same name", func(dir string) ([]string, error) {
			server, err := b.project(dir, b.githubFlags(base+"/"+dir)...)
			return []string{server}, err
		}},
		{"openapi-mcp-generator", func(dir string) ([]string, error) { return b.generatorProject(dir, base) }},
	} {
		row, err := medians(b.runs, func(int) (figures, error) {
			started := time.Now()
			argv, err := generator.write(fmt.Sprint("hub", started.UnixMilli()))
			if err != nil {
				return nil, err
			}
			s, err := b.connect(argv...)
			if err != nil {
				return nil, err
			}
			defer s.close()
			_, err = s.list()
			return figures{since(started)}, err
		})
		if err != nil {
			return err
		}
		printRow(generator.name, row)
		rows = append(rows, row)
	}
	b.ratios = append(b.ratios,
		ratio{"Spec to a built server, a new name", rows[2][0] / rows[0][0], 1},
		ratio{"Spec to a built server, the same name", rows[2][0] / rows[1][0], 1})
	return nil
}
