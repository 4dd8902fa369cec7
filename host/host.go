// Package host runs a service in this process, on the same runtime that a
// generated project compiles in.
package host

import (
	"mcpgen/templates/adapter/auth"
	"mcpgen/templates/adapter/browser"
	"mcpgen/templates/adapter/httpapi"
	"mcpgen/templates/adapter/web"
	"mcpgen/templates/app"
	"mcpgen/templates/domain"
)

// New assembles a service with the adapters that it needs, and then any extra
// ones. The caller closes it.
func New(service *domain.Service, settings domain.Settings, extra ...domain.Adapter) (*app.App, error) {
	needs := service.Needs()
	adapters := []domain.Adapter{auth.Attach}
	if needs.Browser {
		adapters = append(adapters, browser.Attach)
	}
	if needs.Web {
		adapters = append(adapters, web.Attach)
	}
	if needs.API {
		adapters = append(adapters, httpapi.Attach)
	}
	return app.New(service, settings, append(adapters, extra...)...)
}
