package eval

import (
	"context"
	"maps"

	"mcpgen/host"
	"mcpgen/plan"
	"mcpgen/templates/app"
	"mcpgen/templates/domain"
)

// live reports whether a tool may reach the upstream. One that is a read only
// by the user's override may not.
func live(t *plan.Tool) bool { return t.Risk == domain.Read && t.RiskOverride == "" }

// startSandbox runs the plan's server with every call approved, since all that
// need approval end in the mock.
func startSandbox(p *plan.Plan, settings domain.Settings) (*app.App, error) {
	service, err := p.Service()
	if err != nil {
		return nil, err
	}
	reads := map[string]bool{}
	for i := range p.Tools {
		reads[p.Tools[i].Name] = live(&p.Tools[i])
	}
	mock := func(_ *domain.Service, _ domain.Settings, ports *domain.Ports) error {
		ports.API, ports.Web = sandbox{ports.API, reads}, sandbox{ports.Web, reads}
		return nil
	}
	approveAll := domain.ApproverFunc(func(context.Context, domain.ApprovalRequest) error { return nil })
	return host.New(service, settings, mock, app.WithApprover(approveAll))
}

// sandbox passes on the listed reads. It answers any other call as a server
// usually does, with the record that the arguments describe.
type sandbox struct {
	upstream domain.Runner
	reads    map[string]bool
}

func (s sandbox) Run(ctx context.Context, call domain.Call) (domain.Reply, error) {
	if s.reads[call.Tool.Name] {
		return s.upstream.Run(ctx, call)
	}
	record := domain.Args{"id": "1"}
	maps.Copy(record, call.Args)
	data, err := domain.Encode(record)
	return domain.Reply{Data: data}, err
}
