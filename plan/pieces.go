package plan

import (
	"bytes"
	"reflect"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"
)

// pieceBytes is about how much of a plan's tools is parsed at once.
const pieceBytes = 32 << 10

// decodeInPieces reads a large plan on every core, and never holds the nodes of
// all its tools at once. It gives nil for a file that is small, faulty, or laid
// out in another way than ours; decodeFile reads those.
func decodeInPieces(data []byte) *Plan {
	const opening, item = "\ntools:\n", "\n  - "
	start := bytes.Index(data, []byte(opening))
	if start < 0 || len(data) < 2*pieceBytes {
		return nil
	}
	start += len(opening)
	end := start
	for line := range bytes.Lines(data[start:]) {
		if line[0] != ' ' && line[0] != '#' && line[0] != '\n' {
			break
		}
		end += len(line)
	}
	// A cut inside a quoted text or a bracket leaves a piece that does not parse.
	pieces := [][]byte{slices.Concat(data[:start], data[end:])}
	for rest := data[start:end]; len(rest) > 0; {
		size := len(rest)
		if cut := bytes.Index(rest[min(pieceBytes, size):], []byte(item)); cut >= 0 {
			size = pieceBytes + cut + 1
		}
		pieces, rest = append(pieces, slices.Concat([]byte(opening), rest[:size])), rest[size:]
	}
	parts, err := inParallel(pieces, decodePiece)
	if err != nil || parts[0].Format != Format || parts[0].Tools != nil {
		return nil
	}
	p := parts[0]
	for _, part := range parts[1:] {
		p.Tools = append(p.Tools, part.Tools...)
	}
	p.tidyMethods()
	return p
}

func decodePiece(text []byte) (*Plan, error) {
	document, err := parseYAML(text)
	if err != nil {
		return nil, err
	}
	// Aliases are refused here, as their limit is for the whole file.
	p, d := &Plan{}, decoder{aliased: maxAliased}
	return p, d.decode(document.Content[0], "the plan", reflect.ValueOf(p).Elem())
}

// inParallel maps items on every core, and keeps their order.
func inParallel[In, Out any](items []In, work func(In) (Out, error)) ([]Out, error) {
	results := make([]Out, len(items))
	workers := min(runtime.GOMAXPROCS(0), len(items))
	var group errgroup.Group
	for worker := range workers {
		group.Go(func() (err error) {
			for i := worker; i < len(items) && err == nil; i += workers {
				results[i], err = work(items[i])
			}
			return err
		})
	}
	return results, group.Wait()
}
