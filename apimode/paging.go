package apimode

import (
	"slices"
	"strconv"
	"strings"

	"mcpgen/plan"
	"mcpgen/templates/domain"
)

// A pagingRule says whether a parameter locates a page, and fills in how. It
// reports certain if the cursor can stand in for the parameter entirely.
type pagingRule func(op *Operation, param Param, name string, paging *domain.Paging) (certain bool)

var pagingRules = []pagingRule{byNamedCursor, byLastID, byPageNumber, byOffset, byLikelyCursor}

// foldPaging records how an operation pages, and returns its parameters without
// those that limit and cursor replace.
func foldPaging(op *Operation, params []Param, api *domain.API) []Param {
	if !listsThings(op.Reply) {
		return params
	}
	names := make([]string, len(params))
	for i, param := range params {
		if param.In == domain.InQuery || param.In == domain.InField {
			names[i] = domain.Squash(param.Name)
		}
	}
	var paging domain.Paging
	locator, certain := findLocator(op, params, names, &paging)
	size := -1
	for i, param := range params {
		named := slices.Contains(sizeNames, names[i]) || certain && slices.Contains(looseSizeNames, names[i])
		if named && size < 0 && isCount(param) && (certain && param.In == params[locator].In || isPlainLimit(op, param)) {
			size = i
			describeSize(param, &paging)
		}
	}
	if paging.Param == "" && paging.Size == "" {
		return params
	}
	kept := params[:0:0]
	for i, param := range params {
		if (i == size || i == locator) && param.In != domain.InQuery {
			paging.In = param.In
		}
		if i == size || i == locator && certain {
			paging.Required = paging.Required || param.Required
		} else {
			kept = append(kept, param)
		}
	}
	api.Paging = &paging
	return kept
}

func findLocator(op *Operation, params []Param, names []string, paging *domain.Paging) (index int, certain bool) {
	for _, rule := range pagingRules {
		for i, param := range params {
			if names[i] == "" {
				continue
			}
			if certain := rule(op, param, names[i], paging); paging.By != "" {
				paging.Param = param.Name
				return i, certain
			}
		}
	}
	return -1, false
}

// listsThings is false for a reply that is known to hold no list, in which case
// "page" and "offset" mean something else: a page of a book, a place in a file.
func listsThings(reply *plan.Schema) bool {
	switch {
	case reply == nil || hasType(reply, "array"):
		return true
	case len(reply.Properties) == 0:
		return len(reply.Type) == 0 || hasType(reply, "object")
	}
	return slices.ContainsFunc(reply.Properties, func(field plan.Property) bool {
		return field.Schema == nil || hasType(field.Schema, "array") || hasType(field.Schema, "object") || len(field.Schema.Type) == 0
	})
}

// isPlainLimit reports a size that means what the tool's own limit would, though
// no parameter is known to locate a page.
func isPlainLimit(op *Operation, param Param) bool {
	return param.In == domain.InQuery && (op.Linked || param.Name == domain.ArgLimit && op.Reply != nil && hasList(op.Reply))
}

func hasList(reply *plan.Schema) bool {
	return hasType(reply, "array") || slices.ContainsFunc(reply.Properties, func(field plan.Property) bool { return hasType(field.Schema, "array") })
}

// isCount reports a parameter that takes any whole number in a range.
func isCount(param Param) bool {
	s := param.Schema
	return s == nil || len(s.Enum) == 0 && (hasType(s, "integer") || hasType(s, "number") || len(s.Type) == 0 && len(s.AnyOf) == 0)
}

func describeSize(param Param, paging *domain.Paging) {
	paging.Size = param.Name
	if s := param.Schema; s != nil {
		paging.MaxSize = wholeNumber(domain.JSON(s.Maximum))
		paging.DefaultSize = wholeNumber(s.Default)
		if least := wholeNumber(domain.JSON(s.Minimum)); least > 1 {
			paging.MinSize = least
		}
	}
}

// byNamedCursor finds a token for which the reply has the next value.
func byNamedCursor(op *Operation, param Param, name string, paging *domain.Paging) bool {
	if !slices.Contains(cursorNames, name) || param.Required || !hasType(param.Schema, "string") || op.Reply == nil {
		return false
	}
	for _, next := range domain.NextCursorNames(name) {
		if path := findField(op.Reply, next, 2); path != "" {
			paging.By, paging.Next = domain.ByCursor, path
			return true
		}
	}
	return false
}

// findField gives the dotted path of a scalar that a reply keeps beside its list.
func findField(reply *plan.Schema, squashed string, depth int) string {
	for _, field := range reply.Properties {
		switch s := field.Schema; {
		case s == nil || hasType(s, "array") || hasType(s, "boolean"):
		case len(s.Properties) == 0 && !hasType(s, "object") && domain.Squash(field.Name) == squashed:
			return field.Name
		case len(s.Properties) > 0 && depth > 0 && domain.HoldsPaging(field.Name):
			if path := findField(s, squashed, depth-1); path != "" {
				return field.Name + "." + path
			}
		}
	}
	return ""
}

// byLastID finds "the items after this one", with a flag for whether there are any.
func byLastID(op *Operation, _ Param, name string, paging *domain.Paging) bool {
	if (name == "startingafter" || name == "after" || name == "afterid") && op.Reply != nil && op.Reply.Properties.Get("has_more") != nil {
		paging.By = domain.ByLastID
	}
	return true
}

func byPageNumber(op *Operation, param Param, name string, paging *domain.Paging) bool {
	if !slices.Contains(pageNames, name) || !isCount(param) {
		return false
	}
	first := firstPage(param)
	if first == "" && param.Required {
		return false
	}
	paging.By, paging.First = domain.ByPage, first
	return pagesSurely(op)
}

// firstPage gives 0 or 1 where the source says which it counts from.
func firstPage(param Param) domain.JSON {
	if param.Schema == nil {
		return ""
	}
	switch text := strings.ReplaceAll(description(param), "-", " "); {
	case mentions(text, "zero based", "0 based", "zero indexed", "0 indexed", "starts at 0", "starting at 0", "starting from 0", "starts from 0"):
		return "0"
	case mentions(text, "one based", "1 based", "1 indexed", "starts at 1", "starting at 1", "starting from 1", "starts from 1"):
		return "1"
	case param.Schema.Default.Text() == "1" || param.Schema.Minimum == "1":
		return "1"
	case param.Schema.Default.Text() == "0":
		return "0"
	}
	return ""
}

func byOffset(op *Operation, param Param, name string, paging *domain.Paging) bool {
	text := description(param)
	named := slices.Contains(offsetNames, name) ||
		(name == "start" || name == "startat" || name == "startindex") && param.Schema != nil && param.Schema.Default.Text() == "0" && hasSize(op)
	// An offset in time, bytes or pages, or one that counts from 1, is another thing.
	if !named || !isCount(param) || mentions(text, "time", "utc", "byte", "second", "hour", "day", "pages", "page number", "page offset") || firstPage(param) == "1" {
		return false
	}
	paging.By = domain.ByOffset
	return pagesSurely(op)
}

// pagesSurely is true where a second sign, besides a parameter's name, says that
// the operation hands out a list.
func pagesSurely(op *Operation) bool {
	return op.Linked || hasSize(op) || op.Reply != nil && hasList(op.Reply)
}

func hasSize(op *Operation) bool {
	return slices.ContainsFunc(op.Params, func(param Param) bool { return NamesPageSize(param.Name) })
}

// byLikelyCursor finds a token whose next value is not documented. The runner
// looks for it in each reply, and the parameter stays in case it finds none.
func byLikelyCursor(op *Operation, param Param, name string, paging *domain.Paging) bool {
	if slices.Contains(cursorNames, name) && (mentions(name, "cursor", "token") || op.Linked && mentions(description(param), "cursor")) {
		paging.By = domain.ByCursor
	}
	return op.Linked && !param.Required
}

func description(param Param) string {
	if param.Schema == nil {
		return ""
	}
	return strings.ToLower(param.Schema.Description)
}

func mentions(text string, phrases ...string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(text, phrase) })
}

// wholeNumber gives 0 for anything but a positive whole number that fits any machine.
func wholeNumber(value domain.JSON) int {
	number, err := strconv.ParseUint(value.Text(), 10, 31)
	if err != nil {
		return 0
	}
	return int(number)
}
