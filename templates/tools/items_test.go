package tools

import (
	"context"
	"slices"
	"testing"

	"mcpgen/templates/adapter/memory"
	"mcpgen/templates/domain/catalog"
)

// recordingStore is an adapter that notes what the tools ask of the port.
type recordingStore struct {
	catalog.Store
	queries []string
}

func (r *recordingStore) Search(ctx context.Context, query, after string, limit int) ([]catalog.Item, error) {
	r.queries = append(r.queries, query)
	return r.Store.Search(ctx, query, after, limit)
}

func TestSearchItemsPagesThroughEveryMatch(t *testing.T) {
	store := &recordingStore{Store: memory.New(
		catalog.Item{ID: "c", Name: "Red cup"}, catalog.Item{ID: "a", Name: "Red hat"},
		catalog.Item{ID: "b", Name: "Blue hat"}, catalog.Item{ID: "d", Description: "Dark red"},
	)}
	items := &Items{Store: store}
	var ids []string
	for in := (SearchItemsInput{Query: "red", Limit: 2}); ; {
		page, err := items.SearchItems(t.Context(), in)
		if err != nil {
			t.Fatal(err)
		}
		for _, item := range page.Items {
			ids = append(ids, item.ID)
		}
		if in.Cursor = page.NextCursor; in.Cursor == "" {
			break
		}
	}
	if want := []string{"a", "c", "d"}; !slices.Equal(ids, want) {
		t.Errorf("found %v, want %v", ids, want)
	}
	if want := []string{"red", "red"}; !slices.Equal(store.queries, want) {
		t.Errorf("the store was asked for %v, want %v", store.queries, want)
	}
}

func TestSearchItemsRefusesAMadeUpCursor(t *testing.T) {
	items := &Items{Store: memory.Sample()}
	for _, cursor := range []string{"!", "nonsense"} {
		if page, err := items.SearchItems(t.Context(), SearchItemsInput{Cursor: cursor}); err == nil {
			t.Errorf("cursor %q gave %v, want an error", cursor, page)
		}
	}
}

func TestGetItemFindsOnlyWhatExists(t *testing.T) {
	items := &Items{Store: memory.New(catalog.Item{ID: "a", Name: "Red hat"})}
	if item, err := items.GetItem(t.Context(), "a"); err != nil || item.Name != "Red hat" {
		t.Errorf("got %v, %v; want the red hat", item, err)
	}
	if item, err := items.GetItem(t.Context(), "b"); err == nil {
		t.Errorf("got %v, want an error", item)
	}
}
