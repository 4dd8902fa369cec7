package httpapi

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"mcpgen/templates/app/rawjson"
	"mcpgen/templates/domain"
)

// runSeen runs a route that was learned from a site's own traffic. Nobody
// promised that such an API stays as it is, so each reply's shape is checked.
func (r *runner) runSeen(ctx context.Context, call domain.Call, base string) (domain.Reply, error) {
	api := call.Route.API
	pages, err := newPager(api.Paging, call)
	if err != nil {
		return domain.Reply{}, err
	}
	if page, _ := strconv.Atoi(string(call.Args[domain.PageArgument])); page > 1 && call.Page == "" && api.Paging != nil {
		first, _ := strconv.Atoi(string(pages.First))
		pages.at.Seen = (page - 1) * pages.DefaultSize
		pages.at.Value = number(map[domain.PageBy]int{domain.ByPage: first + page - 1, domain.ByOffset: pages.at.Seen}[pages.By])
	}
	values := filler{args: chosen(call.Args, api.Seen.Choices)}
	if pages.at.Value != "" {
		values.args["#page"] = pages.at.Value
	}
	if api.Seen.Current != nil {
		if values.current, err = r.current(ctx, call, base, values); err != nil {
			return domain.Reply{}, err
		}
	}
	request, err := r.requestFor(call, base, values.params(api.Seen.Values))
	if err != nil {
		return domain.Reply{}, err
	}
	request.url = pages.follow(request.url)
	answer, data, err := r.ask(ctx, call, request)
	if err != nil {
		return domain.Reply{}, err
	}
	if call.Tool.Risk != domain.Read || api.Seen.Unanswered {
		return domain.Reply{Data: sifter{Seen: api.Seen}.sift(data, "", false)}, nil
	}
	if api.Seen.Text {
		return domain.Reply{Data: rawjson.Object([]rawjson.Member{{Name: "text", Value: domain.Quote(data.Text())}})}, nil
	}
	found := field(data, api.Seen.Root)
	if !api.Seen.List {
		if isAbsent(found) && field(data, parent(api.Seen.Root)).IsObject() && found != "" {
			return domain.Reply{}, domain.Errorf(domain.UpstreamError, "the site has no such record")
		}
		record, err := sifter{Seen: api.Seen}.record(found, false)
		return domain.Reply{Data: record}, err
	}
	return listed(call, pages, data, request, answer.header)
}

func (r *runner) requestFor(call domain.Call, base string, values domain.Args) (*request, error) {
	call.Args = values
	inputs, err := r.inputs(call.Route.API, call, base)
	if err != nil {
		return nil, err
	}
	return newRequest(base, call.Route, call.Route.API, inputs)
}

// ask sends a request, and fails where the reply says so in its own way.
func (r *runner) ask(ctx context.Context, call domain.Call, request *request) (*answer, domain.JSON, error) {
	answer, err := r.exchange(ctx, call, request)
	if failure, ok := errors.AsType[*domain.Error](err); ok && gone(failure.Status, call.Route) {
		return nil, "", siteChanged("its API no longer has " + request.url.Path)
	}
	if err != nil {
		return nil, "", err
	}
	data := answer.reply().Data
	if !data.IsObject() && !data.IsList() && strings.Contains(answer.header.Get("Content-Type"), "html") && strings.Contains(answer.body, "<") &&
		(!call.Route.API.Seen.Text || strings.Contains(answer.body, "<script")) {
		return nil, "", siteChanged("its API answered with a page, not with data")
	}
	if refuses(data, call) {
		return nil, "", domain.Errorf(domain.UpstreamError, "the site refused: %s", answer.excerpt(r.settings.ErrorExcerptChars, r.upstream.Secrets(call.Caller)))
	}
	return answer, data, nil
}

// refuses reports whether a reply with a good status says that the call failed. A
// read that has its data is taken to be a record with such a field of its own.
func refuses(data domain.JSON, call domain.Call) bool {
	seen := call.Route.API.Seen
	if found := field(data, seen.Root); call.Tool.Risk == domain.Read && (found.IsList() || !isAbsent(field(found, seen.Expect))) {
		return false
	}
	problem := cmp.Or(field(data, "errors"), field(data, "error"))
	return field(data, "success") == "false" || field(data, "ok") == "false" || field(data, "status") == `"error"` ||
		len(rawjson.Members(problem)) > 0 || strings.HasPrefix(string(problem), `"`) && problem != `""`
}

// gone reports whether a status means that the operation itself has moved, and not a record.
func gone(status int, route *domain.Route) bool {
	return status == http.StatusMethodNotAllowed || (status == http.StatusNotFound || status == http.StatusGone) &&
		route.API.Seen.List && !strings.Contains(route.Path, "{")
}

func siteChanged(how string) error {
	return domain.Errorf(domain.SiteChanged, "the site has changed: %s; run `mcpgen refresh`", how)
}

// current reads the record that a write is about.
func (r *runner) current(ctx context.Context, call domain.Call, base string, values filler) (domain.JSON, error) {
	from := call.Route.API.Seen.Current
	api := &domain.API{Seen: &domain.Seen{Root: from.Root}}
	for _, name := range slices.Sorted(maps.Keys(call.Args)) {
		slashes := slices.ContainsFunc(call.Route.API.Params, func(p domain.Param) bool { return p.Arg == name && p.Reserved })
		api.Params = append(api.Params, domain.Param{Arg: name, In: domain.InPath, Reserved: slashes})
	}
	api.Params = append(api.Params, slices.DeleteFunc(slices.Clone(call.Route.API.Params), func(p domain.Param) bool { return p.In != domain.InHeader })...)
	read := domain.Call{Caller: call.Caller, Tool: &domain.Tool{Risk: domain.Read}, Route: &domain.Route{Method: http.MethodGet, Path: from.Path, API: api}}
	request, err := r.requestFor(read, base, values.params(call.Route.API.Seen.Values))
	if err != nil {
		return "", err
	}
	_, data, err := r.ask(ctx, read, request)
	if err != nil {
		return "", err
	}
	record := field(data, from.Root)
	if from.Field != "" {
		items := rawjson.Members(record)
		i := slices.IndexFunc(items, func(item rawjson.Member) bool {
			return field(item.Value, from.Field).Text() == call.Args[from.Arg].Text()
		})
		if i < 0 {
			return "", invalid("the site lists no record with this %s, so nothing was changed", from.Arg)
		}
		record = items[i].Value
	}
	if !record.IsObject() {
		return "", siteChanged("the record to change cannot be read first")
	}
	return record, nil
}

// listed gives a reply's list, with what the pager needs to find the next page.
func listed(call domain.Call, pages *pager, data domain.JSON, request *request, header http.Header) (domain.Reply, error) {
	seen := call.Route.API.Seen
	list, total := field(data, seen.Root), domain.JSON("")
	if seen.Total != "" {
		total = field(data, seen.Total)
	}
	if list == "null" || list == "" && total == "0" {
		list = "[]"
	}
	if seen.Keyed != "" && list.IsObject() {
		list = unkeyed(list, seen.Keyed)
	}
	if !list.IsList() {
		return domain.Reply{}, siteChanged("its API's reply has no list where it had one")
	}

	// The pager is shown only facts that are known to be about this list.
	facts := []rawjson.Member{{Name: "items", Value: list}, {Name: "total_count", Value: total}}
	around := field(data, parent(seen.Root))
	for _, m := range slices.Concat(rawjson.Members(around), rawjson.Members(field(around, "pageInfo"))) {
		if name := domain.Squash(m.Name); slices.Contains(moreNames, name) || slices.Contains(linkNames, name) && pages.By == "" {
			facts = append(facts, m)
		}
	}
	if pages.Next != "" {
		facts, pages.Next = append(facts, rawjson.Member{Name: "after", Value: field(data, pages.Next)}), "after"
	}
	reply := domain.Reply{Data: rawjson.Object(slices.DeleteFunc(facts, func(m rawjson.Member) bool { return m.Value == "" }))}
	pages.locate(&reply, request, header)

	sifter := sifter{Seen: seen, args: call.Args}
	var items []domain.JSON
	for _, item := range rawjson.Members(field(reply.Data, "items")) {
		sifted, err := sifter.record(item.Value, true)
		if err != nil {
			return domain.Reply{}, err
		}
		items = append(items, sifted)
	}
	reply.Data, reply.Items = rawjson.List(items), ""
	return reply, nil
}

// unkeyed turns an object of records into a list of them, each with its key as a field.
func unkeyed(records domain.JSON, name string) domain.JSON {
	var items []domain.JSON
	for _, m := range rawjson.Members(records) {
		fields := slices.DeleteFunc(rawjson.Members(m.Value), func(f rawjson.Member) bool { return f.Name == name })
		items = append(items, rawjson.Object(slices.Insert(fields, 0, rawjson.Member{Name: name, Value: domain.Quote(m.Name)})))
	}
	return rawjson.List(items)
}

// field follows a dotted path, and gives nothing where it leads nowhere.
func field(value domain.JSON, path string) domain.JSON {
	if path == "" {
		return value
	}
	key, rest, _ := strings.Cut(path, ".")
	return field(rawjson.Field(value, key), rest)
}

func parent(path string) string { return path[:max(strings.LastIndex(path, "."), 0)] }
