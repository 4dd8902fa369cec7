package traffic

import (
	"regexp"
	"slices"
	"strings"

	"mcpgen/plan"
)

// plumbing matches the addresses of what runs an app, and is not its content.
var plumbing = regexp.MustCompile(`(?i)/(locales?|i18n|l10n|lang|translations?|static|assets|build|telemetry|analytics|beacon|collect|track|sentry|envelope|heartbeat|ping|frontend-metrics|sockjs|socket\.io|(user-)?storage|login|logout|sign-?(in|out)|oauth2?|csrf|xsrf)([/.]|$)|manifest|\.map$`)

// useless says why an endpoint makes no tool, or nothing.
func (l *learner) useless(e *endpoint) string {
	c := e.first()
	asked := slices.ContainsFunc(e.args, func(arg *argument) bool {
		return arg.search || arg.title != "" || arg.from != nil && !e.seen.Text && len(e.fields) > 2
	})
	switch {
	case plumbing.MatchString(c.path):
		return "it serves the app itself, not its content"
	case !l.related(c):
		return "it goes to a third party"
	case c.write && l.unasked[c.target()]:
		return "the page sends it by itself, whatever a person does"
	case e.fault != "":
		return e.fault
	case c.Body != "" && c.body == nil:
		return "its body is neither JSON nor a form"
	case !c.write && !c.unanswered && !l.blind && e.shown < 2 && !e.distinct && !asked && (!e.seen.List || e.shown == 0 && e.longest(e.seen.Root) > 0):
		return "the page shows nothing of its reply"
	}
	return ""
}

// findUnasked finds the writes with which a page saves its own layout or reports
// on its user: they follow several controls that only look.
func (l *learner) findUnasked() {
	l.unasked = map[string]bool{}
	causes := map[string]string{}
	for _, c := range l.calls {
		if key, label := c.target(), c.scene.Label; c.write && !l.blind && len(c.scene.Inputs) == 0 && !plan.Acts(label) {
			l.unasked[key] = l.unasked[key] || causes[key] != "" && causes[key] != label && (len(c.pathArgs) == 0 || len(c.scene.Record) == 0)
			causes[key] = label
		}
	}
}

// target is the same for writes to one place, such as a store of layouts under any name.
func (c *call) target() string {
	if c.Method == "PUT" && len(c.segments) > 3 {
		return c.Method + strings.Join(c.segments[:len(c.segments)-1], "/")
	}
	return c.Method + c.path
}
