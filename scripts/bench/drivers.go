package main

import (
	"fmt"
	"os"
	"regexp"
	"runtime"
	"strings"

	"mcpgen/templates/adapter/browser"
	"mcpgen/templates/domain"
)

// driver is a general browser server, with the fewest calls that it needs for
// each thing that a person does.
type driver struct {
	name string
	argv []string
	open func(url string) call
	// look shows the elements that match a pattern, or the whole page.
	look func(pattern string) call
	// read, if set, shows the text that look leaves out.
	read *call
	// act fills in the fields and presses the button.
	act func(fields []filled, button string) []call
	// shows is set if the last call of act also shows the next page.
	shows bool
	// reference finds an element's handle on its line of a snapshot.
	reference *regexp.Regexp
	quit      *call
}

type filled struct{ reference, text string }

// object is foreign JSON.
type object = map[string]any

func (b *bench) drivers() ([]driver, error) {
	chrome, err := b.quietBrowser()
	if err != nil {
		return nil, err
	}
	snapshots := playwright("node", b.module("@playwright/mcp/cli.js"), "--headless", "--isolated", "--executable-path", chrome)
	finding := snapshots
	finding.name += ", browser_find"
	finding.look = func(pattern string) call { return call{"browser_find", object{"regex": pattern}} }
	agent := b.module("agent-browser/bin/agent-browser-linux-" + strings.Replace(runtime.GOARCH, "amd", "x", 1))
	return []driver{
		snapshots, finding,
		devtools("node", b.module(".bin/chrome-devtools-mcp"), "--headless", "--isolated", "--executablePath", chrome, "--no-usageStatistics", "--no-performanceCrux"),
		agentBrowser("env", "AGENT_BROWSER_EXECUTABLE_PATH="+chrome, agent, "mcp"),
	}, os.Chmod(agent, 0o755)
}

// quietBrowser wraps the installed browser so that it calls nobody at start.
func (b *bench) quietBrowser() (string, error) {
	chrome, err := browser.Find(domain.Settings{Browser: os.Getenv("MCPGEN_BROWSER")})
	if err != nil {
		return "", err
	}
	flags := "--disable-background-networking --disable-component-update --disable-sync --disable-quic --no-first-run"
	if os.Geteuid() == 0 {
		flags += " --no-sandbox"
	}
	script := fmt.Sprintf("#!/bin/sh\nexec '%s' %s \"$@\"\n", strings.ReplaceAll(chrome, "'", `'\''`), flags)
	return b.path("browser"), os.WriteFile(b.path("browser"), []byte(script), 0o755)
}

func playwright(argv ...string) driver {
	return driver{
		name: "@playwright/mcp", argv: argv, reference: regexp.MustCompile(`ref=(\w+)`),
		open: func(url string) call { return call{"browser_navigate", object{"url": url}} },
		look: func(string) call { return call{"browser_snapshot", object{}} },
		act: func(fields []filled, button string) (calls []call) {
			if len(fields) == 1 {
				return []call{{"browser_type", object{"target": fields[0].reference, "text": fields[0].text, "submit": true}}}
			}
			var form []object
			for _, f := range fields {
				form = append(form, object{"name": f.reference, "type": "textbox", "target": f.reference, "value": f.text})
			}
			if form != nil {
				calls = []call{{"browser_fill_form", object{"fields": form}}}
			}
			return append(calls, call{"browser_click", object{"target": button}})
		},
	}
}

func devtools(argv ...string) driver {
	return driver{
		name: "chrome-devtools-mcp", argv: argv, reference: regexp.MustCompile(`uid=(\w+)`), shows: true,
		open: func(url string) call { return call{"navigate_page", object{"pageId": 1, "url": url}} },
		look: func(string) call { return call{"take_snapshot", object{"pageId": 1}} },
		act: func(fields []filled, button string) (calls []call) {
			var form []object
			for _, f := range fields {
				form = append(form, object{"uid": f.reference, "value": f.text})
			}
			if form != nil {
				calls = []call{{"fill_form", object{"pageId": 1, "elements": form}}}
			}
			return append(calls, call{"click", object{"pageId": 1, "uid": button, "includeSnapshot": true}})
		},
	}
}

func agentBrowser(argv ...string) driver {
	return driver{
		name: "agent-browser", argv: argv, reference: regexp.MustCompile(`ref=(\w+)`),
		open: func(url string) call { return call{"agent_browser_open", object{"url": url}} },
		look: func(string) call { return call{"agent_browser_snapshot", object{}} },
		read: &call{"agent_browser_snapshot", object{"interactive": false}},
		quit: &call{"agent_browser_close", object{}},
		act: func(fields []filled, button string) (calls []call) {
			for _, f := range fields {
				calls = append(calls, call{"agent_browser_fill", object{"selector": "@" + f.reference, "text": f.text}})
			}
			// Its click does not wait for the next page.
			return append(calls, call{"agent_browser_click", object{"selector": "@" + button}},
				call{"agent_browser_wait_for_load", object{"state": "load"}})
		},
	}
}

// find gives the handle of the first element whose role and name match a pattern.
func (d driver) find(snapshot, pattern string) (string, error) {
	line, err := regexp.Compile(`(?m)^.*(?:` + pattern + `).*$`)
	if err != nil {
		return "", err
	}
	if match := d.reference.FindStringSubmatch(strings.Join(line.FindAllString(snapshot, -1), "\n")); match != nil {
		return match[1], nil
	}
	return "", fmt.Errorf("no %s in:\n%s", pattern, snapshot)
}
