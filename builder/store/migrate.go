package store

import (
	"context"
	"embed"
	"fmt"
	"io/fs"
)

//go:embed migrations/*.sql
var migrationFiles embed.FS

// migrationLock is the builder's number among PostgreSQL's advisory locks.
const migrationLock = 0x6d6370_67656e

// migrations gives the scripts in order. Script n makes version n, and is never
// edited once released.
func migrations() []string {
	names, _ := fs.Glob(migrationFiles, "migrations/*.sql") // the pattern is valid
	scripts := make([]string, len(names))
	for i, name := range names {
		script, _ := migrationFiles.ReadFile(name) // it was just listed
		scripts[i] = string(script)
	}
	return scripts
}

// migrate runs, in one transaction, the scripts that the database has not seen.
// Replicas that start together take turns.
func (s *Store) migrate(ctx context.Context, scripts []string) error {
	tx, err := s.db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }() // does nothing after a commit
	if s.postgres {
		if _, err := tx.ExecContext(ctx, `SELECT pg_advisory_xact_lock($1)`, int64(migrationLock)); err != nil {
			return err
		}
	}
	if _, err := tx.ExecContext(ctx, `CREATE TABLE IF NOT EXISTS builder_migrations (version INTEGER PRIMARY KEY)`); err != nil {
		return err
	}
	var version int
	if err := tx.QueryRowContext(ctx, `SELECT COALESCE(MAX(version), 0) FROM builder_migrations`).Scan(&version); err != nil {
		return err
	}
	if version > len(scripts) {
		return fmt.Errorf("it has format %d, and this release reads up to %d; upgrade mcp-builder", version, len(scripts))
	}
	for ; version < len(scripts); version++ {
		if _, err := tx.ExecContext(ctx, scripts[version]); err != nil {
			return fmt.Errorf("migration %d: %w", version+1, err)
		}
		if _, err := tx.ExecContext(ctx, `INSERT INTO builder_migrations (version) VALUES ($1)`, version+1); err != nil {
			return err
		}
	}
	return tx.Commit()
}
