// Remake rewrites the go.mod and go.sum files that scaffold embeds. Run it with
// `go generate ./scaffold` when the runtime's imports or their versions change.
package main

import (
	"context"
	"log"
	"os"
	"path/filepath"

	"mcpgen/scaffold"
)

func main() {
	log.SetFlags(0)
	files, err := scaffold.TidyModules(context.Background(), "..")
	if err != nil {
		log.Fatal(err)
	}
	for name, text := range files {
		if err := os.WriteFile(filepath.Join("modules", name), text, 0o666); err != nil {
			log.Fatal(err)
		}
	}
}
