// Package llm talks to the model that the user chose, and holds it to checks
// written in code.
package llm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/mozilla-ai/any-llm-go/config"
	llmerrors "github.com/mozilla-ai/any-llm-go/errors"
	"github.com/mozilla-ai/any-llm-go/providers"
	"github.com/mozilla-ai/any-llm-go/providers/anthropic"
	"github.com/mozilla-ai/any-llm-go/providers/openai"

	"mcpgen/plan"
	"mcpgen/templates/adapter/upstream"
	"mcpgen/templates/app/compact"
	"mcpgen/templates/domain"
)

const (
	// replyTokens includes thinking, and is about the most that Anthropic's SDK asks for without streaming.
	replyTokens  = 20_000
	replyTimeout = 10 * time.Minute
	// noKey stands in for a key, without which the SDK would send the one in OPENAI_API_KEY.
	noKey = "none"
)

// Model is one model of one provider.
type Model struct {
	// Name is the user's choice, as a plan saves it.
	Name string
	// NoCache asks again even if a reply is cached, and CacheOnly never asks.
	NoCache, CacheOnly bool
	// Progress, if set, is told what the model is being asked.
	Progress func(string)

	endpoint  endpoint
	client    providers.Provider
	cacheDir  string
	transport http.RoundTripper
	// secrets blanks the credentials that must not leave in a prompt or a message.
	secrets compact.Scrubber
	// byResponses is set once the provider has sent us to that API.
	byResponses atomic.Bool
}

// Open prepares a model, and sends nothing. Keys come from getenv.
func Open(choice string, getenv func(string) string, settings domain.Settings) (*Model, error) {
	e, err := resolve(choice, getenv)
	if err != nil {
		return nil, err
	}
	address, err := url.Parse(e.address)
	if err != nil || address.Host == "" {
		return nil, plan.ExitUsage.Errorf("the address of %s is not a URL; write it as https://host/v1", e.provider)
	}
	if e.key != "" {
		if err := upstream.CheckSecure(address, settings.Network); err != nil {
			return nil, err
		}
	}
	transport, err := upstream.Transport(settings.Network)
	if err != nil {
		return nil, err
	}
	options := []config.Option{
		config.WithAPIKey(cmp.Or(e.key, noKey)), config.WithBaseURL(e.address), config.WithHTTPClient(&http.Client{Transport: transport}),
	}
	m := &Model{Name: strings.TrimSpace(choice), endpoint: e, transport: transport, cacheDir: settings.CacheDir, secrets: scrubber(e.key, settings)}
	if e.provider == "anthropic" {
		m.client, err = anthropic.New(options...)
	} else {
		m.client, err = openai.NewCompatible(openai.CompatibleConfig{Name: e.provider}, options...)
	}
	return m, err
}

func scrubber(key string, s domain.Settings) compact.Scrubber {
	secrets := []string{key, s.UpstreamToken, s.Password, s.OAuth.ClientSecret, s.SealKey}
	return compact.NewScrubber(slices.AppendSeq(secrets, maps.Values(s.UpstreamTokens)))
}

// ErrCutOff is a reply that stopped at the limit on its length.
var ErrCutOff = errors.New("the reply was cut off at the length limit")

// Reply gives the model's next message. The SDKs retry 429 and 5xx, with Retry-After.
func (m *Model) Reply(ctx context.Context, messages []providers.Message, tools []providers.Tool) (providers.Message, error) {
	ctx, cancel := context.WithTimeout(withTransport(ctx, m.transport), replyTimeout)
	defer cancel()
	params := providers.CompletionParams{Model: m.endpoint.model, Messages: slices.Clone(messages), Tools: tools}
	for i := range params.Messages {
		message := &params.Messages[i]
		if m.endpoint.provider == "gemini" {
			*message = asProse(*message)
		}
		message.Content = m.secrets.Text(message.ContentString())
	}
	if m.endpoint.provider == "anthropic" {
		params.MaxTokens = new(replyTokens) // the others default to the model's own limit
	}
	completion, err := m.complete(ctx, params)
	switch {
	case err != nil:
		return providers.Message{}, m.explain(err)
	case len(completion.Choices) == 0:
		return providers.Message{}, fmt.Errorf("%s sent a reply with no message; check that %s is its API's address", m.Name, m.endpoint.address)
	case completion.Choices[0].FinishReason == providers.FinishReasonLength:
		return completion.Choices[0].Message, ErrCutOff
	}
	return completion.Choices[0].Message, nil
}

func (m *Model) complete(ctx context.Context, params providers.CompletionParams) (*providers.ChatCompletion, error) {
	if !m.byResponses.Load() {
		if completion, err := m.client.Completion(ctx, params); !needsResponses(err) {
			return completion, err
		}
		m.byResponses.Store(true)
	}
	return m.respond(ctx, params)
}

// asProse retells a tool call or its result as text. Gemini refuses its own past
// calls without signatures that the library does not keep.
func asProse(message providers.Message) providers.Message {
	text := message.ContentString()
	if message.Role == providers.RoleTool {
		return providers.Message{Role: providers.RoleUser, Content: "The result of " + message.Name + ": " + text}
	}
	for _, call := range message.ToolCalls {
		text += "\nI called " + call.Function.Name + " with " + call.Function.Arguments
	}
	return providers.Message{Role: message.Role, Content: text}
}

func (m *Model) explain(err error) error {
	fix := "check the network and the provider's address"
	switch {
	case errors.Is(err, llmerrors.ErrRateLimit):
		fix = "it is still rate-limited after retries, so try again later"
	case errors.Is(err, llmerrors.ErrAuthentication):
		fix = "check its API key"
	case errors.Is(err, llmerrors.ErrModelNotFound):
		fix = "check the model's name, and that it has not been retired; --model chooses another"
	case errors.Is(err, llmerrors.ErrContextLength):
		fix = "send it less, with --include-tag or --include-path"
	case errors.Is(err, llmerrors.ErrInvalidRequest):
		fix = "choose another model"
	}
	return fmt.Errorf("%s failed (%s); %s", m.Name, plan.OneLine(m.secrets.Text(err.Error()), 300), fix)
}
