package explore

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"sync"

	"mcpgen/templates/adapter/web/login"
	"mcpgen/templates/domain"
)

// fetch gets pages a few at a time. Those that fail, or are not pages, are left out.
func (e *explorer) fetch(ctx context.Context, leads []*Lead) ([]*Sample, error) {
	var samples []*Sample
	for batch := range slices.Chunk(leads, atOnce) {
		if e.losses.tooMany() != "" {
			break
		}
		replies, failures := make([]*login.Reply, len(batch)), make([]error, len(batch))
		var group sync.WaitGroup
		for i, lead := range batch {
			if lead.seen != nil && lead.seen.Doubted || lead.first && e.ruts.holds(lead) {
				continue // an earlier batch showed that it acts, or has nothing new
			}
			if lead.tried = true; e.Allowed != nil && !e.Allowed(lead.URL) {
				e.excluded++
				continue
			}
			e.fetched++
			group.Go(func() { replies[i], failures[i] = e.get(ctx, lead.URL) })
		}
		group.Wait()
		for i, lead := range batch {
			switch reply := replies[i]; {
			case domain.HasCode(failures[i], domain.Blocked):
				return nil, failures[i]
			case reply == nil || reply.Status >= http.StatusMultipleChoices:
				e.losses.failed(e.Model.Of(lead.URL).Pattern, reply, failures[i])
			case e.cameBack(lead, reply):
				e.bar(lead)
			case reply.Page != nil:
				e.losses.elements += reply.Page.Elements() + linkWeight*len(reply.Page.Links())
				e.ruts.note(lead, reply.Page)
				samples = append(samples, &Sample{Lead: lead, Page: reply.Page})
			}
		}
	}
	return samples, ctx.Err()
}

// get gives no reply in place of a demand to sign in.
func (e *explorer) get(ctx context.Context, target *url.URL) (*login.Reply, error) {
	ctx, cancel := context.WithTimeout(ctx, e.Timeout)
	defer cancel()
	reply, err := e.Session.Get(ctx, target)
	if err == nil && e.Session.Site.LoginURL != "" && e.Session.Lapsed(reply) && !e.stillSignedIn(ctx) {
		reply, err = e.Session.Open(ctx, target)
	}
	if err != nil || e.Session.Lapsed(reply) {
		return nil, err
	}
	if reply.Page != nil {
		reply.Page.Collections() // the costly part, done while other pages load
	}
	return reply, nil
}

// stillSignedIn tells a page that asks everyone to sign in from a login that has lapsed.
// Signing in again for such a page would cut off the others that are loading.
func (e *explorer) stillSignedIn(ctx context.Context) bool {
	reply, err := e.Session.Get(ctx, e.Entries[0].URL)
	return err == nil && reply.Page != nil && reply.Page.SignedIn()
}
