package store

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"

	"mcpgen/plan"
	"mcpgen/templates/domain"
)

// Content is the large part of a server.
type Content struct {
	Plan *plan.Plan
	// Spec is the text that the plan was made from, if the source is a spec. It
	// lets a server take a new filter without taking in upstream changes.
	Spec []byte
}

// Packed is stored Content. Each part is unpacked only if it is wanted.
type Packed struct {
	plan, spec []byte
}

// Plan unpacks the plan.
func (p Packed) Plan() (*plan.Plan, error) {
	text, err := unpack(p.plan)
	if err != nil {
		return nil, err
	}
	var stored plan.Plan
	err = json.Unmarshal(text, &stored)
	if stored.Format > plan.Format {
		return nil, fmt.Errorf("the server's plan has format %d, and this release reads up to %d; upgrade mcp-builder", stored.Format, plan.Format)
	}
	return &stored, err
}

// Spec unpacks the spec's text, which is empty if the source is not a spec.
func (p Packed) Spec() ([]byte, error) { return unpack(p.spec) }

type encoded struct {
	details string
	Packed
}

func encode(details Details, content Content) (encoded, error) {
	detailsText, err := domain.Encode(details)
	if err != nil {
		return encoded{}, err
	}
	planText, err := domain.Encode(content.Plan)
	if err != nil {
		return encoded{}, err
	}
	return encoded{string(detailsText), Packed{pack([]byte(planText)), pack(content.Spec)}}, nil
}

func pack(text []byte) []byte {
	// The level is valid, and writing to memory cannot fail.
	var packed bytes.Buffer
	writer, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed)
	_, _ = writer.Write(text)
	_ = writer.Close()
	return packed.Bytes()
}

func unpack(packed []byte) ([]byte, error) {
	reader, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(reader)
}
