// Update rewrites the wrappers and schemas of the tools in the current folder
// from their functions. `go generate` runs it.
package main

import (
	"context"
	"log"

	"mcpgen/templates/toolgen"
)

func main() {
	log.SetFlags(0)
	if err := toolgen.Update(context.Background(), "."); err != nil {
		log.Fatal(err)
	}
}
