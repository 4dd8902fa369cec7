package builder

import (
	"cmp"
	"slices"
)

// window is the part of a long list that a caller asks for.
type window struct {
	Limit  int `json:"limit"`
	Offset int `json:"offset"`
}

// rest says what follows a window.
type rest struct {
	Omitted    int `json:"omitted,omitempty"`
	NextOffset int `json:"next_offset,omitempty"`
}

func cut[T any](items []T, w window, usual int) ([]T, rest) {
	items = items[min(w.Offset, len(items)):]
	size := cmp.Or(w.Limit, usual)
	if len(items) <= size {
		return append([]T{}, items...), rest{}
	}
	return slices.Clip(items[:size]), rest{len(items) - size, w.Offset + size}
}
