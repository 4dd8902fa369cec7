package store

import (
	"context"
	"crypto/rand"
	"database/sql"
	"encoding/json"
	"errors"
	"regexp"
	"strings"
	"time"

	"mcpgen/plan"
)

// The failures that a caller can act on.
var (
	// ErrNotFound also answers for a server that has another owner.
	ErrNotFound = errors.New("no such server")
	// ErrChanged means that the server was changed or deleted since it was read.
	ErrChanged = errors.New("the server changed meanwhile")
)

// Server is one hosted server, without its Content.
type Server struct {
	ID    string
	Owner string
	// Revision counts from 1, and rises with each update.
	Revision         int64
	Created, Updated time.Time
	Details
}

// Details are what a server's owner chose, and what came of it.
type Details struct {
	Name        string   `json:"name"`
	Description string   `json:"description,omitempty"`
	Tags        []string `json:"tags,omitempty"`
	// URL is where the source was last fetched from, without any credentials.
	URL string `json:"url"`
	// Redacted is true if that URL had some, and so cannot be fetched again.
	Redacted bool `json:"redacted,omitempty"`
	// Location is where that fetch ended, which relative references lead from.
	Location string `json:"location,omitempty"`
	// Uploaded is true if the spec in use was given as text.
	Uploaded bool         `json:"uploaded,omitempty"`
	Options  plan.Options `json:"options"`
	// AuthProvider is the name of a secret, never the secret.
	AuthProvider string `json:"auth_provider,omitempty"`

	Kind         plan.Kind `json:"kind"`
	BaseURL      string    `json:"base_url"`
	ToolCount    int       `json:"tool_count"`
	DroppedCount int       `json:"dropped_count"`
	// Partial is true if some operations could not be read.
	Partial bool `json:"partial,omitempty"`
}

// validID keeps text that a database would choke on out of queries.
var validID = regexp.MustCompile(`^[a-z2-7]{26}$`)

const serverColumns = `id, owner, revision, created, updated, details`

// Create stores a new server, and fills in its ID, revision and times. The ID
// cannot be guessed.
func (s *Store) Create(ctx context.Context, server *Server, content Content) error {
	row, err := encode(server.Details, content)
	if err != nil {
		return err
	}
	server.ID, server.Revision = strings.ToLower(rand.Text()[:26]), 1
	server.Created = now()
	server.Updated = server.Created
	_, err = s.db.ExecContext(ctx, `INSERT INTO servers (`+serverColumns+`, plan, spec) VALUES ($1, $2, 1, $3, $3, $4, $5, $6)`,
		server.ID, server.Owner, server.Created.UnixMicro(), row.details, row.plan, row.spec)
	return err
}

// Update replaces a server, if it still has the revision that was read.
func (s *Store) Update(ctx context.Context, server *Server, content Content) error {
	row, err := encode(server.Details, content)
	if err != nil {
		return err
	}
	updated := now()
	err = s.changeOne(ctx, ErrChanged, `UPDATE servers SET revision = revision + 1, updated = $1, details = $2, plan = $3, spec = $4
		WHERE id = $5 AND owner = $6 AND revision = $7`,
		updated.UnixMicro(), row.details, row.plan, row.spec, server.ID, server.Owner, server.Revision)
	if err == nil {
		server.Revision, server.Updated = server.Revision+1, updated
	}
	return err
}

// Delete removes a server.
func (s *Store) Delete(ctx context.Context, owner, id string) error {
	if !validID.MatchString(id) {
		return ErrNotFound
	}
	return s.changeOne(ctx, ErrNotFound, `DELETE FROM servers WHERE id = $1 AND owner = $2`, id, owner)
}

func (s *Store) changeOne(ctx context.Context, ifNone error, statement string, args ...any) error {
	result, err := s.db.ExecContext(ctx, statement, args...)
	if err != nil {
		return err
	}
	changed, err := result.RowsAffected()
	if err == nil && changed == 0 {
		return ifNone
	}
	return err
}

// Get reads a server without its content, which is cheap.
func (s *Store) Get(ctx context.Context, owner, id string) (Server, error) {
	return s.get(ctx, owner, id, "")
}

// Load reads a server and the content of the same revision.
func (s *Store) Load(ctx context.Context, owner, id string) (Server, Packed, error) {
	var packed Packed
	server, err := s.get(ctx, owner, id, ", plan, spec", &packed.plan, &packed.spec)
	return server, packed, err
}

func (s *Store) get(ctx context.Context, owner, id, moreColumns string, more ...any) (Server, error) {
	if !validID.MatchString(id) {
		return Server{}, ErrNotFound
	}
	row := s.db.QueryRowContext(ctx, `SELECT `+serverColumns+moreColumns+` FROM servers WHERE id = $1 AND owner = $2`, id, owner)
	server, err := scan(row.Scan, more...)
	if errors.Is(err, sql.ErrNoRows) {
		return Server{}, ErrNotFound
	}
	return server, err
}

// List gives an owner's servers, newest first.
func (s *Store) List(ctx context.Context, owner string) ([]Server, error) {
	rows, err := s.db.QueryContext(ctx, `SELECT `+serverColumns+` FROM servers WHERE owner = $1 ORDER BY created DESC, id`, owner)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var servers []Server
	for rows.Next() {
		server, err := scan(rows.Scan)
		if err != nil {
			return nil, err
		}
		servers = append(servers, server)
	}
	return servers, rows.Err()
}

func scan(read func(...any) error, more ...any) (Server, error) {
	var server Server
	var created, updated int64
	var details []byte
	if err := read(append([]any{&server.ID, &server.Owner, &server.Revision, &created, &updated, &details}, more...)...); err != nil {
		return Server{}, err
	}
	server.Created, server.Updated = time.UnixMicro(created).UTC(), time.UnixMicro(updated).UTC()
	err := json.Unmarshal(details, &server.Details)
	return server, err
}

func now() time.Time { return time.Now().UTC().Truncate(time.Microsecond) }
