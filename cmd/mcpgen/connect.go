package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"mcpgen/plan"
	"mcpgen/scaffold"
	"mcpgen/templates/config"
	"mcpgen/templates/domain"
)

// printConnection prints client set-up that works as pasted: for the built
// server if a person is waiting and Go can build it, or else for `mcpgen serve`.
func printConnection(cmd *cobra.Command, p *plan.Plan, dir string, settings domain.Settings) error {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	command := []string{self, "serve", dir}
	if buildsUnasked() {
		if server, err := buildServer(cmd, dir); err == nil {
			command = []string{server}
		} else {
			printNotes(cmd, []string{err.Error()})
		}
	}
	service, err := p.Service()
	if err != nil {
		return err
	}
	own, err := config.Load(func(string) string { return "" }, dir)
	if err != nil {
		return err
	}
	launch := scaffold.NewLaunch(service, command...)
	launch.Env = append(launch.Env, reachedWith(settings)...)
	// A placeholder in the client's set-up would hide the project's own value.
	launch.Env = slices.DeleteFunc(launch.Env, func(v scaffold.Variable) bool { return own.Variable(v.Name) != "" })
	text := launch.Text()
	if strings.Contains(text, scaffold.Placeholder) {
		text += fmt.Sprintf("\nPut your own values in place of %s, or leave those out and set them in %s.\n", scaffold.Placeholder, filepath.Join(dir, ".env"))
	}
	_, err = fmt.Fprint(cmd.OutOrStdout(), "\n", text)
	return err
}

// reachedWith lists the settings, none of them secret, that it took to reach the
// source, and that a client would not pass on to the server by itself.
func reachedWith(settings domain.Settings) (variables []scaffold.Variable) {
	if settings.Network.CAFile != "" {
		if file, err := filepath.Abs(settings.Network.CAFile); err == nil {
			variables = append(variables, scaffold.Variable{Name: "MCPGEN_CA_FILE", Value: file})
		}
	}
	if settings.Network.AllowInsecureHTTP {
		variables = append(variables, scaffold.Variable{Name: "MCPGEN_ALLOW_INSECURE_HTTP", Value: "true"})
	}
	if filepath.IsAbs(settings.Browser) {
		variables = append(variables, scaffold.Variable{Name: "MCPGEN_BROWSER", Value: settings.Browser})
	}
	return variables
}
