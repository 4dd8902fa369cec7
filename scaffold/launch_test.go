package scaffold

import (
	"encoding/json"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"mcpgen/plan"
	"mcpgen/templates/domain"
)

func TestSetUpWorksAsPasted(t *testing.T) {
	service := &domain.Service{Name: "My Shop", Auth: domain.Auth{Mode: domain.AuthEnvToken}, Tools: []domain.Tool{{Risk: domain.Write}}}
	command := []string{"/it's a/$(folder)/server", "serve", `a"b\`, ""}
	sections := NewLaunch(service, command...).sections(plan.POSIXWord)

	printed, err := exec.CommandContext(t.Context(), "sh", "-c", `printf '%s\n' `+sections[0].code).Output()
	want := append([]string{"claude", "mcp", "add", "my-shop", "-e", "MCPGEN_UPSTREAM_TOKEN=" + Placeholder, "--"}, command...)
	if err != nil || string(printed) != strings.Join(want, "\n")+"\n" {
		t.Errorf("a shell reads %q (%v), want %q", printed, err, want)
	}

	var file struct {
		MCPServers map[string]struct {
			Command string
			Args    []string
			Env     map[string]string
		}
	}
	must(t, json.Unmarshal([]byte(sections[1].code), &file))
	if entry := file.MCPServers["my-shop"]; !slices.Equal(append([]string{entry.Command}, entry.Args...), command) || len(entry.Env) != 1 {
		t.Errorf("the entry is %+v", entry)
	}
	if !strings.Contains(NewLaunch(service, "server").Text(), "MCPGEN_APPROVAL") {
		t.Error("a server with writes does not show the approval line")
	}
	service.Tools[0].Risk = domain.Read
	if strings.Contains(NewLaunch(service, "server").Text(), "MCPGEN_APPROVAL") {
		t.Error("a server without writes shows the approval line")
	}
}
