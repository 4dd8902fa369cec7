// Package stdout keeps standard output clean while a server starts. From this
// package's initialisation until Release, whatever is printed there goes to
// standard error, so that an init function or a constructor cannot put text in
// front of the protocol's first message. Only main should import it.
//
// Go initialises packages in the order of their import paths, each as soon as
// its own imports are ready. To come early, this one imports as little as it can.
// It then runs before package os, if the module's name sorts before "os". For a
// later name, `mcp-scaffold generate` adds a copy under a name that does.
package stdout
