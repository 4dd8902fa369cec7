package llm

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/mozilla-ai/any-llm-go/providers"

	"mcpgen/plan"
)

// corrections is how many times a proposal's faults are sent back.
const corrections = 3

// Propose asks for a JSON object of type T until check finds no fault in it.
// The last call of check is the one with the accepted proposal. Only that reply
// is cached, so that a failed run is not replayed.
func Propose[T any](ctx context.Context, m *Model, instructions, material string, check func(*T) []string) error {
	judge := func(reply string) []string {
		var proposal T
		if err := decode(reply, &proposal); err != nil {
			return []string{"the reply is not the JSON object that was asked for: " + err.Error()}
		}
		return check(&proposal)
	}
	file := m.cacheFile(instructions, material)
	if cached, err := os.ReadFile(file); err == nil && !m.NoCache && len(judge(string(cached))) == 0 {
		return nil
	}
	if m.CacheOnly {
		return fmt.Errorf("no reply of %s is cached for this request; run once without --cache-only", m.Name)
	}
	messages := []providers.Message{{Role: providers.RoleSystem, Content: instructions}, {Role: providers.RoleUser, Content: material}}
	for attempt := 0; ; attempt++ {
		message, err := m.Reply(ctx, messages, nil)
		reply, faults := message.ContentString(), []string(nil)
		switch {
		case errors.Is(err, ErrCutOff):
			faults = []string{err.Error() + "; write less"}
		case err != nil:
			return err
		default:
			faults = judge(reply)
		}
		if len(faults) == 0 {
			store(file, reply)
			return nil
		}
		if attempt == corrections {
			return plan.ExitFailure.Errorf("the proposal of %s still has %s after %d corrections, so nothing was written (%s); try another model, or none",
				m.Name, plan.Count(len(faults), "fault"), corrections, plan.OneLine(faults[0], 300))
		}
		if m.Progress != nil {
			m.Progress(fmt.Sprintf("sending %s back to %s", plan.Count(len(faults), "fault"), m.Name))
		}
		messages = append(messages,
			providers.Message{Role: providers.RoleAssistant, Content: cmp.Or(strings.TrimSpace(reply), "(nothing)")},
			providers.Message{Role: providers.RoleUser, Content: "Fix these faults, and send the whole object again:\n- " + strings.Join(faults[:min(len(faults), 50)], "\n- ")})
	}
}

// decode reads the object in a reply, which may have a code fence or prose
// around it. An unknown key is a fault, so a model cannot set what it was not offered.
func decode[T any](reply string, out *T) error {
	if _, answer, thought := strings.Cut(reply, "</think>"); thought {
		reply = answer
	}
	if _, fenced, found := strings.Cut(reply, "```json"); found && !strings.HasPrefix(strings.TrimSpace(reply), "{") {
		reply = fenced
	}
	start := strings.IndexByte(reply, '{')
	if start < 0 {
		return errors.New("it holds no object")
	}
	decoder := json.NewDecoder(strings.NewReader(reply[start:]))
	decoder.DisallowUnknownFields()
	return decoder.Decode(out)
}

// cacheFile gives "" where nothing is cached.
func (m *Model) cacheFile(instructions, material string) string {
	if m.cacheDir == "" {
		return ""
	}
	key := sha256.Sum256(fmt.Appendf(nil, "%q", []string{m.endpoint.address, m.endpoint.model, instructions, material}))
	return filepath.Join(m.cacheDir, "models", fmt.Sprintf("%x", key))
}

// store ignores failure: a reply that is missing or half written is asked for again.
func store(file, reply string) {
	if file != "" && os.MkdirAll(filepath.Dir(file), 0o700) == nil {
		_ = os.WriteFile(file, []byte(reply), 0o600)
	}
}
