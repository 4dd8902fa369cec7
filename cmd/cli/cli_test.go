package cli

import (
	"context"
	"errors"
	"os"
	"testing"
)

func TestInterruptedWorkGivesNoResult(t *testing.T) {
	stuck := make(chan struct{})
	defer close(stuck)
	for name, rest := range map[string]func(){"never looks": func() { <-stuck }, "ends all the same": func() {}} {
		ctx, interrupt := context.WithCancel(t.Context())
		got, err := Interruptibly(ctx, func() (int, error) { interrupt(); rest(); return 7, nil })
		if got != 0 || !errors.Is(err, context.Canceled) {
			t.Errorf("work that %s gave %d, %v", name, got, err)
		}
	}
	if got, err := Interruptibly(t.Context(), func() (int, error) { return 7, nil }); got != 7 || err != nil {
		t.Errorf("work that was left alone gave %d, %v", got, err)
	}
}

func TestAskTakesOneLine(t *testing.T) {
	in, typed, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer func(own *os.File) { os.Stdin = own }(os.Stdin)
	os.Stdin = in
	_, err = typed.WriteString(" my shop \r\n\nlast")
	if err := errors.Join(err, typed.Close()); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"my shop", "", "last", ""} {
		if got, err := Ask(t.Context(), ""); got != want || err != nil {
			t.Errorf("got %q, %v, want %q", got, err, want)
		}
	}
}
