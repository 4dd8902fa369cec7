// Package templates holds what generated projects are made of: the runtime,
// which is ordinary Go packages, and the static files under project.
package templates

import "embed"

// Root is the import path that the packages in Files start with.
const Root = "mcpgen/templates"

// Files is this folder.
//
//go:embed *
var Files embed.FS
