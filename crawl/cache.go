package crawl

import (
	"bytes"
	"crypto/sha256"
	"encoding/gob"
	"encoding/hex"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"sync"
	"time"
)

// cacheFormat names the folder, so that a new format starts an empty cache.
const cacheFormat = "crawl-1"

// cache is a folder of what can be made again, or empty for none. A failure to
// read or write it therefore costs time and is not an error.
type cache string

// entry is a reply as it is cached.
type entry struct {
	URL      string
	Status   int
	Type     string
	ETag     string
	Modified string
	Body     []byte
}

func newEntry(response *http.Response, body []byte) *entry {
	final := *response.Request.URL
	final.User, final.Fragment, final.RawFragment = nil, "", ""
	e := &entry{URL: final.String(), Status: response.StatusCode, Type: response.Header.Get("Content-Type"), Body: body}
	if response.StatusCode != http.StatusOK {
		return e
	}
	e.ETag = response.Header.Get("ETag")
	// A date counts whole seconds, so a page that has only just changed could
	// change again and keep it.
	modified, badModified := http.ParseTime(response.Header.Get("Last-Modified"))
	now, badNow := http.ParseTime(response.Header.Get("Date"))
	if badModified == nil && badNow == nil && now.Sub(modified) > time.Second {
		e.Modified = response.Header.Get("Last-Modified")
	}
	return e
}

func (e *entry) describedBy(head *http.Response) bool {
	return head.StatusCode == http.StatusOK && head.Request.URL.String() == e.URL &&
		head.Header.Get("Last-Modified") == e.Modified && head.ContentLength == int64(len(e.Body))
}

func (e *entry) page() (*Page, error) {
	u, err := url.Parse(e.URL)
	if err != nil {
		return nil, err
	}
	page := &Page{URL: u, Status: e.Status, Type: e.Type, Body: e.Body}
	if e.Status/100 != 2 {
		return page, StatusError(e.Status)
	}
	return page, nil
}

func (c cache) path(key string) string {
	sum := sha256.Sum256([]byte(key))
	return filepath.Join(string(c), cacheFormat, hex.EncodeToString(sum[:16]))
}

// load gives nil if nothing readable is kept under the key.
func load[T any](c cache, key string) *T {
	if c == "" {
		return nil
	}
	data, err := os.ReadFile(c.path(key))
	var value T
	if err != nil || gob.NewDecoder(bytes.NewReader(data)).Decode(&value) != nil {
		return nil
	}
	return &value
}

func store[T any](c cache, key string, value T) {
	path := c.path(key)
	if c == "" || os.MkdirAll(filepath.Dir(path), 0o700) != nil {
		return
	}
	file, err := os.CreateTemp(filepath.Dir(path), "new-*")
	if err != nil {
		return
	}
	defer os.Remove(file.Name())
	written := gob.NewEncoder(file).Encode(value)
	if file.Close() == nil && written == nil {
		_ = os.Rename(file.Name(), path)
	}
}

// build tells this program from its other builds, whose analysis may differ. It
// is empty if that cannot be told.
var build = sync.OnceValue(func() string {
	path, _ := os.Executable()
	info, err := os.Stat(path)
	if err != nil {
		return ""
	}
	return fmt.Sprint(path, info.Size(), info.ModTime().UnixNano())
})

type analysis[T any] struct {
	Digest [sha256.Size]byte
	Value  T
}

// Analysed gives the result of analyse. It comes from the cache if this build
// has run it before under the same name and with the same input.
func Analysed[T any](f *Fetcher, name string, input []byte, analyse func() (T, error)) (T, error) {
	if f.cache == "" || build() == "" || f.sawSecret.Load() {
		return analyse()
	}
	sum := sha256.Sum256(input)
	key, digest := "analysis "+name, sha256.Sum256(append(sum[:], build()...))
	if f.use != Afresh {
		if saved := load[analysis[T]](f.cache, key); saved != nil && saved.Digest == digest {
			return saved.Value, nil
		}
	}
	value, err := analyse()
	if err == nil {
		store(f.cache, key, analysis[T]{digest, value})
	}
	return value, err
}
