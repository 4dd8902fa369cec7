package web

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"mcpgen/templates/adapter/upstream"
	"mcpgen/templates/adapter/web/login"
	"mcpgen/templates/adapter/web/page"
	"mcpgen/templates/domain"
)

func (r *run) record(ctx context.Context) (domain.Reply, error) {
	target, err := r.address(r.Route.Path)
	if err == nil {
		target, err = r.narrow(ctx, target)
	}
	var reply *login.Reply
	if err == nil {
		reply, err = r.open(ctx, target)
	}
	if err == nil && reply.Page != nil {
		err = r.checkArrival(target, reply)
	}
	if err != nil {
		return domain.Reply{}, err
	}
	if reply.Page == nil {
		return file(reply), nil
	}
	record, wanted := reply.Page.Record(r.site), r.web.Record.Fields
	missing := slices.DeleteFunc(slices.Clone(wanted), func(name string) bool { return slices.Contains(record.Labels, name) })
	switch {
	case len(missing)*2 > len(wanted):
		return domain.Reply{}, changed("%s does not show %s", reply.URL.Path, strings.Join(missing, ", "))
	case len(record.Fields)+len(record.Children) == 0 && record.Text == "" && reply.Page.Heading() == "":
		return domain.Reply{}, changed("%s shows nothing", reply.URL.Path)
	}
	return domain.Reply{Data: record.Object().Typed(r.web.Record.Numbers).JSON(), URL: shown(reply.URL)}, nil
}

// AnyPage is the path of the route that reads whichever page its caller names.
const AnyPage = "/{path}"

// view gives all that a page shows.
func (r *run) view(ctx context.Context) (domain.Reply, error) {
	target, err := r.address(r.Route.Path)
	if r.Route.Path == AnyPage {
		if target, err = r.resolve(strings.TrimSpace(r.Args["path"].Text())); err == nil && page.Refused(r.site, target) {
			err = domain.Errorf(domain.ValidationError, "%s looks like a link that changes something, so it is not read; use a write tool", target.Path)
		}
	}
	if err != nil {
		return domain.Reply{}, err
	}
	reply, err := r.open(ctx, target)
	if err != nil {
		return domain.Reply{}, err
	}
	if reply.Page == nil {
		return file(reply), nil
	}
	if reply.Snapshot == nil && reply.Page.AwaitsScript() {
		drawn, err := r.session.Show(ctx, domain.Visit{URL: target.String()})
		if err == nil && drawn.Elsewhere == nil {
			reply = drawn
		} else if reply.Page.Size() == 0 && err != nil {
			return domain.Reply{}, err
		}
	}
	return domain.Reply{Data: reply.Page.View(r.site).JSON(), URL: shown(reply.URL)}, nil
}

// file gives a reply that is not a page.
func file(reply *login.Reply) domain.Reply {
	result := domain.Reply{URL: shown(reply.URL)}
	switch {
	case strings.HasSuffix(reply.Media, "json") && json.Unmarshal(reply.Body, &result.Data) == nil:
	case strings.HasPrefix(reply.Media, "text/") || strings.HasSuffix(reply.Media, "xml") || strings.HasSuffix(reply.Media, "json"):
		result.Data = page.Object{{Name: "text", Value: domain.Quote(upstream.Decode(reply.Body, reply.Header.Get("Content-Type")))}}.JSON()
	default:
		result.Media = &domain.Media{Type: reply.Media, Bytes: reply.Body}
	}
	return result
}
