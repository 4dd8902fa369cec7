package builder

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"mcpgen/apimode/openapi/trim"
	"mcpgen/crawl"
	"mcpgen/plan"
	"mcpgen/source"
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

func (b *Builder) fetch(ctx context.Context, address string) (document, error) {
	u, err := webURL("spec_url", address)
	if err != nil {
		return document{}, err
	}
	fetcher, err := crawl.NewFetcher(b.settings(), crawl.Revalidate)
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
	spec, err := trim.Read(d.text)
	if err != nil {
		return d, nil, notASpec(err)
	}
	return d, spec, nil
}

func notASpec(cause error) error {
	return invalid("that is not an OpenAPI or Swagger spec (%v); for documentation or a website, use create_mcp_from_url", cause)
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

// asArguments respells the flags that the sources' messages name.
var asArguments = strings.NewReplacer("--base-url", "base_url", "--profile", "profile", "--mode", "mode", "--max-pages", "max_pages")

// explain gives a source's failure the code that a caller can act on.
func explain(err error) error {
	explained := domain.Error{Code: domain.UpstreamError}
	if cause, ok := errors.AsType[*domain.Error](err); ok {
		explained = *cause
	} else if plan.ExitOf(err) != plan.ExitFailure {
		explained.Code = domain.ValidationError
	}
	explained.Message = asArguments.Replace(err.Error())
	return &explained
}
