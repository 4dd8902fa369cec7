// Package source decides what a SOURCE is (a spec, a recording, documentation,
// a website, a plan or a project) and returns its plan.
package source

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"mcpgen/crawl"
	"mcpgen/plan"
	"mcpgen/templates/domain"
)

// Request asks for the plan of one source.
type Request struct {
	// Source is a URL, whose scheme may be left out, or the path of a spec, a
	// HAR file, a plan or a project.
	Source string
	// Text is the content of a spec or a HAR file. Source then says only where
	// it came from, and is not read.
	Text     []byte
	Options  plan.Options
	Settings domain.Settings
	// NoCache fetches everything afresh, and CacheOnly uses no network.
	NoCache, CacheOnly bool
	// NoFiles refuses local files, whether Source or a spec names them.
	NoFiles bool
	// Progress, if set, is told each step, in one line.
	Progress func(string)
	// OnPage, if set, is given the text of each page of documentation.
	OnPage func(url, text string)
}

func (r Request) say(format string, args ...any) {
	if r.Progress != nil {
		r.Progress(plan.OneLine(fmt.Sprintf(format, args...), 400))
	}
}

// mode is the kind of source that the user asked for, or Auto.
func (r Request) mode() plan.Kind {
	if r.Options.Mode == "" {
		return plan.Auto
	}
	return r.Options.Mode
}

// Plan gives the finished plan of a source.
func Plan(ctx context.Context, r Request) (*plan.Plan, error) {
	p, err := Draft(ctx, r)
	if err != nil {
		return nil, err
	}
	options := r.Options
	options.LoginURL = crawl.Clean(options.LoginURL)
	options.BaseURL = crawl.Clean(options.BaseURL)
	if err := plan.Finish(p, options); err != nil {
		return nil, err
	}
	if r.Options.Verify && p.Source.Kind != plan.UI {
		if err := Verify(ctx, p, r); err != nil {
			return nil, err
		}
	}
	return p, nil
}

// Draft gives every operation of a source, not yet named, classified or
// filtered. For a plan or a project it gives the saved plan.
func Draft(ctx context.Context, r Request) (*plan.Plan, error) {
	if err := r.Options.Check(); err != nil {
		return nil, err
	}
	r.Source = strings.TrimSpace(r.Source)
	r.Options.BaseURL = crawl.Clean(r.Options.BaseURL)
	switch {
	case r.Source == "" && r.Text == nil:
		return nil, plan.ExitUsage.Errorf("the source is empty; give a URL, a spec file, a plan or a project's folder")
	case r.CacheOnly && (r.NoCache || r.Options.Verify || r.mode() == plan.UI):
		return nil, plan.ExitUsage.Errorf("--cache-only uses no network, which --no-cache, --verify and --mode ui need; drop one of them")
	}
	if path, ok := r.planPath(); ok {
		return plan.Load(path)
	}
	use := crawl.Revalidate
	if r.NoCache {
		use = crawl.Afresh
	} else if r.CacheOnly {
		use = crawl.CacheOnly
	}
	fetcher, err := crawl.NewFetcher(r.Settings, use)
	if err != nil {
		return nil, err
	}
	defer fetcher.Close()
	reading := reading{r, fetcher}
	switch {
	case r.Text != nil:
		return reading.fromText(ctx)
	case !r.isFile():
		return reading.fromURL(ctx)
	case r.NoFiles:
		return nil, plan.ExitUsage.Errorf("%w", errNoFiles)
	}
	return reading.fromFile(ctx)
}

var errNoFiles = errors.New("local files cannot be read here; give a URL, or the spec's text")

// reading is a request with the means to fetch what it names.
type reading struct {
	Request
	fetcher *crawl.Fetcher
}
