package plan

import (
	"bytes"
	"encoding/json"
	"slices"

	"mcpgen/templates/domain"
)

// report is the plan as other programs read it. Its keys are a contract.
type report struct {
	Format      int            `json:"format"`
	Name        string         `json:"name"`
	Description string         `json:"description,omitempty"`
	BaseURL     string         `json:"base_url"`
	Source      Source         `json:"source"`
	Options     Options        `json:"options"`
	Origins     []string       `json:"origins,omitempty"`
	Auth        domain.Auth    `json:"auth,omitzero"`
	Tools       []reportedTool `json:"tools"`
	Dropped     []Dropped      `json:"dropped"`
	Notes       []string       `json:"notes,omitempty"`
}

type reportedTool struct {
	Name         string          `json:"name"`
	Description  string          `json:"description"`
	Risk         domain.Risk     `json:"risk"`
	RiskReason   string          `json:"risk_reason,omitempty"`
	RiskOverride string          `json:"risk_override,omitempty"`
	Tags         []string        `json:"tags,omitempty"`
	From         string          `json:"from,omitempty"`
	Pinned       bool            `json:"pinned,omitempty"`
	InputSchema  domain.JSON     `json:"input_schema"`
	Fixed        domain.JSON     `json:"fixed,omitempty"`
	Example      domain.JSON     `json:"example,omitempty"`
	Via          string          `json:"via"`
	Verified     bool            `json:"verified"`
	Routes       []reportedRoute `json:"routes"`
}

type reportedRoute struct {
	Method string   `json:"method"`
	Path   string   `json:"path"`
	When   []string `json:"when,omitempty"`
}

// Report gives the plan as --dry-run --json prints it.
func (p *Plan) Report() ([]byte, error) {
	service, err := p.Service()
	if err != nil {
		return nil, err
	}
	r := report{
		Format: p.Format, Name: p.Name, Description: p.Description, BaseURL: p.BaseURL, Source: p.Source,
		Options: p.Options, Origins: p.Origins, Auth: p.Auth, Notes: p.Notes,
		Tools: make([]reportedTool, len(p.Tools)), Dropped: p.NotExposed(),
	}
	for i, tool := range service.Tools {
		t := &p.Tools[i]
		r.Tools[i] = reportedTool{
			Name: t.Name, Description: tool.Description, Risk: t.Risk, RiskReason: t.RiskReason, RiskOverride: t.RiskOverride,
			Tags: t.Tags, From: t.From, Pinned: t.Pinned, InputSchema: tool.Schema(), Fixed: tool.Fixed, Example: tool.Example,
			Via: t.via(), Verified: t.Verified,
		}
		for _, route := range tool.Routes {
			r.Tools[i].Routes = append(r.Tools[i].Routes, reportedRoute{route.Method, route.Path, route.When})
		}
	}
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err = encoder.Encode(r)
	return out.Bytes(), err
}

func (t *Tool) via() string {
	if slices.ContainsFunc(t.Routes, domain.Route.InBrowser) {
		return "browser"
	}
	return "http"
}
