package domain

import "context"

type (
	callerKey   struct{}
	progressKey struct{}
)

// WithCaller records who is calling. An HTTP handler that is given such a
// context trusts it, so a gateway can authenticate callers by itself.
func WithCaller(ctx context.Context, caller Caller) context.Context {
	return context.WithValue(ctx, callerKey{}, caller)
}

// CallerOf gives the caller of the running tool, and whether one was recorded.
func CallerOf(ctx context.Context) (Caller, bool) {
	caller, ok := ctx.Value(callerKey{}).(Caller)
	return caller, ok
}

// WithProgress says where Progress messages go.
func WithProgress(ctx context.Context, report func(message string)) context.Context {
	return context.WithValue(ctx, progressKey{}, report)
}

// Progress tells the caller of the running tool how it is going, if they asked.
func Progress(ctx context.Context, message string) {
	if report, ok := ctx.Value(progressKey{}).(func(string)); ok {
		report(message)
	}
}
