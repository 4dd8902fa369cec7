package openapi_test

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"mcpgen/apimode/openapi"
	"mcpgen/plan"
	"mcpgen/templates/domain"
)

var (
	corpus = flag.String("corpus", "testdata", "a folder of specs, or one spec, for TestCorpus and BenchmarkRead")
	every  = flag.Int("every", 1, "read only every nth spec of the corpus")
	judged = flag.Int("judged", 40, "how many tools of each spec to check against the JSON Schema metaschema")
)

var (
	toolName = regexp.MustCompile(`^[a-z][a-z0-9_]{0,63}$`)
	argName  = regexp.MustCompile(`^[A-Za-z0-9_.-]{1,64}$`)
)

func specsIn(tb testing.TB) (paths []string) {
	err := filepath.WalkDir(*corpus, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !strings.HasPrefix(entry.Name(), "_") {
			paths = append(paths, path)
		}
		return err
	})
	if err != nil || len(paths) == 0 {
		tb.Fatalf("no specs in %s: %v", *corpus, err)
	}
	return paths
}

func readFile(_ context.Context, path string) ([]byte, error) {
	if strings.Contains(path, "://") {
		return nil, fmt.Errorf("tests do not fetch %s", path)
	}
	return os.ReadFile(path)
}

func finished(data []byte, location string) (*plan.Plan, *domain.Service, error) {
	p, err := openapi.Read(context.Background(), data, location, openapi.Options{Fetch: readFile})
	if err == nil {
		err = plan.Finish(p, plan.Options{Profile: plan.Full})
	}
	if err != nil {
		return nil, nil, err
	}
	service, err := p.Service()
	return p, service, err
}

// TestCorpus checks that each spec gives a tool list that clients accept.
func TestCorpus(t *testing.T) {
	var specs, valid, empty, tools, lost int
	for i, path := range specsIn(t) {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		if i%*every != 0 || !openapi.Is(data) {
			continue
		}
		specs++
		p, service, err := finished(data, path)
		if err == nil {
			err = checkTools(p, service)
		}
		if err != nil {
			t.Errorf("%s: %.400s", path, err)
			continue
		}
		valid, tools = valid+1, tools+len(p.Tools)
		if len(p.Tools) == 0 {
			empty++
		}
		for _, dropped := range p.Dropped {
			if dropped.Reason != "deprecated" {
				lost++
				t.Logf("%s: %s", path, dropped.Reason)
			}
		}
	}
	t.Logf("%d of %d specs give a valid tool list, %d of them empty; %d of %d operations that are not deprecated are tools",
		valid, specs, empty, tools, tools+lost)
}

func checkTools(p *plan.Plan, service *domain.Service) error {
	names := map[string]bool{}
	for i, tool := range service.Tools {
		if !toolName.MatchString(tool.Name) || names[tool.Name] || tool.Description == "" {
			return fmt.Errorf("tool %q has a bad or repeated name, or no description", tool.Name)
		}
		names[tool.Name] = true
		args := map[string]bool{}
		for _, property := range p.Tools[i].Input.Properties {
			if !argName.MatchString(property.Name) || args[property.Name] {
				return fmt.Errorf("%s has a bad or repeated argument %q", tool.Name, property.Name)
			}
			args[property.Name] = true
		}
		if depth, count := measure(p.Tools[i].Input); depth > 10 || count > 5000 || !json.Valid([]byte(tool.Schema())) {
			return fmt.Errorf("%s has a schema %d deep with %d parts, or that is not JSON", tool.Name, depth, count)
		}
		if i%(len(service.Tools)/max(*judged, 1)+1) == 0 {
			if err := judge(&tool); err != nil {
				return fmt.Errorf("%s: %w", tool.Name, err)
			}
		}
	}
	return nil
}

func measure(s *plan.Schema) (depth, count int) {
	if s == nil {
		return 0, 0
	}
	parts := []*plan.Schema{s.Items, s.Values}
	for _, property := range s.Properties {
		parts = append(parts, property.Schema)
	}
	for _, part := range parts {
		d, c := measure(part)
		depth, count = max(depth, d), count+c
	}
	depth++
	for _, variant := range s.AnyOf { // an alternative describes the same level
		d, c := measure(variant)
		depth, count = max(depth, d), count+c
	}
	return depth, count + 1
}

// judge has an independent library compile a tool's schema as 2020-12.
func judge(tool *domain.Tool) error {
	document, err := jsonschema.UnmarshalJSON(strings.NewReader(string(tool.Schema())))
	if err != nil {
		return err
	}
	compiler := jsonschema.NewCompiler()
	compiler.DefaultDraft(jsonschema.Draft2020)
	if err := compiler.AddResource("tool:schema", document); err != nil {
		return err
	}
	_, err = compiler.Compile("tool:schema")
	return err
}

func BenchmarkRead(b *testing.B) {
	path := specsIn(b)[0]
	data, err := os.ReadFile(path)
	if err != nil {
		b.Fatal(err)
	}
	b.SetBytes(int64(len(data)))
	b.ReportAllocs()
	for b.Loop() {
		if _, err := openapi.Read(b.Context(), data, path, openapi.Options{Fetch: readFile}); err != nil {
			b.Fatal(err)
		}
	}
}
