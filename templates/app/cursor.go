package app

import (
	"bytes"
	"crypto/rand"
	"encoding/binary"
	"encoding/json"
	"maps"
	"strings"

	"mcpgen/templates/app/seal"
	"mcpgen/templates/domain"
)

// position is all that a cursor holds: where the next result starts.
type position struct {
	// Page is the runner's name for a page, and Skip counts its items already given.
	Page string
	Skip int
	// Before counts the items on earlier pages.
	Before int
	// Size is the page size that a filter's input was fetched with.
	Size int
	// Within is the place inside a record or item that is too large for one result.
	Within []int
	// Own is the value of the API's own cursor argument, if it has one.
	Own domain.JSON
}

// strongSecret is the length from which a token is taken to be beyond guessing.
const strongSecret = 20

func (a *App) newSealer() *seal.Sealer {
	s := a.settings
	if s.SealKey != "" {
		return seal.New(s.SealKey)
	}
	key, err := seal.UserKey(s.StateDir)
	if err == nil {
		return seal.New(key)
	}
	// A token that callers never see lets cursors outlive the process. A password
	// will not do, since guesses at it could be tried against a cursor.
	for _, secret := range []string{s.OAuth.ClientSecret, s.UpstreamToken} {
		if len(secret) >= strongSecret && !strings.Contains(secret, ":") {
			return seal.New("cursors of " + secret)
		}
	}
	s.Log.Warn("cannot keep a key for cursors, so they end with this process; set MCPGEN_SEAL_KEY", "error", err)
	return seal.New(rand.Text())
}

// binding is what a cursor is good for. It leaves out limit, which may change
// from page to page, and the order of arguments.
func (a *App) binding(c *call) string {
	args := maps.Clone(c.args)
	delete(args, domain.ArgCursor)
	decoder := json.NewDecoder(strings.NewReader(string(object(args, sortedNames(args)))))
	decoder.UseNumber()
	var canonical any
	_ = decoder.Decode(&canonical) // the arguments are valid JSON
	bound, _ := json.Marshal([]any{a.service.BaseURL, c.tool.Name, c.caller.Tenant, c.jqSource, canonical})
	return string(bound)
}

func (a *App) sealCursor(c *call, at position) string {
	// Most pages start with the base URL, which need not travel.
	page, relative := strings.CutPrefix(at.Page, a.service.BaseURL)
	own := c.args[domain.ArgCursor]
	numbers := append([]int{len(page), len(own), at.Skip, at.Before, at.Size}, at.Within...)
	content := []byte{0}
	if relative {
		content[0] = 1
	}
	content = binary.AppendUvarint(content, uint64(len(numbers)))
	for _, number := range numbers {
		content = binary.AppendUvarint(content, uint64(number))
	}
	return a.sealer().Seal(append(append(content, page...), own...), a.binding(c))
}

// openCursor moves a call to a cursor's position, if the cursor is good for it.
func (a *App) openCursor(c *call, cursor string) bool {
	if cursor == "" {
		return false
	}
	content, ok := a.sealer().Open(strings.TrimSpace(cursor), a.binding(c))
	if !ok || len(content) == 0 {
		return false
	}
	reader := bytes.NewBuffer(content[1:])
	count, err := binary.ReadUvarint(reader)
	var numbers []int
	for ; err == nil && count > 0; count-- {
		var number uint64
		number, err = binary.ReadUvarint(reader)
		numbers = append(numbers, int(number&(1<<31-1)))
	}
	if err != nil || len(numbers) < 5 {
		return false
	}
	page, own := string(reader.Next(numbers[0])), domain.JSON(reader.Next(numbers[1]))
	if content[0] == 1 {
		page = a.service.BaseURL + page
	}
	c.at = position{Page: page, Own: own, Skip: numbers[2], Before: numbers[3], Size: numbers[4], Within: numbers[5:]}
	return true
}
