// Package jq runs a caller's filter over a result. A filter is bounded in time
// and memory, and cannot see the environment or any file.
package jq

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/itchyny/gojq"

	"mcpgen/templates/domain"
)

const maxFilterBytes = 4096

// Filter is a compiled jq program. It runs on one input at a time.
type Filter struct {
	source string
	code   *gojq.Code
	// room bounds one value, and all the outputs together, in the current run.
	room int
}

// Compile checks a filter, so that a faulty one costs no request.
func Compile(source string) (*Filter, error) {
	if len(source) > maxFilterBytes {
		return nil, fmt.Errorf("the filter is longer than %d bytes", maxFilterBytes)
	}
	query, err := gojq.Parse(source)
	if err != nil {
		return nil, err
	}
	if query, err = guard(query); err != nil {
		return nil, err
	}
	f := &Filter{source: source}
	// With no loaders given, gojq has no environment, modules or further input.
	f.code, err = gojq.Compile(query, f.checks()...)
	return f, err
}

// Run gives each of the filter's outputs for a tidy input.
func (f *Filter) Run(ctx context.Context, input domain.JSON) ([]domain.JSON, error) {
	value, orders, err := read(input)
	if err != nil {
		return nil, err
	}
	orders.learnFilter(f.source)
	f.room = leastRoom + 2*(math.MaxInt32-spend(value, math.MaxInt32))
	ctx, stop := bounded(ctx)
	defer stop()
	writer := writer{orders: orders, room: f.room}
	var outputs []domain.JSON
	for results := f.code.RunWithContext(ctx, value); ; {
		result, more := results.Next()
		if !more {
			return outputs, nil
		}
		if err, failed := result.(error); failed {
			if halt, ok := errors.AsType[*gojq.HaltError](err); ok && halt.Value() == nil {
				return outputs, nil
			}
			if ctx.Err() != nil {
				err = context.Cause(ctx)
			}
			return nil, err
		}
		output, err := writer.encode(result)
		if err != nil {
			return nil, err
		}
		outputs = append(outputs, output)
	}
}
