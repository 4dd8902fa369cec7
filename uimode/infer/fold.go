package infer

import (
	"net/url"
	"slices"
	"strings"

	"mcpgen/plan"
	"mcpgen/templates/domain"
	"mcpgen/uimode/shape"
)

// fold reports whether a kind is another with one more parameter, such as the
// revision of a page. That becomes an optional argument of the other's tools.
func (in *inference) fold(k *kind) bool {
	for _, v := range k.Vars {
		pair := url.QueryEscape(v.Param) + "=" + shape.Slot
		shorter := strings.TrimRight(strings.NewReplacer("?"+pair+"&", "?", "?"+pair, "", "&"+pair, "").Replace(k.Pattern), "?")
		base := in.kinds[shorter]
		if v.Param == "" || base == nil || base == k || len(base.samples) == 0 {
			continue
		}
		keyed := len(base.Vars) > 0 && base.listed
		if k.samples[0].Page.Build() == base.samples[0].Page.Build() && (!k.listed || keyed) && (k.list == nil) == (base.list == nil) && (len(base.Vars) > 0 || k.list != nil && k.target == base.target) {
			base.optional = append(base.optional, v)
			return true
		}
	}
	return false
}

// addOptional gives a read the parameters that were folded into its kind.
func (in *inference) addOptional(c *Candidate) {
	for _, v := range c.kind.optional {
		name := in.argNames(shape.Shape{Vars: []*shape.Var{v}})[0]
		if c.arg(name) != nil || slices.ContainsFunc(c.Route.Web.Inputs, func(input domain.Input) bool { return input.Name == v.Param }) {
			continue
		}
		schema := &plan.Schema{Type: plan.Types{"string"}, Description: "As an item of a list gives it."}
		if slices.Contains(in.Numbers, name) {
			schema.Type = plan.Types{"integer"}
		}
		c.Args, c.Route.Web.Inputs = append(c.Args, Arg{Name: name, Schema: schema}), append(c.Route.Web.Inputs, domain.Input{Arg: name, Name: v.Param})
	}
}

// namesRecord reports whether a kind's address ends in the name of one record,
// which a plan must not hold.
func (in *inference) namesRecord(k *kind) bool {
	literals := k.Literals()
	if len(literals) == 0 || len(k.Vars) == 0 || k.samples[0].Search != "" {
		return false
	}
	if last := literals[len(literals)-1]; last != strings.ToLower(last) && in.isRecord(last) {
		return true
	}
	return slices.ContainsFunc(in.order, func(other *kind) bool {
		return other.listed && slices.ContainsFunc(other.Vars, func(v *shape.Var) bool {
			return slices.ContainsFunc(literals[1:], func(literal string) bool { return v.Values[literal] && literal != strings.ToLower(literal) })
		})
	})
}

// isInstance reports whether a kind is one page of another, whose key no list happened to show.
func (in *inference) isInstance(k *kind) bool {
	path := strings.TrimSuffix(k.Pattern, "/")
	whole := in.kinds[path[:strings.LastIndex(path, "/")+1]+shape.Slot+k.Pattern[len(path):]]
	return whole != nil && whole != k && len(whole.samples) > 0 && strings.Count(path, "/") > 1 && !strings.Contains(path, "?") && !in.creates(k) &&
		!numeric(whole.Vars[len(whole.Vars)-1]) && whole.samples[0].Page.Build() == k.samples[0].Page.Build()
}
