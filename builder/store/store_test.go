package store

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"

	"mcpgen/builder/store/storetest"
	"mcpgen/plan"
)

func open(t *testing.T, database string) *Store {
	t.Helper()
	s, err := Open(t.Context(), database)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { s.Close() })
	return s
}

func content(name string) Content {
	return Content{Plan: &plan.Plan{Format: plan.Format, Name: name}, Spec: []byte("spec of " + name)}
}

func create(t *testing.T, s *Store, owner, name string) Server {
	t.Helper()
	server := Server{Owner: owner, Details: Details{Name: name}}
	if err := s.Create(t.Context(), &server, content(name)); err != nil {
		t.Fatal(err)
	}
	return server
}

func TestStore(t *testing.T) {
	storetest.Each(t, func(t *testing.T, database string) {
		t.Run("replicas that start together agree", func(t *testing.T) { testStartTogether(t, database) })
		s := open(t, database)
		t.Run("any text comes back", func(t *testing.T) { testRoundTrip(t, s) })
		t.Run("owners are apart", func(t *testing.T) { testOwners(t, s) })
		t.Run("one of two updates wins", func(t *testing.T) { testConflict(t, s) })
		t.Run("migrations", func(t *testing.T) { testMigrations(t, s, database) })
	})
}

func testStartTogether(t *testing.T, database string) {
	values := make([]string, 4)
	var group sync.WaitGroup
	for i := range values {
		group.Go(func() {
			s, err := Open(t.Context(), database)
			if err == nil {
				defer s.Close()
				values[i], err = s.Shared(t.Context(), "key")
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	for _, value := range values {
		if value == "" || value != values[0] {
			t.Fatalf("shared values: %q", values)
		}
	}
}

func testRoundTrip(t *testing.T, s *Store) {
	const name = "o'clock $1; \x00 \"日本\""
	want := create(t, s, "", name)
	got, packed, err := s.Load(t.Context(), "", want.ID)
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Fatalf("got %+v, %v; want %+v", got, err, want)
	}
	if p, err := packed.Plan(); err != nil || p.Name != name {
		t.Errorf("plan: %+v, %v", p, err)
	}
	if spec, err := packed.Spec(); err != nil || string(spec) != "spec of "+name {
		t.Errorf("spec: %q, %v", spec, err)
	}
	if _, err := s.Get(t.Context(), "", name); !errors.Is(err, ErrNotFound) {
		t.Errorf("an odd ID gave %v", err)
	}
}

func testOwners(t *testing.T, s *Store) {
	first, second := create(t, s, "ann", "first"), create(t, s, "ann", "second")
	if _, err := s.Get(t.Context(), "bob", first.ID); !errors.Is(err, ErrNotFound) {
		t.Errorf("another owner's Get gave %v", err)
	}
	if err := s.Delete(t.Context(), "bob", first.ID); !errors.Is(err, ErrNotFound) {
		t.Errorf("another owner's Delete gave %v", err)
	}
	if list, err := s.List(t.Context(), "ann"); err != nil || !reflect.DeepEqual(list, []Server{second, first}) {
		t.Errorf("list: %+v, %v", list, err)
	}
	if list, err := s.List(t.Context(), "bob"); err != nil || len(list) != 0 {
		t.Errorf("another owner's list: %+v, %v", list, err)
	}
}

func testConflict(t *testing.T, s *Store) {
	winner := create(t, s, "", "old")
	loser := winner
	winner.Name, loser.Name = "winner", "loser"
	if err := s.Update(t.Context(), &winner, content("winner")); err != nil {
		t.Fatal(err)
	}
	if err := s.Update(t.Context(), &loser, content("loser")); !errors.Is(err, ErrChanged) {
		t.Errorf("the stale update gave %v", err)
	}
	if got, err := s.Get(t.Context(), "", winner.ID); err != nil || got.Name != "winner" || got.Revision != 2 {
		t.Errorf("got %+v, %v", got, err)
	}
}

func testMigrations(t *testing.T, s *Store, database string) {
	kept := create(t, s, "", "kept")
	next := append(migrations(), `ALTER TABLE servers ADD COLUMN note TEXT`)
	if err := s.migrate(t.Context(), append(next, `NOT SQL`)); err == nil {
		t.Fatal("a faulty migration passed")
	}
	// This would fail if the column had outlived the faulty run.
	if err := s.migrate(t.Context(), next); err != nil {
		t.Fatal(err)
	}
	if _, err := s.Get(t.Context(), "", kept.ID); err != nil {
		t.Errorf("after a migration: %v", err)
	}
	if _, err := Open(t.Context(), database); err == nil || !strings.Contains(err.Error(), "upgrade mcp-builder") {
		t.Errorf("a newer database gave %v", err)
	}
}

func TestOpenRefuses(t *testing.T) {
	notes := filepath.Join(t.TempDir(), "notes.txt")
	text := strings.Repeat("not a database\n", 100)
	if err := os.WriteFile(notes, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	for location, want := range map[string]string{
		notes:                                    "not a database",
		"mysql://ann:hunter2@127.0.0.1/db":       "postgres:// URL",
		"postgres://ann:hunter2@127.0.0.1:xx/db": "not valid",
	} {
		_, err := Open(t.Context(), location)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v, want %q", location, err, want)
		}
	}
	if after, _ := os.ReadFile(notes); string(after) != text {
		t.Error("the file was changed")
	}
}

func TestNewerPlanIsRefused(t *testing.T) {
	if _, err := (Packed{plan: pack([]byte(`{"format": 99, "tools": 1}`))}).Plan(); err == nil || !strings.Contains(err.Error(), "upgrade") {
		t.Errorf("got %v", err)
	}
}
