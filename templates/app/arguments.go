package app

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"mcpgen/templates/app/jq"
	"mcpgen/templates/app/rawjson"
	"mcpgen/templates/app/validate"
	"mcpgen/templates/domain"
)

// read takes the runtime's arguments out of a call's, and validates the rest.
func (a *App) read(c *call, arguments domain.JSON) error {
	schema, err := a.schema(c.tool)
	if err != nil {
		return err
	}
	args, order, err := parseObject(arguments)
	if err != nil {
		return err
	}
	c.args = args
	// Any read can outgrow a result, so any read takes a cursor, listed or not.
	if !c.reads() || len(c.tool.Routes) == 0 {
		return c.check(schema, order)
	}
	if err := c.readShaping(schema); err != nil {
		return err
	}
	// A cursor is bound to the arguments as they are sent, so they are converted first.
	cursor := c.take(schema, domain.ArgCursor)
	fault := c.check(schema, order)
	if schema.Declares(domain.ArgCursor) {
		// The API has a cursor of its own, so a value is ours only if it opens.
		if a.openCursor(c, c.args[domain.ArgCursor].Text()) {
			c.args[domain.ArgCursor] = c.at.Own
			return c.check(schema, order)
		}
	} else if fault == nil && cursor != "" && !a.openCursor(c, cursor.Text()) {
		return errors.New("the cursor does not fit this call; give it exactly as it came, with the same tool and the same other arguments, or leave it out to start again")
	}
	return fault
}

// check validates the tool's own arguments, converted if they do not fit as they are.
func (c *call) check(schema *validate.Schema, order []string) error {
	for name, value := range c.args {
		if c.args[name] = schema.Whole(name, value); value == "" {
			delete(c.args, name)
		}
	}
	c.object = object(c.args, order)
	// A Go function's types are exact, unlike those of a spec.
	if err := schema.Check(c.object); err == nil || c.tool.Func != nil {
		return err
	}
	c.args, _, _ = parseObject(schema.Convert(c.object, c.reads())) // it is still an object
	c.object = object(c.args, order)
	return schema.Check(c.object)
}

func (a *App) schema(tool *domain.Tool) (*validate.Schema, error) {
	cached, _ := a.schemas.Load(tool)
	if schema, ok := cached.(*validate.Schema); ok {
		return schema, nil
	}
	schema, err := validate.Compile(cmp.Or(tool.Input, "{}"))
	if err != nil {
		return nil, domain.Errorf(domain.InternalError, "the input schema of %s cannot be used (%v); correct it in the plan", tool.Name, err)
	}
	a.schemas.Store(tool, schema)
	return schema, nil
}

// take removes an argument that is ours. Models send null or "" for one that they do not want.
func (c *call) take(schema *validate.Schema, name string) domain.JSON {
	value := c.args[name]
	if schema.Declares(name) {
		return ""
	}
	delete(c.args, name)
	if value == "null" || value == `""` {
		return ""
	}
	return value
}

// readShaping takes limit and jq.
func (c *call) readShaping(schema *validate.Schema) error {
	if limit := c.take(schema, domain.ArgLimit); limit != "" {
		number, err := strconv.ParseFloat(strings.Trim(string(limit), `"`), 64)
		if err != nil || number < 1 || number != math.Trunc(number) {
			return errors.New("limit must be a whole number of at least 1")
		}
		c.limit, c.limitGiven = int(min(number, 1<<20)), true
	} else if c.tool.Paged && c.args[domain.ArgLimit] == "" {
		c.limit = domain.DefaultLimit
	}
	if source := c.take(schema, domain.ArgJQ); source != "" {
		if json.Unmarshal([]byte(source), &c.jqSource) != nil {
			return errors.New("jq must be a string")
		}
		filter, err := jq.Compile(c.jqSource)
		if err != nil {
			return fmt.Errorf("jq: %w", err)
		}
		c.filter = filter
	}
	return nil
}

// parseObject gives an object's fields, and their names in order.
func parseObject(text domain.JSON) (domain.Args, []string, error) {
	args := domain.Args{}
	if trimmed := strings.TrimSpace(string(text)); trimmed == "" || trimmed == "null" {
		return args, nil, nil
	}
	text, valid := rawjson.Tidy(text)
	if !valid {
		return nil, nil, errors.New("the arguments are not valid JSON")
	}
	if !text.IsObject() {
		return nil, nil, errors.New("the arguments must be a JSON object")
	}
	var order []string
	for _, field := range rawjson.Members(text) {
		if args[field.Name] == "" {
			order = append(order, field.Name)
		}
		args[field.Name] = field.Value
	}
	return args, order, nil
}

// object writes those of the named arguments that are present.
func object(args domain.Args, names []string) domain.JSON {
	var fields []rawjson.Member
	for _, name := range names {
		if value := args[name]; value != "" {
			fields = append(fields, rawjson.Member{Name: name, Value: value})
		}
	}
	return rawjson.Object(fields)
}

func sortedNames(args domain.Args) []string { return slices.Sorted(maps.Keys(args)) }

// sent gives the arguments that the upstream gets: the caller's and the fixed ones.
func (c *call) sent() domain.Args {
	args := maps.Clone(c.args)
	fixed, _, _ := parseObject(c.tool.Fixed) // the plan has checked them
	maps.Copy(args, fixed)
	return args
}

// sentObject is sent as one object, in the caller's order.
func (c *call) sentObject() domain.JSON {
	whole := c.object
	fixed, order, _ := parseObject(c.tool.Fixed) // the plan has checked them
	for _, name := range order {
		whole = rawjson.WithField(whole, name, fixed[name])
	}
	return whole
}
