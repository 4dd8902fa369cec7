package cli

import (
	"context"
	"time"
)

// tidyTime is how long interrupted work gets to close what it opened, such as a browser.
const tidyTime = 2 * time.Second

// Interruptibly runs work that writes nothing of the user's, and gives up on it
// soon after ctx ends, even if it is deep in a computation that never looks.
func Interruptibly[T any](ctx context.Context, work func() (T, error)) (T, error) {
	return within(ctx, tidyTime, work)
}

func within[T any](ctx context.Context, grace time.Duration, work func() (T, error)) (T, error) {
	var result, none T
	done := make(chan error, 1)
	go func() {
		var err error
		result, err = work()
		done <- err
	}()
	select {
	case err := <-done:
		if ctx.Err() == nil {
			return result, err
		}
	case <-ctx.Done():
		select {
		case <-done:
		case <-time.After(grace):
		}
	}
	return none, ctx.Err()
}
