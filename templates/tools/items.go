package tools

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"

	"mcpgen/templates/domain"
	"mcpgen/templates/domain/catalog"
)

// Items holds what the catalog's tools need. main.go supplies it.
type Items struct {
	Store catalog.Store
}

// SearchItemsInput holds the arguments of search_items.
type SearchItemsInput struct {
	// Text to look for. Leave it out to list every item.
	Query string `json:"query,omitempty"`
	// The most items to return; 10 if left out.
	Limit int `json:"limit,omitempty" jsonschema:"minimum=1,maximum=50"`
	// The next_cursor of the page before.
	Cursor string `json:"cursor,omitempty"`
}

// ItemPage is one page of a search.
type ItemPage struct {
	Items []catalog.Item `json:"items"`
	// Set if more items follow.
	NextCursor string `json:"next_cursor,omitempty"`
}

// SearchItems finds items whose name or description holds some text, a page at
// a time. If you know an item's id, use get_item instead.
func (i *Items) SearchItems(ctx context.Context, in SearchItemsInput) (ItemPage, error) {
	after, err := base64.RawURLEncoding.DecodeString(in.Cursor)
	if err != nil {
		return ItemPage{}, errBadCursor
	}
	if in.Cursor != "" {
		if _, err := i.Store.Get(ctx, string(after)); errors.Is(err, catalog.ErrNotFound) {
			return ItemPage{}, errBadCursor
		}
	}
	limit := cmp.Or(in.Limit, 10)
	// One item more than the page holds tells whether another page follows.
	items, err := i.Store.Search(ctx, in.Query, string(after), limit+1)
	if err != nil || len(items) <= limit {
		return ItemPage{Items: items}, err
	}
	return ItemPage{Items: items[:limit], NextCursor: base64.RawURLEncoding.EncodeToString([]byte(items[limit-1].ID))}, nil
}

var errBadCursor = domain.Errorf(domain.ValidationError, "cursor is not a next_cursor of search_items, or is out of date; search again without it")

// GetItem returns one item by its id. To find an id, use search_items.
func (i *Items) GetItem(ctx context.Context, id string) (catalog.Item, error) {
	item, err := i.Store.Get(ctx, id)
	if errors.Is(err, catalog.ErrNotFound) {
		return item, domain.Errorf(domain.ValidationError, "no item has the id %q; find one with search_items", id)
	}
	return item, err
}
