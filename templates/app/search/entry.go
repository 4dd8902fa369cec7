package search

import (
	"regexp"
	"slices"
	"strings"

	"mcpgen/templates/domain"
)

// How much a word counts for in each part of a tool.
const (
	titleWeight    = 1.0
	pathWeight     = 0.8
	tagWeight      = 0.4
	proseWeight    = 0.35
	argumentWeight = 0.15
	// schemaWeight is for the rest of the schema, such as what it says of an argument.
	schemaWeight = 0.05
)

// Only the openings of long texts are read: they say what a tool is for.
const (
	maxTitle  = 120
	maxProse  = 600
	maxSchema = 4000
)

// entry is what the rules know about one tool.
type entry struct {
	// names are the tool's name and routes, in exactForm.
	names []string
	// topic holds the stems of the title, without its verb.
	topic []string
	// subject holds the stems of the thing that the tool acts on.
	subject []string
	action  action
	lists   bool
	// depth counts the words of the path.
	depth int
}

var (
	sentenceEnd = regexp.MustCompile(`[.!?](\s|$)|\n`)
	version     = regexp.MustCompile(`^(api|rest|v?[\d.]+\w*)$`)
)

// readTool gives a tool's entry, and the weight of each stem that it mentions.
func readTool(tool *domain.Tool, known stems) (entry, map[string]float64) {
	weights := map[string]float64{}
	add := func(text string, weight float64) []string {
		found := known.of(text)
		for _, stem := range found {
			weights[stem] = max(weights[stem], weight)
		}
		return found
	}
	title, prose := splitTitle(tool.Description)
	e := entry{names: []string{exactForm(tool.Name)}}
	name, heading := add(tool.Name, titleWeight), add(title, titleWeight)
	add(withoutToolNames(prose), proseWeight)
	add(strings.Join(tool.Tags, " "), tagWeight)
	schema := opening(string(tool.Input), maxSchema)
	add(argumentWords(schema), argumentWeight)
	add(schema, schemaWeight)

	var route domain.Route
	for _, route = range slices.Backward(tool.Routes) {
		e.names = append(e.names, exactForm(route.Key()), exactForm(route.Path))
		e.depth = 0
		for _, segment := range literals(route.Path) {
			e.subject = add(segment, pathWeight)
			e.depth += len(e.subject)
		}
	}
	if len(e.subject) == 0 && len(name) > 0 {
		e.subject = name[len(name)-1:]
	}
	// Whichever of the two is shorter says more nearly what the tool is.
	e.topic = topicOf(name)
	if topic := topicOf(heading); len(topic) > 0 && len(topic) <= len(e.topic) || len(e.topic) == 0 {
		e.topic = topic
	}
	e.action = actionOfTool(tool, route, name, heading)
	e.lists = slices.Contains(name, "list") || slices.Contains(name, "search") || slices.Contains(heading, "list")
	return e, weights
}

func splitTitle(description string) (title, prose string) {
	description = opening(description, maxProse)
	end := min(len(description), maxTitle)
	if at := sentenceEnd.FindStringIndex(description[:end]); at != nil {
		end = at[0]
	}
	return description[:end], description[end:]
}

// withoutToolNames drops the siblings that a description cites, which would
// otherwise find this tool in their place.
func withoutToolNames(prose string) string {
	return strings.Join(slices.DeleteFunc(strings.Fields(prose), func(word string) bool { return strings.Contains(word, "_") }), " ")
}

// argumentWords gives the property names and choices in a schema's compact text.
func argumentWords(schema string) string {
	var found []string
	for piece := range strings.SplitSeq(schema, `":{`) {
		if _, choices, ok := strings.Cut(piece, `"enum":[`); ok {
			choices, _, _ = strings.Cut(choices, "]")
			found = append(found, choices)
		}
		if key := piece[strings.LastIndexByte(piece, '"')+1:]; key != "properties" && key != "items" {
			found = append(found, key)
		}
	}
	return strings.Join(found, " ")
}

func opening(text string, size int) string { return text[:min(len(text), size)] }

// literals gives the segments of a path that say what it is about.
func literals(path string) []string {
	return slices.DeleteFunc(strings.Split(strings.TrimSuffix(path, ".json"), "/"), func(segment string) bool {
		return segment == "" || strings.HasPrefix(segment, "{") || version.MatchString(segment)
	})
}

func topicOf(title []string) []string {
	var topic []string
	for _, stem := range title {
		if !vocabulary().generic[stem] && !slices.Contains(topic, stem) {
			topic = append(topic, stem)
		}
	}
	return topic
}

// actionOfTool trusts the tool's own verb before its method, since many APIs
// POST for everything.
func actionOfTool(tool *domain.Tool, route domain.Route, titles ...[]string) action {
	if tool.Risk == domain.Read || route.Method == "GET" && route.Web == nil {
		return reads
	}
	var does action
	for _, title := range titles {
		if len(title) > 0 {
			does |= vocabulary().actions[title[0]]
			if strings.HasPrefix(title[0], undoing) {
				does |= removes | changes
			}
		}
	}
	switch {
	case route.Method == "DELETE":
		return removes
	case does != 0:
		return does
	case route.Method == "POST" && !strings.HasSuffix(route.Path, "}"):
		return creates | changes
	}
	return changes
}
