package scaffold

import (
	"embed"
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
	"golang.org/x/mod/semver"

	"mcpgen/scaffold/output"
)

//go:generate go run ./remake

// modules holds a tidy go.mod and go.sum for each set of features, so that
// generating needs neither a toolchain nor a network.
//
//go:embed modules
var modules embed.FS

const tidyNote = "go.mod was merged with your own requirements; run `go mod tidy`"

// moduleFiles gives go.mod and go.sum: the runtime's requirements, merged with
// any that the user has added.
func (p *project) moduleFiles(f features) ([]output.File, error) {
	goMod, goSum, err := tidySet(f)
	if err != nil {
		return nil, err
	}
	if err := goMod.AddModuleStmt(p.module); err != nil {
		return nil, err
	}
	requires := requirements(goMod)
	before := p.lock.Requires
	p.lock.Features, p.lock.Requires = f, requires

	oldSum, hasSum, err := output.Read(p.dir, "go.sum")
	switch {
	case err != nil:
		return nil, err
	case p.goMod == nil:
	case hasSum && slices.Equal(before, requires):
		return nil, nil
	default:
		own, err := p.hasOwnRequirements(before)
		if err != nil {
			return nil, err
		}
		if err := mergeRequirements(p.goMod, goMod, own); err != nil {
			return nil, err
		}
		goMod = p.goMod
		if own {
			goSum = mergeSums(oldSum, goSum)
			p.notes = append(p.notes, tidyNote)
		}
	}
	text, err := goMod.Format()
	return []output.File{
		{Path: "go.mod", Content: text, Policy: output.Merged, Untracked: true},
		{Path: "go.sum", Content: goSum, Policy: output.Merged, Untracked: true},
	}, err
}

func tidySet(f features) (goMod *modfile.File, goSum []byte, err error) {
	text, err := modules.ReadFile("modules/" + f.name() + ".mod")
	if err != nil {
		return nil, nil, fmt.Errorf("this release has no runtime with the features %v: %w", f, err)
	}
	if goMod, err = modfile.Parse("go.mod", text, nil); err != nil {
		return nil, nil, err
	}
	goSum, err = modules.ReadFile("modules/" + f.name() + ".sum")
	return goMod, goSum, err
}

func requirements(file *modfile.File) []string {
	var all []string
	for _, require := range file.Require {
		all = append(all, require.Mod.String())
	}
	slices.Sort(all)
	return all
}

// hasOwnRequirements reports whether the user has changed what go.mod requires,
// or has code that may rest on a module which the runtime is about to let go.
func (p *project) hasOwnRequirements(ours []string) (bool, error) {
	if !slices.Equal(requirements(p.goMod), ours) {
		return true, nil
	}
	files, err := p.ownFiles()
	for _, file := range files {
		for _, imported := range file.imports {
			if slices.ContainsFunc(p.goMod.Require, func(r *modfile.Require) bool { return within(imported, r.Mod.Path) }) {
				return true, nil
			}
		}
	}
	return false, err
}

// within reports whether a slash-separated path is root or lies below it.
func within(path, root string) bool { return path == root || strings.HasPrefix(path, root+"/") }

// mergeRequirements gives file the runtime's requirements. If keep is set, its
// own stay too, and no version goes down.
func mergeRequirements(file, runtime *modfile.File, keep bool) error {
	merged := map[string]*modfile.Require{}
	all := runtime.Require
	if keep {
		all = slices.Concat(all, file.Require)
	}
	for _, require := range all {
		next := &modfile.Require{Mod: require.Mod, Indirect: require.Indirect}
		if other, ok := merged[require.Mod.Path]; ok {
			next.Indirect = next.Indirect && other.Indirect
			if semver.Compare(other.Mod.Version, next.Mod.Version) > 0 {
				next.Mod = other.Mod
			}
		}
		merged[require.Mod.Path] = next
	}
	file.SetRequireSeparateIndirect(slices.Collect(maps.Values(merged)))
	file.Cleanup()
	if file.Go == nil || semver.Compare("v"+file.Go.Version, "v"+runtime.Go.Version) < 0 {
		return file.AddGoStmt(runtime.Go.Version)
	}
	return nil
}

// mergeSums gives the lines of two go.sum files, in the go command's order.
func mergeSums(a, b []byte) []byte {
	hashes := map[module.Version]string{}
	for line := range strings.Lines(string(a) + "\n" + string(b)) {
		if fields := strings.Fields(line); len(fields) == 3 {
			hashes[module.Version{Path: fields[0], Version: fields[1]}] = fields[2]
		}
	}
	versions := slices.Collect(maps.Keys(hashes))
	module.Sort(versions)
	var merged []byte
	for _, v := range versions {
		merged = fmt.Appendf(merged, "%s %s %s\n", v.Path, v.Version, hashes[v])
	}
	return merged
}
