package domain

// Service is everything that a server knows about its upstream. It is the same
// value whether it was compiled into a project or read from a plan.
type Service struct {
	Name        string
	Description string
	BaseURL     string
	// Origins are where credentials may go, besides the base URL's own origin.
	Origins  []string
	Auth     Auth
	Approval Approval
	Surface  Surface
	// Site is set when the upstream is a website.
	Site  *Site
	Tools []Tool
	// Resources are fixed documents that clients can read.
	Resources []Resource
}

// Resource is a fixed document.
type Resource struct {
	URI         string
	Name        string
	Description string
	MIMEType    string
	Text        string
	// Meta is an object that clients get as the resource's _meta.
	Meta JSON
}

// Approval says who approves a call that is not a read.
type Approval string

// The approval modes.
const (
	ApprovalElicit  Approval = "elicit"
	ApprovalPending Approval = "pending"
	ApprovalClient  Approval = "client"
)

// Surface says whether tools are listed directly or found by search.
type Surface string

// The surfaces.
const (
	SurfaceAuto   Surface = "auto"
	SurfaceDirect Surface = "direct"
	SurfaceSearch Surface = "search"
)

// Needs says which adapters a service's tools use.
type Needs struct {
	API, Web, Browser bool
}

// Needs finds the adapters that the service cannot run without.
func (s *Service) Needs() Needs {
	needs := Needs{Web: s.Site != nil, Browser: s.Site != nil && s.Site.Browser}
	for i := range s.Tools {
		for _, route := range s.Tools[i].Routes {
			needs.API = needs.API || route.Web == nil
			needs.Web = needs.Web || route.Web != nil
			needs.Browser = needs.Browser || route.InBrowser()
		}
	}
	return needs
}
