package traffic

import (
	"slices"
	"strings"

	"mcpgen/templates/domain"
)

// trials gives the arguments of a few of the calls, and a value from each reply.
// The first call, from which the tool was inferred, comes last.
func (e *endpoint) trials() []Trial {
	var trials []Trial
	for _, c := range slices.Backward(e.calls) {
		if c.write || c.scene.Pager && len(e.calls) > 1 || len(trials) == 2 && c != e.first() {
			continue
		}
		trial := Trial{Args: domain.Args{}}
		for i, arg := range c.pathArgs {
			trial.Args[e.args[i].name] = e.args[i].encode(arg.value)
		}
		complete := true
		for _, merged := range e.slots {
			i := slices.IndexFunc(c.slots, func(s slot) bool { return s.id() == merged.id() })
			for j, arg := range merged.args {
				switch {
				case i >= 0 && len(c.slots[i].args) > j:
					trial.Args[arg.name] = arg.encode(c.slots[i].args[j].value)
				case i >= 0 && c.slots[i].node.Text != "" && strings.HasPrefix(merged.template.Text(), "${") && arg.choices == nil:
					trial.Args[arg.name] = arg.encode(c.slots[i].node.Text)
				case arg.required && c == e.first():
					trial.Args[arg.name] = arg.encode(arg.value)
				case arg.required:
					complete = false
				}
			}
		}
		data := at(c.reply, e.seen.Root)
		if items := data.Items(); len(items) > 0 {
			data = inner(&items[0])
		}
		if identifying.MatchString(e.seen.Expect) {
			trial.Expect = data.Str(e.seen.Expect)
		}
		if complete {
			trials = append(trials, trial)
		}
	}
	return trials
}

func (arg *argument) encode(value string) domain.JSON {
	if arg.kind == "" || arg.choices != nil {
		return domain.Quote(value)
	}
	return domain.JSON(value)
}
