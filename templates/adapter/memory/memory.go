// Package memory is a catalog.Store that holds its items in a slice.
package memory

import (
	"context"
	"slices"
	"strings"

	"mcpgen/templates/domain/catalog"
)

// Store holds a fixed set of items, in order of ID.
type Store struct {
	items []catalog.Item
}

// New makes a store of the items.
func New(items ...catalog.Item) *Store {
	byID := func(a, b catalog.Item) int { return strings.Compare(a.ID, b.ID) }
	return &Store{items: slices.SortedFunc(slices.Values(items), byID)}
}

// Sample makes a store with a few items to try the tools on.
func Sample() *Store {
	return New(
		catalog.Item{ID: "item-1", Name: "Desk lamp", Description: "A brass lamp with a jointed arm."},
		catalog.Item{ID: "item-2", Name: "Floor lamp", Description: "A tall lamp with a linen shade."},
		catalog.Item{ID: "item-3", Name: "Notebook", Description: "Eighty dotted pages, sewn flat."},
		catalog.Item{ID: "item-4", Name: "Fountain pen", Description: "A steel nib and a piston filler."},
		catalog.Item{ID: "item-5", Name: "Bookend", Description: "Cast iron, sold singly."},
	)
}

// Search matches the query, in any letter case, against IDs, names and descriptions.
func (s *Store) Search(_ context.Context, query, after string, limit int) ([]catalog.Item, error) {
	var found []catalog.Item
	for _, item := range s.items {
		text := strings.ToLower(item.ID + " " + item.Name + " " + item.Description)
		if len(found) < limit && item.ID > after && strings.Contains(text, strings.ToLower(query)) {
			found = append(found, item)
		}
	}
	return found, nil
}

// Get finds an item by its ID.
func (s *Store) Get(_ context.Context, id string) (catalog.Item, error) {
	if i := slices.IndexFunc(s.items, func(item catalog.Item) bool { return item.ID == id }); i >= 0 {
		return s.items[i], nil
	}
	return catalog.Item{}, catalog.ErrNotFound
}
