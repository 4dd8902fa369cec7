// Package store keeps hosted servers in SQLite or PostgreSQL. Each change is
// one statement, so a crash leaves a server either as it was or as it became.
package store

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	_ "modernc.org/sqlite" // the "sqlite" driver
)

// Store is an open database. It is safe for concurrent use, by many processes.
type Store struct {
	db       *sql.DB
	postgres bool
}

// Open opens a postgres:// URL or the path of a SQLite file, creating the file
// if need be, and brings its tables up to date.
func Open(ctx context.Context, location string) (*Store, error) {
	s, err := connect(strings.TrimSpace(location))
	if err != nil {
		return nil, err
	}
	s.db.SetMaxOpenConns(8)
	s.db.SetMaxIdleConns(8)
	s.db.SetConnMaxIdleTime(time.Minute)
	if err := s.migrate(ctx, migrations()); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func connect(location string) (*Store, error) {
	scheme, rest, isURL := strings.Cut(location, "://")
	switch scheme = strings.ToLower(scheme); {
	case !isURL:
		return connectSQLite(location)
	case scheme == "sqlite":
		return connectSQLite(rest)
	case scheme != "postgres" && scheme != "postgresql":
		return nil, fmt.Errorf("%s:// is not supported; give a file path or a postgres:// URL", scheme)
	}
	config, err := pgx.ParseConfig(scheme + "://" + rest)
	if err != nil {
		// The parser's own message may quote the password.
		return nil, errors.New("the URL is not valid; write it as postgres://user:password@host:5432/database")
	}
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = 10 * time.Second
	}
	return &Store{db: stdlib.OpenDB(*config), postgres: true}, nil
}

func connectSQLite(path string) (*Store, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	// SQLite would make a new file readable by everyone.
	if file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, 0o600); err == nil {
		file.Close()
	}
	name := url.URL{
		Scheme:   "file",
		Path:     "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"),
		RawQuery: "_txlock=immediate&_pragma=busy_timeout(30000)&_pragma=synchronous(extra)",
	}
	db, err := sql.Open("sqlite", name.String())
	return &Store{db: db}, err
}

// Close ends the connections.
func (s *Store) Close() error { return s.db.Close() }

// Shared gives a random value that is the same for every user of the database.
func (s *Store) Shared(ctx context.Context, name string) (string, error) {
	const insert = `INSERT INTO shared_values (name, value) VALUES ($1, $2) ON CONFLICT (name) DO NOTHING`
	if _, err := s.db.ExecContext(ctx, insert, name, rand.Text()+rand.Text()); err != nil {
		return "", err
	}
	var value string
	err := s.db.QueryRowContext(ctx, `SELECT value FROM shared_values WHERE name = $1`, name).Scan(&value)
	return value, err
}
