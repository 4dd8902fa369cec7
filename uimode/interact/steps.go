package interact

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"mcpgen/apimode/traffic"
	"mcpgen/plan"
	"mcpgen/templates/adapter/browser"
	"mcpgen/templates/adapter/web/page"
	"mcpgen/templates/domain"
)

// script is a probe written as a tool that does the same in the browser.
type script struct {
	traffic.Finding
	web   *domain.Web
	trial domain.Args
	// place is the last page, tab or menu entry on the way, in its own words.
	place string
	// wrote is set if the last move tried a write that only the page can send.
	wrote bool
}

// inBrowser makes tools of what no API tool covers: the lists and records that a
// person gets to by clicking, and writes that cannot be sent without the page.
func (x *explorer) inBrowser(covered map[*traffic.Scene]bool, unsendable []*traffic.Scene) []traffic.Finding {
	var found []traffic.Finding
	made := map[string]bool{}
	for _, result := range x.outcomes {
		if covered[result.scene] {
			if list := mainList(parse(result.html, result.scene.Page)); list != nil {
				made[list.Items[0].Text] = true
			}
			continue
		}
		s, ok := scriptOf(result)
		if !ok || slices.ContainsFunc(result.probe.moves, func(m move) bool { return x.unsure[signature(m.control)] && !commands(label(m.control)) }) {
			continue
		}
		s.wrote = result.sent || slices.Contains(unsendable, result.scene) && slices.ContainsFunc(result.scene.Exchanges, func(e domain.Exchange) bool { return e.Blocked })
		shown := parse(result.html, result.scene.Page)
		s.place = cmp.Or(s.place, shown.Heading(), "items")
		key := ""
		for _, rule := range scriptRules {
			if key = rule(s, result, shown); key != "" {
				break
			}
		}
		if key != "" && !made[key] && !made[s.Tool.Name] {
			made[key], made[s.Tool.Name] = true, true
			s.Scenes = []*traffic.Scene{result.scene}
			if s.Tool.Risk == domain.Read {
				s.Tool.Paged, s.Trials = true, []traffic.Trial{{Args: s.trial}}
			}
			found = append(found, s.Finding)
		}
	}
	return found
}

func parse(source, address string) *page.Page {
	location, _ := url.Parse(address)              // the browser gave it
	parsed, _ := page.Parse(source, location, nil) // a string cannot fail to read
	return parsed
}

// scriptOf writes a probe's moves as steps. It fails where a plan would have to
// hold one of the user's records to find the way.
func scriptOf(result outcome) (*script, bool) {
	p := result.probe
	address, err := url.Parse(p.url)
	if err != nil || p.ofRecord || address.RawQuery != "" && len(p.moves) == 0 {
		return nil, false
	}
	s := &script{web: &domain.Web{Browser: true}, trial: domain.Args{}, place: p.title}
	s.Tool = plan.Tool{Risk: domain.Read, Input: &plan.Schema{Type: plan.Types{"object"}},
		Routes: []domain.Route{{Method: "GET", Path: strings.TrimPrefix(p.url, address.Scheme+"://"+address.Host), Web: s.web}}}
	for i, m := range p.moves {
		// A suggestion, a result or a long text is data, though it may not look like one of a list.
		if m.kind == click && !isRecord(m.control) && (m.control.Role == "option" || len(strings.Fields(m.control.Name)) > 4 || i > 0 && p.moves[i-1].kind == search) {
			return nil, false
		}
		for _, f := range m.fills {
			step, ok := s.step(f.control, f.gesture())
			if step.Arg = s.field(m, f); !ok || f.confirms {
				return nil, false
			}
			s.web.Steps = append(s.web.Steps, step)
		}
		switch m.kind {
		case turn, scroll:
			return nil, false
		case search, enter:
			s.web.Steps = append(s.web.Steps, domain.Step{Do: domain.Press, Value: "Enter"})
		case click, submit:
			step, ok := s.step(m.control, m.gesture())
			if !ok {
				return nil, false
			}
			if s.web.Steps = append(s.web.Steps, step); m.kind == click && step.Row == "" && !m.acts() && !opener.MatchString(label(m.control)) {
				s.place = withoutDigits(label(m.control))
			}
		}
	}
	return s, true
}

// step describes a control. One in a list of records is found by an argument, never by its own text.
func (s *script) step(c browser.Control, gesture domain.Gesture) (domain.Step, bool) {
	step := c.Step(gesture)
	if !isRecord(c) || isText(c) && c.Rows == 0 {
		return step, cmp.Or(step.Name, step.Label, step.Key, step.TestID, step.Icon) != ""
	}
	step.Row = "item"
	s.argument("item", &plan.Schema{Type: plan.Types{"string"}, Description: "The whole text of a cell that only this item has, such as its name."}, true, c.Cells[0])
	if c.Own {
		step = domain.Step{Do: gesture, Row: step.Row, Icon: c.Icon}
		switch {
		case isBox(c):
			step.Role = c.Role
		case isRecordLink(c) && !commands(label(c)):
			step.Icon = ""
		case step.Icon == "":
			return step, false
		}
	}
	return step, true
}

// field adds the argument for a field that was filled in, and gives its name.
func (s *script) field(m move, f fill) string {
	schema := &plan.Schema{Type: plan.Types{"string"}, Title: caption(f.control)}
	name := cmp.Or(plan.ToolName(schema.Title), plan.ToolName(f.control.Key), "value")
	switch {
	case m.kind == search:
		name = "query"
	case isBox(f.control) && isRecord(f.control):
		name, schema = "checked", &plan.Schema{Type: plan.Types{"boolean"}}
	case isBox(f.control):
		schema.Type = plan.Types{"boolean"}
	}
	s.argument(name, schema, f.control.Required || len(m.fills) == 1, f.value)
	return name
}

func (s *script) argument(name string, schema *plan.Schema, required bool, example string) {
	input := s.Tool.Input
	if input.Properties.Get(name) != nil {
		return
	}
	input.Properties = append(input.Properties, plan.Property{Name: name, Schema: schema})
	if s.trial[name] = domain.Quote(example); schema.Type[0] == "boolean" {
		s.trial[name] = domain.JSON(example)
	}
	if required {
		input.Required = append(input.Required, name)
	}
}

// scriptRules each finish a script as one kind of tool, and give what makes it
// differ from others. They give nothing for a probe that is not of their kind.
var scriptRules = []func(*script, outcome, *page.Page) string{pageWrite, pageRecord, pageList}

func (s *script) things() string { return cmp.Or(plan.ToolName(s.place), "items") }

func pageWrite(s *script, result outcome, _ *page.Page) string {
	moves := result.probe.moves
	if len(moves) == 0 {
		return ""
	}
	last := moves[len(moves)-1]
	if !s.wrote || !last.acts() && last.kind != enter && (last.kind != choose || !isBox(last.control)) {
		return ""
	}
	verb := "update"
	if words := plan.Words(result.scene.Label); len(words) > 0 && plan.Acts(words[0]) && words[0] != "save" && words[0] != "submit" {
		verb = words[0]
	} else if s.trial["item"] == "" {
		verb = "create"
	}
	thing := plan.Singular(s.things())
	s.web.Steps[len(s.web.Steps)-1].Writes = true
	s.Tool.Name, s.Tool.Risk = verb+"_"+thing, domain.Write
	s.Tool.Description = fmt.Sprintf("%s %s, by using the site's page. Returns what the page then shows.", cases.Title(language.English).String(verb), strings.ReplaceAll(thing, "_", " "))
	s.Tool.Routes[0].Method = "POST"
	return s.Tool.Name
}

func pageRecord(s *script, result outcome, shown *page.Page) string {
	moves := result.probe.moves
	if len(moves) == 0 || !isRecordLink(moves[len(moves)-1].control) || moves[len(moves)-1].acts() || moves[len(moves)-1].control.Area == "dialog" || moves[len(moves)-1].by == domain.RightClick {
		return ""
	}
	before := parse(result.probe.beforeHTML, result.scene.Page)
	if !slices.ContainsFunc(strings.Fields(shown.Text()), func(word string) bool { return !strings.Contains(before.Text(), word) }) {
		return ""
	}
	thing := plan.Singular(cmp.Or(plan.ToolName(result.probe.place(before)), "item"))
	s.web.Record = &domain.Record{}
	s.Tool.Name = "get_" + thing
	s.Tool.Description = fmt.Sprintf("Open one %s and return what it shows. Get item from list_%s.", strings.ReplaceAll(thing, "_", " "), plan.Plural(thing))
	return s.Tool.Name
}

// place names the list on a page, without any record's words.
func (p probe) place(shown *page.Page) string {
	for _, m := range slices.Backward(p.moves) {
		if m.kind == click && !isRecord(m.control) {
			return withoutDigits(label(m.control))
		}
	}
	return cmp.Or(p.title, shown.Heading())
}

func mainList(shown *page.Page) *page.Collection {
	for _, c := range shown.Collections() {
		if len(c.Items) > 0 && !c.Bare() && (len(c.Items) > 1 || len(c.Columns) > 0) {
			return c
		}
	}
	return nil
}

func pageList(s *script, result outcome, shown *page.Page) string {
	moves, list := result.probe.moves, mainList(shown)
	if list == nil || s.trial["item"] != "" || slices.ContainsFunc(moves, func(m move) bool { return m.acts() || m.kind == enter }) {
		return ""
	}
	verb := "list"
	if len(moves) > 0 {
		if before := mainList(parse(result.probe.beforeHTML, result.scene.Page)); before != nil && len(before.Items) == len(list.Items) && before.Items[0].Text == list.Items[0].Text {
			return "" // the move did not bring this list
		}
		if moves[len(moves)-1].kind == search {
			verb = "search"
		}
	}
	fields := list.Columns
	if len(fields) == 0 {
		fields = list.Items[0].Fields.Names()
	}
	s.web.List = &domain.List{Fields: fields, Item: list.Selector}
	if more := slices.IndexFunc(result.controls, func(c browser.Control) bool { return loadsMore.MatchString(c.Name) }); more >= 0 {
		s.web.Steps = append(s.web.Steps, result.controls[more].Step(domain.Scroll))
	} else if len(list.Items) >= 10 {
		s.web.Steps = append(s.web.Steps, domain.Step{Do: domain.Scroll})
	}
	s.Tool.Name = verb + "_" + s.things()
	if n := len(moves); n > 0 && moves[n-1].kind == choose {
		s.Tool.Name += "_by_" + s.Tool.Input.Properties[len(s.Tool.Input.Properties)-1].Name
	}
	s.Tool.Description = fmt.Sprintf("%s %s. Each has %s.", cases.Title(language.English).String(verb), strings.ToLower(s.place), strings.Join(fields, ", "))
	if len(s.Tool.Input.Properties) > 0 {
		return s.Tool.Name
	}
	return list.Items[0].Text // the same list, reached another way, is the same tool
}

// actTool is the general tool for whatever has no tool of its own.
func actTool() plan.Tool {
	text := func(description string) *plan.Schema {
		return &plan.Schema{Type: plan.Types{"string"}, Description: description}
	}
	step := &plan.Schema{Type: plan.Types{"object"}, Required: []string{"do"}, Properties: plan.Properties{
		{Name: "do", Schema: &plan.Schema{Type: plan.Types{"string"}, Enum: []domain.JSON{`"click"`, `"double_click"`, `"right_click"`, `"fill"`, `"choose"`, `"press"`}}},
		{Name: "role", Schema: text("button, link, textbox, combobox, checkbox, tab or menuitem")},
		{Name: "name", Schema: text("The element's visible text or label, whole")},
		{Name: "row", Schema: text("The text of a cell, to look only in that list item")},
		{Name: "value", Schema: text("The text to type, option to choose, key to press, or true or false for a checkbox")},
	}}
	return plan.Tool{
		Name: "act", Risk: domain.Destructive, RiskReason: "its steps can do anything that the site allows", Pinned: true,
		Description: "Open a page, do steps on it as a person would, and return what it then shows. " +
			"Use it only when no other tool fits, after read_page has shown the page's forms and buttons.",
		Input: &plan.Schema{Type: plan.Types{"object"}, Required: []string{"path", "steps"}, Properties: plan.Properties{
			{Name: "path", Schema: text("A path on the site, with any query")},
			{Name: "steps", Schema: &plan.Schema{Type: plan.Types{"array"}, Items: step, MinItems: 1, MaxItems: 50}},
		}},
		Example: `{"path":"/","steps":[{"do":"fill","name":"Title","value":"Hello"},{"do":"click","role":"button","name":"Save"}]}`,
		Routes:  []domain.Route{{Method: "POST", Path: "/{path}", Web: &domain.Web{Steps: []domain.Step{{Do: domain.Follow, Arg: "steps"}}}}},
	}
}
