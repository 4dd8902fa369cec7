package traffic

import (
	"io"
	"mime"
	"mime/multipart"
	"net/url"
	"slices"
	"strings"

	"mcpgen/apimode/openapi/tree"
	"mcpgen/templates/domain"
)

// parseBody gives nil for a body that is neither JSON nor a form of texts.
func parseBody(exchange domain.Exchange) *tree.Node {
	media, params, _ := mime.ParseMediaType(exchange.Header.Get("Content-Type")) // without one, only JSON is known
	switch body := parseJSON(exchange.Body); {
	case body != nil:
		return body
	case media == multipartForm:
		return parseMultipart(exchange.Body, params["boundary"])
	case domain.IsForm(media):
		return parseForm(exchange.Body)
	}
	return nil
}

const multipartForm = "multipart/form-data"

func parseMultipart(body, boundary string) *tree.Node {
	var pairs []string
	for parts := multipart.NewReader(strings.NewReader(body), boundary); ; {
		part, err := parts.NextPart()
		if err == io.EOF {
			return parseForm(strings.Join(pairs, "&"))
		}
		if err != nil || part.FileName() != "" {
			return nil
		}
		value, _ := io.ReadAll(part) // a part that is cut short fails the next one
		pairs = append(pairs, url.QueryEscape(part.FormName())+"="+url.QueryEscape(string(value)))
	}
}

// unpack parses the members of a query whose values are JSON, and gives their names.
func unpack(query *tree.Node) (names []string) {
	for i, member := range query.Children {
		if inside := parseJSON(member.Text); inside != nil {
			inside.Key = member.Key
			query.Children[i], names = *inside, append(names, member.Key)
		}
	}
	return names
}

// keyField is the field in which the records of a keyed list get their keys.
const keyField = "id"

// unkey turns each object that holds records under generated keys into a list of them, and gives their paths.
func unkey(node *tree.Node, path string, paths []string) []string {
	members := node.Members()
	if len(members) > 0 && !slices.ContainsFunc(members, func(m tree.Node) bool { return !opaque(m.Key) || len(m.Members()) < 2 }) {
		for i, m := range members {
			fields := slices.DeleteFunc(m.Children, func(field tree.Node) bool { return field.Key == keyField })
			members[i].Key, members[i].Children = "", slices.Insert(fields, 0, tree.Node{Kind: tree.String, Key: keyField, Text: m.Key})
		}
		node.Kind = tree.Array
		return append(paths, path)
	}
	for i, m := range members {
		if strings.Count(path, ".") < 2 && fieldName.MatchString(m.Key) {
			paths = unkey(&members[i], join(path, m.Key), paths)
		}
	}
	return paths
}

// parseJSON gives an object or array, and nil for anything else.
func parseJSON(text string) *tree.Node {
	text = strings.TrimSpace(text)
	if !strings.HasPrefix(text, "{") && !strings.HasPrefix(text, "[") {
		return nil
	}
	wrapped, err := tree.Parse([]byte(`{"":` + text + `}`))
	if err != nil {
		return nil
	}
	return wrapped.Get("")
}

// parseForm reads a query or a form as an object. A repeated name gives an array.
func parseForm(text string) *tree.Node {
	form, places := &tree.Node{Kind: tree.Object}, map[string]int{}
	for pair := range strings.SplitSeq(text, "&") {
		name, value, _ := strings.Cut(pair, "=")
		name, _ = url.QueryUnescape(name)
		value, _ = url.QueryUnescape(value)
		member := tree.Node{Kind: tree.String, Key: name, Text: value}
		place, repeated := places[name]
		switch {
		case name == "":
		case !repeated:
			places[name] = len(form.Children)
			form.Children = append(form.Children, member)
		case form.Children[place].Kind == tree.Array:
			form.Children[place].Children = append(form.Children[place].Children, member)
		default:
			form.Children[place] = tree.Node{Kind: tree.Array, Key: name, Children: []tree.Node{form.Children[place], member}}
		}
	}
	return form
}

// at follows a dotted path.
func at(node *tree.Node, path string) *tree.Node {
	if path == "" {
		return node
	}
	for key := range strings.SplitSeq(path, ".") {
		node = node.Get(key)
	}
	return node
}

func join(path, key string) string { return strings.TrimPrefix(path+"."+key, ".") }

func lastKey(path string) string { return path[strings.LastIndex(path, ".")+1:] }
