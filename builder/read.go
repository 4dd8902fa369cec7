package builder

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"mcpgen/apimode/openapi"
	"mcpgen/apimode/openapi/trim"
	"mcpgen/builder/store"
	"mcpgen/crawl"
	"mcpgen/plan"
	"mcpgen/source"
	"mcpgen/templates/adapter/upstream"
	"mcpgen/templates/domain"
)

// document is the text of a spec, and where its relative references lead from.
type document struct {
	text     []byte
	location string
}

// webURL refuses all but http and https, so that no argument can name a local file.
func webURL(argument, address string) (*url.URL, error) {
	u, err := url.Parse(strings.TrimSpace(address))
	if err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return nil, invalid("%s must start with https:// or http://; the builder reads no local files", argument)
	}
	return u, nil
}

// settingsFor keeps a URL that holds credentials out of the cache.
func (b *Builder) settingsFor(address string) domain.Settings {
	settings := b.settings()
	if crawl.Clean(address) != address {
		settings.CacheDir = ""
	}
	return settings
}

func (b *Builder) fetch(ctx context.Context, address string) (document, error) {
	u, err := webURL("spec_url", address)
	if err != nil {
		return document{}, err
	}
	fetcher, err := crawl.NewFetcher(b.settingsFor(address), crawl.Revalidate)
	if err != nil {
		return document{}, err
	}
	defer fetcher.Close()
	defer b.live.worked()
	domain.Progress(ctx, "fetching "+crawl.Clean(address))
	page, err := fetcher.Get(ctx, u, crawl.MaxSpecBytes)
	if status, ok := errors.AsType[crawl.StatusError](err); ok {
		err = fmt.Errorf("%w; check spec_url", status)
	}
	if err != nil {
		return document{}, explain(fmt.Errorf("cannot fetch %s: %w", crawl.Clean(address), err))
	}
	return document{page.Body, crawl.Clean(page.URL.String())}, nil
}

func (b *Builder) fetchSpec(ctx context.Context, address string) (document, *trim.Spec, error) {
	d, err := b.fetch(ctx, address)
	if err != nil {
		return d, nil, err
	}
	location, err := url.Parse(d.location)
	if err != nil {
		return d, nil, err
	}
	fetcher, err := crawl.NewFetcher(b.settings(), crawl.Revalidate)
	if err != nil {
		return d, nil, err
	}
	defer fetcher.Close()
	spec, err := trim.Read(d.text, location, func(file *url.URL) ([]byte, error) {
		if upstream.Origin(file) != upstream.Origin(location) {
			return nil, errors.New("a spec may refer only to its own origin")
		}
		page, err := fetcher.Get(ctx, file, crawl.MaxSpecBytes)
		if err != nil {
			return nil, err
		}
		return page.Body, nil
	})
	if err != nil {
		return d, nil, notASpec(err)
	}
	return d, spec, nil
}

// planOf reads a source: a spec's text if there is one, or else the site at the location.
func (b *Builder) planOf(ctx context.Context, d document, options plan.Options, settings domain.Settings) (*plan.Plan, error) {
	defer b.live.worked()
	p, err := source.Plan(ctx, source.Request{
		Source: d.location, Text: d.text, NoFiles: true, Options: options, Settings: settings,
		Progress: func(message string) { domain.Progress(ctx, message) },
	})
	if err != nil {
		return nil, explain(err)
	}
	return p, nil
}

// readSource reads the server's URL afresh. Credentials in the URL serve this once, and are not kept.
func (b *Builder) readSource(ctx context.Context, server *store.Server) (store.Content, error) {
	if server.Redacted {
		return store.Content{}, invalid("this server's URL held credentials, which are not stored, so it cannot be read again; " +
			"give the URL to reupload_openapi_spec_from_url if it is a spec, or else create a new server")
	}
	address := strings.TrimSpace(server.URL)
	server.URL = crawl.Clean(address)
	server.Redacted = server.URL != address
	if server.Options.Mode == plan.OpenAPI {
		d, err := b.fetch(ctx, address)
		if err != nil {
			return store.Content{}, err
		}
		server.Location = d.location
		return b.readSpec(ctx, server, d.text)
	}
	// Only a site's own login helps in reading it. An API's is checked against the plan.
	settings := b.settingsFor(address)
	if secret, err := b.secret(server, server.URL); err == nil {
		settings.Username, settings.Password = secret.Username, secret.Password
	}
	server.Location = server.URL
	p, err := b.planOf(ctx, document{location: address}, server.Options, settings)
	return store.Content{Plan: p}, err
}

func (b *Builder) readSpec(ctx context.Context, server *store.Server, text []byte) (store.Content, error) {
	if !openapi.Is(text) {
		return store.Content{}, notASpec(errors.New(`it has no "openapi" or "swagger" field`))
	}
	p, err := b.planOf(ctx, document{text, server.Location}, server.Options, b.settings())
	return store.Content{Plan: p, Spec: text}, err
}
