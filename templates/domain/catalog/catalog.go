// Package catalog is the example's business domain: items, and the port through
// which tools reach them. Replace it with your own.
package catalog

import (
	"context"
	"errors"
)

// Item is one thing in the catalog.
type Item struct {
	// ID is what get_item takes.
	ID          string `json:"id"`
	Name        string `json:"name"`
	Description string `json:"description"`
}

// ErrNotFound is a Store's answer for an ID that no item has.
var ErrNotFound = errors.New("no such item")

// Store is where items are kept.
type Store interface {
	// Search gives up to limit items that match the query and whose ID sorts
	// after the one given, in order of ID.
	Search(ctx context.Context, query, after string, limit int) ([]Item, error)
	Get(ctx context.Context, id string) (Item, error)
}
