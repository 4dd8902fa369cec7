package openapi

import (
	"slices"
	"strings"

	"mcpgen/apimode/openapi/tree"
	"mcpgen/templates/domain"
)

const (
	jsonMedia      = "application/json"
	formMedia      = "application/x-www-form-urlencoded"
	multipartMedia = "multipart/form-data"
)

// mediaPreference lists the kinds of request body, best for a model first.
var mediaPreference = []func(media string) bool{
	func(media string) bool { return domain.MediaType(media) == jsonMedia },
	func(media string) bool {
		return domain.IsJSON(media) && !strings.ContainsAny(media, "*") && !strings.Contains(media, "json-patch")
	},
	domain.IsJSON,
	domain.IsForm,
	domain.IsMultipart,
	isWildcard,
	isText,
}

func isWildcard(media string) bool {
	return strings.Contains(media, "*") || !strings.Contains(media, "/")
}

func isText(media string) bool {
	media = domain.MediaType(media)
	return strings.HasPrefix(media, "text/") || strings.HasSuffix(media, "xml") || strings.HasSuffix(media, "yaml") ||
		strings.HasSuffix(media, "graphql") || strings.HasSuffix(media, "sql")
}

// preferred gives the index of the best of several content types.
func preferred(medias []string) int {
	for _, matches := range mediaPreference {
		if i := slices.IndexFunc(medias, matches); i >= 0 {
			return i
		}
	}
	return 0
}

// offers gives the content types that a body or a reply lists, with their entries.
func (r *reader) offers(holder value) (medias []string, entries []value) {
	for entry := range holder.get("content").children() {
		resolved, _ := r.resolve(entry) // a lost entry leaves a body of any shape
		medias, entries = append(medias, strings.TrimSpace(entry.Key)), append(entries, resolved)
	}
	return medias, entries
}

// wholeSchema gives a content type's schema. A sequence, such as JSON lines, may
// have one only for its items.
func wholeSchema(entry value) value {
	item := entry.Get("itemSchema")
	if entry.Get("schema") != nil || item == nil {
		return entry.get("schema")
	}
	items := *item
	items.Key = "items"
	return value{&tree.Node{Kind: tree.Object, Children: []tree.Node{items}}, entry.doc}
}

// concrete turns a range such as */* into a type that a request can declare.
func concrete(media string, s *shape) string {
	switch {
	case !isWildcard(media):
		return media
	case strings.HasPrefix(media, "text/") && !domain.IsJSON(media):
		return "text/plain"
	case s.binary || slices.Contains([]string{"image/*", "audio/*", "video/*"}, media):
		return "application/octet-stream"
	}
	return jsonMedia
}
