// Package storetest gives tests an empty database of each kind. PostgreSQL is a
// real server, started from the installed programs.
package storetest

import (
	"context"
	"crypto/rand"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
)

// Each runs a test once with a SQLite path and once with a PostgreSQL URL.
func Each(t *testing.T, test func(t *testing.T, database string)) {
	t.Run("sqlite", func(t *testing.T) { test(t, SQLite(t)) })
	t.Run("postgres", func(t *testing.T) { test(t, Postgres(t)) })
}

// SQLite gives the path of a database that does not exist yet.
func SQLite(t testing.TB) string { return filepath.Join(t.TempDir(), "my data #1", "builder.db") }

// Postgres starts a server that lives as long as the test, and gives its URL.
func Postgres(t testing.TB) string {
	t.Helper()
	programs := findPrograms(t)
	// The folders of t.TempDir are closed to the user that the server may run as.
	dir, err := os.MkdirTemp("", "mcpgen-postgres-")
	check(t, err)
	t.Cleanup(func() { os.RemoveAll(dir) })
	password := rand.Text()
	check(t, os.WriteFile(filepath.Join(dir, "password"), []byte(password), 0o644))
	command := func(name string, args ...string) *exec.Cmd {
		cmd := exec.Command(filepath.Join(programs, name), append(args, "-D", "data")...)
		cmd.Dir = dir
		check(t, dropRoot(cmd))
		return cmd
	}
	initdb := command("initdb", "--no-sync", "--no-locale", "-E", "UTF8", "-U", "test", "-A", "password", "--pwfile", "password")
	if output, err := initdb.CombinedOutput(); err != nil {
		t.Fatalf("initdb: %v\n%s", err, output)
	}

	port := FreePort(t)
	server := command("postgres", "-F", "-h", "127.0.0.1", "-p", port, "-k", "", "-c", "shared_buffers=16MB")
	log, err := os.Create(filepath.Join(dir, "log"))
	check(t, err)
	defer log.Close()
	server.Stderr = log
	check(t, server.Start())
	t.Cleanup(func() {
		_ = server.Process.Signal(os.Interrupt)
		_ = server.Wait()
	})

	url := fmt.Sprintf("postgres://test:%s@127.0.0.1:%s/postgres?sslmode=disable", password, port)
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(20 * time.Millisecond) {
		conn, err := pgx.Connect(context.Background(), url)
		if err == nil {
			check(t, conn.Close(context.Background()))
			return url
		}
		if time.Now().After(deadline) {
			output, _ := os.ReadFile(log.Name())
			t.Fatalf("PostgreSQL did not start: %v\n%s", err, output)
		}
	}
}

// FreePort gives a loopback port that nothing listens on.
func FreePort(t testing.TB) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	defer listener.Close()
	_, port, err := net.SplitHostPort(listener.Addr().String())
	check(t, err)
	return port
}

func findPrograms(t testing.TB) string {
	if found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb"); len(found) > 0 {
		return filepath.Dir(found[len(found)-1])
	}
	initdb, err := exec.LookPath("initdb")
	if err != nil {
		t.Fatal("PostgreSQL is not installed; run scripts/setup.sh, or put initdb and postgres on PATH")
	}
	return filepath.Dir(initdb)
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
