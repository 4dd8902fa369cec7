package plan

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"
)

// The stated limits of a plan.
const (
	maxFileBytes  = 128 << 20
	maxOperations = 50_000
)

// Load reads and validates a plan file, or the plan of a project's folder. A
// bad plan is ExitInvalid, with a line of "file:line:col: what; fix" a fault.
func Load(path string) (*Plan, error) {
	info, err := os.Stat(path)
	if err == nil && info.IsDir() {
		path = filepath.Join(path, FileName)
		info, err = os.Stat(path)
	}
	if errors.Is(err, os.ErrNotExist) {
		return nil, fmt.Errorf("%s: %w; give a plan file, or a folder that mcpgen wrote", path, os.ErrNotExist)
	}
	if err == nil && info.Size() > maxFileBytes {
		return nil, tooLarge(path)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the plan: %w", err)
	}
	p, err := Parse(data, path)
	if err != nil {
		return nil, err
	}
	p.dir = realDir(filepath.Dir(path))
	return p, nil
}

func tooLarge(label string) error {
	return ExitInvalid.Errorf("%s:1:1: the plan is over the limit of %d MiB; split it with --include-tag or --include-path", label, maxFileBytes>>20)
}

// Parse is Load for a plan's text. The label names it in messages.
func Parse(data []byte, label string) (*Plan, error) {
	if len(data) > maxFileBytes {
		return nil, tooLarge(label)
	}
	if p := decodeInPieces(data); p != nil && len(p.Faults()) == 0 {
		p.text = data
		return p, p.settle()
	}
	document, p, err := decodeFile(data)
	if err != nil {
		return nil, ExitInvalid.Errorf("%s:%w", label, err)
	}
	p.text = data
	if faults := p.Faults(); len(faults) > 0 {
		const shown = 10
		var lines []string
		for _, fault := range faults[:min(len(faults), shown)] {
			lines = append(lines, fmt.Sprintf("%s:%v", label, faultAt(locate(document.Content[0], fault.path), "%s", fault.Message)))
		}
		if len(faults) > shown {
			lines = append(lines, fmt.Sprintf("and %d more", len(faults)-shown))
		}
		return nil, ExitInvalid.Errorf("%s", strings.Join(lines, "\n"))
	}
	return p, p.settle()
}

// settle sets aside the listed tools that the user dropped, or that the saved
// options leave out. A risk that the user raised only adds approval.
func (p *Plan) settle() error {
	matcher, err := p.Options.Filter.Matcher()
	if err != nil {
		return err
	}
	all := p.listed()
	floors := map[string]verdict{}
	for i, bases := range p.bases(all) {
		floors[all[i].Name] = p.floor(&all[i], bases)
	}
	p.Tools, p.shelved = all, nil
	p.shelve(func(t *Tool) (Dropper, string) {
		if p.Options.Profile == "" || p.Options.Profile.Exposes(floors[t.Name].risk) {
			return refusal(t, matcher, Full)
		}
		return refusal(t, matcher, p.Options.Profile)
	})
	return nil
}

// decodeFile reads a plan without judging it. Its errors start with "line:col:".
func decodeFile(data []byte) (*yaml.Node, *Plan, error) {
	document, err := parseYAML(data)
	if err != nil {
		return nil, nil, err
	}
	root := document.Content[0]
	// The format comes first, since a newer one may have any other key.
	at := entry(root, "format")
	if at < 0 {
		return nil, nil, faultAt(root, "this is not an mcpgen plan: it has no `format: %d`", Format)
	}
	value := root.Content[at+1]
	if format, err := strconv.Atoi(strings.TrimSpace(value.Value)); err != nil || format < 1 {
		return nil, nil, faultAt(value, "format must be %d", Format)
	} else if format > Format {
		return nil, nil, faultAt(value, "the plan has format %d, which is newer than this release's %d; upgrade mcpgen", format, Format)
	}
	p := &Plan{}
	if err := (&decoder{}).decode(root, "the plan", reflect.ValueOf(p).Elem()); err != nil {
		return nil, nil, err
	}
	p.tidyMethods()
	return document, p, nil
}

func (p *Plan) tidyMethods() {
	for _, use := range routesOf(p.Tools) {
		use.route.Method = strings.ToUpper(strings.TrimSpace(use.route.Method))
	}
	for i := range p.Dropped {
		p.Dropped[i].Method = strings.ToUpper(strings.TrimSpace(p.Dropped[i].Method))
	}
}
