package domain

// Site is what all the tools of a website share.
type Site struct {
	// LoginURL is the page with the sign-in form, if the site has one.
	LoginURL string `json:"login_url,omitempty"`
	// Browser is set where signing in takes a real browser.
	Browser bool `json:"browser,omitempty"`
}

// Web says how a call's arguments lead to a page, and what to take from it.
type Web struct {
	// Browser is set where the page needs its scripts to run.
	Browser bool `json:"browser,omitempty"`
	// Steps are done in the browser once the page has loaded.
	Steps []Step `json:"steps,omitempty"`
}

// InBrowser reports whether the route needs a real browser.
func (r Route) InBrowser() bool {
	return r.Web != nil && (r.Web.Browser || len(r.Web.Steps) > 0)
}
