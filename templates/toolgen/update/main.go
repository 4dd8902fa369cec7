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
	copies, err := toolgen.Update(context.Background(), ".")
	if err != nil {
		log.Fatal(err)
	}
	for _, name := range copies {
		log.Printf("a generated file had your changes, which are kept as %s; make them in the function instead", name)
	}
}
