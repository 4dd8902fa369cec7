package source

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"mcpgen/apimode/openapi"
	"mcpgen/apimode/openapi/tree"
	"mcpgen/apimode/traffic"
	"mcpgen/crawl"
	"mcpgen/plan"
)

var (
	planName = regexp.MustCompile(`(?i)(^|\.)plan\.ya?ml$`)
	planMark = regexp.MustCompile(`(?m)^(\{\s*| {0,4}")"?format"? *: *\d|^format *: *\d`)
	// fileLike is a path that does not start with what could be a host.
	fileLike = regexp.MustCompile(`(?i)^([./~\\]|[a-z]:[/\\])|^([^./:]+[/\\].*|[^/:]*)\.(json|ya?ml|har|txt|html?|md)$`)
)

// planHead is how much of a file is read to tell whether it is a plan.
const planHead = 16 << 10

// PlanPath gives the plan file that a source names, if it is a plan or a
// project's folder.
func PlanPath(src string) (string, bool) {
	info, err := os.Stat(src)
	switch {
	case err != nil:
		return "", false
	case info.IsDir():
		return filepath.Join(src, plan.FileName), true
	case !info.Mode().IsRegular():
		return "", false // a pipe can be read only once
	}
	file, err := os.Open(src)
	if err != nil {
		return "", false
	}
	defer file.Close()
	head, _ := io.ReadAll(io.LimitReader(file, planHead))
	if openapi.Is(head) || !planName.MatchString(filepath.Base(src)) && !planMark.Match(tree.UTF8(head)) {
		return "", false
	}
	return src, true
}

func (r Request) planPath() (string, bool) {
	if r.NoFiles || r.Text != nil {
		return "", false
	}
	return PlanPath(r.Source)
}

func (r Request) isFile() bool {
	if strings.Contains(r.Source, "://") {
		return strings.HasPrefix(strings.ToLower(r.Source), "file://")
	}
	if _, err := os.Stat(r.Source); err == nil && !r.NoFiles {
		return true
	}
	return fileLike.MatchString(r.Source)
}

func readFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	var data bytes.Buffer
	if info.Size() <= crawl.MaxSpecBytes {
		data.Grow(int(info.Size()) + bytes.MinRead)
		if _, err := data.ReadFrom(io.LimitReader(file, crawl.MaxSpecBytes+1)); err != nil {
			return nil, err
		}
	}
	if max(info.Size(), int64(data.Len())) > crawl.MaxSpecBytes {
		return nil, plan.ExitInvalid.Errorf("%w", crawl.TooLarge(crawl.MaxSpecBytes))
	}
	return data.Bytes(), nil
}

func (r reading) fromFile(ctx context.Context) (*plan.Plan, error) {
	path := r.Source
	if u, err := url.Parse(path); err == nil && u.Scheme == "file" {
		// On Windows, the slash before a drive's letter is the URL's own.
		if path = filepath.FromSlash(u.Path); path != "" && filepath.VolumeName(path[1:]) != "" {
			path = path[1:]
		}
	}
	data, err := readFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("there is no file %s; check the path, or start a URL with https://", path)
	} else if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", path, err)
	}
	// A project is refreshed from wherever its folder is.
	location, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	return r.fromData(ctx, data, location)
}

func (r reading) fromText(ctx context.Context) (*plan.Plan, error) {
	if len(r.Text) > crawl.MaxSpecBytes {
		return nil, plan.ExitInvalid.Errorf("cannot read the spec: %w", crawl.TooLarge(crawl.MaxSpecBytes))
	}
	return r.fromData(ctx, r.Text, cmp.Or(crawl.Clean(r.Source), "the given text"))
}

// fromData reads a spec or a recording.
func (r reading) fromData(ctx context.Context, data []byte, location string) (*plan.Plan, error) {
	switch mode := r.mode(); {
	case mode != plan.OpenAPI && traffic.IsHAR(data):
		return traffic.ReadHAR(data, location)
	case mode == plan.UI || mode == plan.APIDocs:
		return nil, plan.ExitUsage.Errorf("--mode %s reads a URL, and %s is not one; give a URL, or leave out --mode", mode, location)
	case openapi.Is(data):
		return r.readSpec(ctx, data, location)
	case len(bytes.TrimSpace(data)) == 0:
		return nil, plan.ExitInvalid.Errorf("%s is empty; give an OpenAPI or Swagger spec, a HAR file or a plan", location)
	}
	if flaw := specFlaw(data); flaw != "" {
		return nil, plan.ExitInvalid.Errorf("cannot read the spec %s: %s", location, flaw)
	}
	return nil, plan.ExitInvalid.Errorf(`%s is not a spec: it has no "openapi" or "swagger" version; give an OpenAPI 3 or Swagger 2 spec, a HAR file, a plan, or the URL of the docs or the site`, location)
}

func (r reading) readSpec(ctx context.Context, data []byte, location string) (*plan.Plan, error) {
	return openapi.Read(ctx, data, location, openapi.Options{BaseURL: r.Options.BaseURL, Fetch: r.fetchReference})
}

// fetchReference gets a document that a spec refers to.
func (r reading) fetchReference(ctx context.Context, location string) ([]byte, error) {
	if u, err := url.Parse(location); err == nil && u.Host != "" {
		page, err := r.fetcher.Get(ctx, u, crawl.MaxSpecBytes)
		if err != nil {
			return nil, err
		}
		return page.Body, nil
	}
	if r.NoFiles {
		return nil, errNoFiles
	}
	return readFile(location)
}
