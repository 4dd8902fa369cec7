package jq

import (
	"context"
	"errors"
	"runtime/metrics"
	"time"
)

const (
	maxTime = 3 * time.Second
	// maxGrowth is how much the heap may grow while a filter runs.
	maxGrowth = 256 << 20
	// leastRoom is how much larger than twice its input a filter's value may be.
	leastRoom = 2 << 20
	// valueBytes is what each value counts for, besides its text.
	valueBytes = 8
)

var (
	errTooSlow  = errors.New("the filter ran for more than 3 seconds")
	errTooLarge = errors.New("the filter needs too much memory")
)

// bounded gives a context that ends when a filter has used its time or memory.
// gojq looks at it between steps; guard bounds what a single step can do.
func bounded(ctx context.Context) (context.Context, func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	start, before := time.Now(), heapBytes()
	go func() {
		ticker := time.NewTicker(2 * time.Millisecond)
		defer ticker.Stop()
		for {
			select {
			case <-ctx.Done():
				return
			case <-ticker.C:
			}
			// The collector lets a heap double, whatever the filter does.
			if heapBytes() > 2*before+maxGrowth {
				cancel(errTooLarge)
			} else if time.Since(start) > maxTime {
				cancel(errTooSlow)
			}
		}
	}()
	return ctx, func() { cancel(nil) }
}

func heapBytes() uint64 {
	sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}
