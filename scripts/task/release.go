package main

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

var platforms = []string{"linux/amd64", "linux/arm64", "darwin/amd64", "darwin/arm64", "windows/amd64"}

// release takes a version, and then the platforms to build if not all of them.
func release(args []string) error {
	if len(args) == 0 {
		return errors.New("give a version, as in: scripts/release.sh v0.1.0 [linux/amd64 ...]")
	}
	version, chosen := args[0], args[1:]
	if len(chosen) == 0 {
		chosen = platforms
	}
	for _, platform := range chosen {
		if err := releaseFor(version, platform); err != nil {
			return err
		}
	}
	return nil
}

func releaseFor(version, platform string) error {
	system, arch, _ := strings.Cut(platform, "/")
	stage, err := os.MkdirTemp("", "mcpgen-release-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(stage)
	build := command("go", "build", "-trimpath", "-ldflags", "-s -w -X mcpgen/cmd/cli.version="+version, "-o", stage, "./cmd/...")
	if err := run(build.with("CGO_ENABLED=0", "GOOS="+system, "GOARCH="+arch)); err != nil {
		return err
	}
	if err := errors.Join(os.CopyFS(filepath.Join(stage, "docs"), os.DirFS("docs")), os.MkdirAll("dist", 0o755)); err != nil {
		return err
	}
	extension, pack := "tar.gz", packTar
	if system == "windows" {
		extension, pack = "zip", packZip
	}
	archive, err := os.Create(filepath.Join("dist", fmt.Sprintf("mcpgen_%s_%s_%s.%s", version, system, arch, extension)))
	if err != nil {
		return err
	}
	return errors.Join(pack(archive, os.DirFS(stage)), archive.Close())
}

func packTar(out io.Writer, files fs.FS) error {
	compressed := gzip.NewWriter(out)
	archive := tar.NewWriter(compressed)
	return errors.Join(archive.AddFS(files), archive.Close(), compressed.Close())
}

func packZip(out io.Writer, files fs.FS) error {
	archive := zip.NewWriter(out)
	return errors.Join(archive.AddFS(files), archive.Close())
}

// executable gives a program's file name on this system.
func executable(name string) string {
	if runtime.GOOS == "windows" {
		return name + ".exe"
	}
	return name
}
