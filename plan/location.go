package plan

import (
	"os"
	"path/filepath"
	"strings"
)

// SourceAddress gives the URL or file to read the source from again. A relative
// path starts at the folder of the plan's file.
func (p *Plan) SourceAddress() string {
	location := p.Source.Location
	if p.dir == "" || location == "" || strings.Contains(location, "://") || filepath.IsAbs(location) {
		return location
	}
	return filepath.Join(p.dir, filepath.FromSlash(location))
}

// SavedIn gives the plan as a file in dir should hold it. A source file's path
// becomes relative, so that it holds in any checkout. If the two share no
// folder but the root, they will not move together, and the path is absolute.
func (p *Plan) SavedIn(dir string) *Plan {
	file := p.SourceAddress()
	if _, err := os.Stat(file); err != nil || !filepath.IsAbs(file) {
		return p
	}
	saved := *p
	saved.dir, saved.Source.Location = realDir(dir), file
	file = filepath.Join(realDir(filepath.Dir(file)), filepath.Base(file))
	if relative, err := filepath.Rel(saved.dir, file); err == nil && topFolder(file) == topFolder(saved.dir) {
		saved.Source.Location = filepath.ToSlash(relative)
	}
	return &saved
}

// realDir gives a folder's absolute path without links, from which ".." leads
// to one place. The folder need not exist yet.
func realDir(dir string) string {
	dir, _ = filepath.Abs(dir) // with no working directory, nothing can be read either
	if target, err := filepath.EvalSymlinks(dir); err == nil {
		return target
	}
	if parent := filepath.Dir(dir); dir != "" && parent != dir {
		return filepath.Join(realDir(parent), filepath.Base(dir))
	}
	return dir
}

func topFolder(path string) string {
	top, _, _ := strings.Cut(strings.TrimLeft(filepath.ToSlash(path[len(filepath.VolumeName(path)):]), "/"), "/")
	return top
}
