package plan

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"mcpgen/templates/domain"
)

// Options are the planning flags. A saved plan keeps them as its defaults. The
// zero value of each means that it was not chosen.
type Options struct {
	Mode     Kind            `json:"mode,omitempty"`
	Profile  Profile         `json:"profile,omitempty"`
	BaseURL  string          `json:"base_url,omitempty"`
	Name     string          `json:"name,omitempty"`
	Auth     domain.AuthMode `json:"auth,omitempty"`
	Approval domain.Approval `json:"approval,omitempty"`
	Surface  domain.Surface  `json:"surface,omitempty"`
	Filter   Filter          `json:"filter,omitzero"`
	LoginURL string          `json:"login_url,omitempty"`
	MaxPages int             `json:"max_pages,omitempty"`
	Model    string          `json:"model,omitempty"`
	MaxTools int             `json:"max_tools,omitempty"`
	Verify   bool            `json:"verify,omitempty"`
}

// Profile says which risk classes are exposed.
type Profile string

// The profiles. ReadOnly is the default.
const (
	ReadOnly Profile = "read-only"
	Standard Profile = "standard"
	Full     Profile = "full"
)

// Exposes reports whether the profile includes a risk class.
func (p Profile) Exposes(risk domain.Risk) bool {
	return slices.Index(profiles, cmp.Or(p, ReadOnly)) >= Rank(risk)
}

// ProfileFor gives the narrowest profile that exposes a risk class.
func ProfileFor(risk domain.Risk) Profile { return profiles[Rank(risk)] }

// The values that a flag or a plan may hold.
var (
	profiles  = []Profile{ReadOnly, Standard, Full}
	modes     = []Kind{Auto, OpenAPI, APIDocs, UI}
	authModes = []domain.AuthMode{domain.AuthNone, domain.AuthEnvToken, domain.AuthOAuth2, domain.AuthAPIKey, domain.AuthPassthrough}
	approvals = []domain.Approval{domain.ApprovalElicit, domain.ApprovalPending, domain.ApprovalClient}
	surfaces  = []domain.Surface{domain.SurfaceAuto, domain.SurfaceDirect, domain.SurfaceSearch}
)

// Or fills the options that were not chosen from defaults.
func (o Options) Or(defaults Options) Options {
	return Options{
		Mode:     cmp.Or(o.Mode, defaults.Mode),
		Profile:  cmp.Or(o.Profile, defaults.Profile),
		BaseURL:  cmp.Or(o.BaseURL, defaults.BaseURL),
		Name:     cmp.Or(o.Name, defaults.Name),
		Auth:     cmp.Or(o.Auth, defaults.Auth),
		Approval: cmp.Or(o.Approval, defaults.Approval),
		Surface:  cmp.Or(o.Surface, defaults.Surface),
		Filter:   o.Filter.or(defaults.Filter),
		LoginURL: cmp.Or(o.LoginURL, defaults.LoginURL),
		MaxPages: cmp.Or(o.MaxPages, defaults.MaxPages),
		Model:    cmp.Or(o.Model, defaults.Model),
		MaxTools: cmp.Or(o.MaxTools, defaults.MaxTools),
		Verify:   o.Verify || defaults.Verify,
	}
}

// Check finds the mistakes that can be seen before any source is read.
func (o Options) Check() error {
	_, filterErr := o.Filter.Matcher()
	return cmp.Or(
		checkChoice("--mode", o.Mode, modes),
		checkChoice("--profile", o.Profile, profiles),
		checkChoice("--auth", o.Auth, authModes),
		checkChoice("--approval", o.Approval, approvals),
		checkChoice("--surface", o.Surface, surfaces),
		checkCount("--max-pages", o.MaxPages),
		checkCount("--max-tools", o.MaxTools),
		checkBaseURL("--base-url", o.BaseURL),
		checkName(o.Name),
		filterErr,
	)
}

func checkChoice[T ~string](flag string, value T, choices []T) error {
	if value == "" || slices.Contains(choices, value) {
		return nil
	}
	return ExitUsage.Errorf("%s cannot be %q; use one of %s", flag, value, strings.Join(texts(choices), ", "))
}

func texts[T ~string](values []T) []string {
	list := make([]string, len(values))
	for i, value := range values {
		list[i] = string(value)
	}
	return list
}

func checkCount(flag string, count int) error {
	if count < 0 {
		return ExitUsage.Errorf("%s cannot be %d; use a number above 0", flag, count)
	}
	return nil
}

func checkName(name string) error {
	if name != "" && Slug(name) == "" {
		return ExitUsage.Errorf("--name %q has no Latin letter or digit; use a name such as shop", name)
	}
	return nil
}

// checkBaseURL never repeats the URL, since it may hold a password.
func checkBaseURL(label, base string) error {
	if base == "" {
		return nil
	}
	u, err := url.Parse(base)
	switch {
	case err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https":
		return ExitUsage.Errorf("%s must be an http or https URL, such as https://api.example.com/v1", label)
	case u.User != nil || u.RawQuery != "" || u.Fragment != "":
		return ExitUsage.Errorf("%s cannot hold credentials, a query or a fragment; remove them, and put a token in MCPGEN_UPSTREAM_TOKEN", label)
	}
	return nil
}
