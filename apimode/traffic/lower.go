package traffic

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"mcpgen/plan"
	"mcpgen/templates/domain"
)

// object builds a JSON object whose members keep their order.
type object struct {
	keys   []string
	values map[string]domain.JSON
	within map[string]*object
}

func (o *object) set(keys []string, value domain.JSON) {
	if o.values == nil {
		o.values, o.within = map[string]domain.JSON{}, map[string]*object{}
	}
	key := keys[0]
	if _, has := o.values[key]; !has {
		o.keys = append(o.keys, key)
	}
	if o.values[key] = value; len(keys) > 1 {
		o.within[key] = cmp.Or(o.within[key], &object{})
		o.within[key].set(keys[1:], value)
	}
}

func (o *object) json() domain.JSON {
	if len(o.keys) == 0 {
		return ""
	}
	parts := make([]string, len(o.keys))
	for i, key := range o.keys {
		value := o.values[key]
		if inner := o.within[key]; inner != nil {
			value = inner.json()
		}
		parts[i] = string(domain.Quote(key) + ":" + value)
	}
	return domain.JSON("{" + strings.Join(parts, ",") + "}")
}

// lower writes an endpoint as a tool.
func (l *learner) lower(e *endpoint, all []*endpoint) plan.Tool {
	c := e.first()
	api := &domain.API{Seen: &e.seen, Paging: e.paging}
	if c.origin != originOf(l.base) {
		api.Server = c.origin
	}
	for _, arg := range c.pathArgs {
		api.Params = append(api.Params, domain.Param{Arg: arg.name, In: domain.InPath, Reserved: arg.slashes})
	}
	slots, args := e.withPaging()
	e.seen.Values = place(c, slots, api)
	e.seen.Current = currentRoute(e)

	tool := plan.Tool{
		Name: e.name, Description: describe(e, all), Risk: domain.Read, Paged: !c.write, Tags: []string{plan.Plural(e.thing)},
		Input:  &plan.Schema{Type: plan.Types{"object"}},
		Routes: []domain.Route{{Method: c.Method, Path: c.path + variant(e), API: api}},
	}
	if c.write {
		tool.Risk = domain.Write
	}
	var choices object
	for _, arg := range args {
		tool.Input.Properties = append(tool.Input.Properties, plan.Property{Name: arg.name, Schema: l.schema(arg, &choices)})
		if arg.required {
			tool.Input.Required = append(tool.Input.Required, arg.name)
		}
	}
	e.seen.Choices = choices.json()
	return tool
}

// variant tells apart the operations that share a method and a path. A fragment is never sent.
func variant(e *endpoint) string {
	if e.first().operation != "" || e.beside != "" || slices.ContainsFunc(e.slots, func(s slot) bool {
		return len(s.args) == 0 && (e.first().write || verbParams.MatchString(s.key())) || qualifier.MatchString(s.template.Text())
	}) {
		return "#" + e.name
	}
	return ""
}

// withPaging adds the slots and the argument with which a caller moves through a list.
func (e *endpoint) withPaging() ([]slot, []*argument) {
	slots, args := slices.Clone(e.slots), slices.Clone(e.args)
	if e.pageSize != nil {
		size := *e.pageSize
		if e.paging == nil { // asking for more is then the only way to the rest
			arg := &argument{name: "max_results", kind: "integer", usual: domain.JSON(size.node.Text)}
			size.template, args = placeholder(arg.name+"|"+size.node.Text), append(args, arg)
		}
		slots = append(slots, size)
	}
	if e.paging != nil {
		slots = append(slots, *e.pageSlot)
		if e.paging.By == domain.ByPage || e.paging.By == domain.ByOffset && e.paging.DefaultSize > 0 {
			args = append(args, &argument{name: domain.PageArgument, kind: "integer", title: "Page number on the site, from 1"})
		}
	}
	return slots, args
}

// place adds a parameter for each part of the request, and gives their templates.
func place(c *call, slots []slot, api *domain.API) domain.JSON {
	var values object
	param := func(in domain.Place, name string) string {
		arg := strings.TrimSuffix(string(in)+":"+name, ":")
		if _, has := values.values[arg]; !has {
			placed := domain.Param{Arg: arg, In: in, Name: name}
			if in == domain.InQuery && slices.Contains(c.packed, name) {
				placed.Media = "application/json"
			}
			api.Params = append(api.Params, placed)
		}
		return arg
	}
	if media := c.Header.Get("Content-Type"); c.body != nil {
		if api.Media = "application/json"; parseJSON(c.Body) == nil || domain.IsJSON(media) {
			api.Media = domain.MediaType(media)
		}
		if len(c.body.Children) == 0 {
			values.set([]string{param(domain.InBody, "")}, domain.JSON(c.body.JSON()))
		}
	}
	if c.current != nil && sendsWhole(c) {
		values.set([]string{param(domain.InBody, ""), "..."}, placeholder("@"))
	}
	for _, s := range slots {
		if s.in == domain.InQuery {
			values.set(append([]string{param(s.in, s.keys[0])}, s.keys[1:]...), s.template)
		} else {
			values.set(append([]string{param(domain.InBody, "")}, s.keys...), s.template)
		}
	}
	for _, name := range plainHeaders(c) {
		values.set([]string{param(domain.InHeader, name)}, domain.Quote(c.Header.Get(name)))
	}
	return values.json()
}

// sendsWhole reports whether a write's body has every field of the record, so
// that one which another record has must be kept too.
func sendsWhole(c *call) bool {
	for _, member := range c.current.node.Members() {
		if c.body.Get(member.Key) == nil {
			return false
		}
	}
	return len(c.current.node.Members()) > 1
}

// currentRoute says what a write reads first: a record whose values it keeps, or
// one that it names only in its body, where an API may not notice a wrong id.
func currentRoute(e *endpoint) *domain.Current {
	record := e.first().current
	if record == nil || !strings.Contains(string(e.seen.Values), "@") && (len(e.first().pathArgs) > 0 || record.by != nil || len(record.call.pathArgs) == 0) {
		return nil
	}
	current := &domain.Current{Path: record.call.path, Root: record.root}
	for _, theirs := range record.call.pathArgs {
		i := slices.IndexFunc(e.args, func(arg *argument) bool { return arg.identifies && arg.value == theirs.value })
		if i < 0 {
			return nil
		}
		current.Path = strings.Replace(current.Path, "{"+theirs.name+"}", "{"+e.args[i].name+"}", 1)
	}
	query := url.Values{}
	for _, s := range record.call.slots {
		if s.in == domain.InQuery && len(s.keys) == 1 && len(s.node.Children) == 0 && s.template == "" && !pageParam(s.key()) && keyword.MatchString(s.node.Text) && !personalParam.MatchString(s.key()) && !domain.SecretField(s.key()) {
			query.Set(s.key(), s.node.Text)
		}
	}
	if len(query) > 0 {
		current.Path += "?" + query.Encode()
	}
	if record.by != nil {
		current.Field, current.Arg = record.by.from.key, record.by.name
	}
	return current
}

// schema describes an argument, and adds to choices what its visible texts stand for.
func (l *learner) schema(arg *argument, choices *object) *plan.Schema {
	schema := &plan.Schema{Type: plan.Types{cmp.Or(arg.kind, "string")}, Title: arg.title, Format: arg.format}
	records := slices.ContainsFunc(arg.choices, func(text string) bool { return l.known[text] != nil || l.once[text] }) || len(arg.choices) > 30
	switch {
	case arg.choices != nil && !records:
		schema.Type = plan.Types{"string"}
		for i, text := range arg.choices {
			if value := domain.Quote(arg.values[i]); arg.values[i] != "" {
				if arg.kind == "number" && digits.MatchString(arg.values[i]) || arg.kind == "boolean" && (arg.values[i] == "true" || arg.values[i] == "false") {
					value = domain.JSON(arg.values[i])
				}
				schema.Enum = append(schema.Enum, domain.Quote(text))
				choices.set([]string{arg.name, text}, value)
			}
		}
	case arg.choices != nil && !slices.Equal(arg.choices, arg.values):
		schema.Description = "The identifier of the " + cmp.Or(strings.ToLower(arg.title), "choice") + ", as its list gives it."
	case arg.search:
		schema.Description = "The text to search for."
	case arg.name == domain.PageArgument && arg.kind == "integer":
		schema.Minimum = "1"
	case len(arg.seen) > 0:
		schema.Description = fmt.Sprintf("Such as %s.", strings.Join(arg.seen, ", "))
	}
	if arg.usual != "" && schema.Enum == nil {
		schema.Description = strings.TrimSpace(schema.Description + " Default: " + arg.usual.Text() + ".")
	}
	if arg.required && arg.kind == "" && schema.Enum == nil {
		schema.MinLength = 1 // an empty filter would reach every record
	}
	return schema
}
