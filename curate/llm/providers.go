package llm

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"mcpgen/plan"
)

// provider is one place that serves models.
type provider struct {
	name string
	// keys and addresses are variables, of which the first that is set counts.
	keys, addresses []string
	address         string
	// families start the model names that need no provider before them.
	families []string
	// usual is the model that the menu offers.
	usual string
}

// Gemini is reached at its OpenAI-compatible address: its own SDK brings in
// gRPC, whose start-up every mcpgen command would pay for.
var providerList = []provider{
	{"anthropic", []string{"ANTHROPIC_API_KEY"}, []string{"ANTHROPIC_BASE_URL"}, "https://api.anthropic.com", []string{"claude"}, "claude-sonnet-5-5"},
	{"openai", []string{"OPENAI_API_KEY"}, []string{"OPENAI_BASE_URL"}, "https://api.openai.com/v1", []string{"gpt", "chatgpt", "o1", "o3", "o4"}, "gpt-6.1-terra"},
	{"gemini", []string{"GEMINI_API_KEY", "GOOGLE_API_KEY"}, []string{"GEMINI_BASE_URL"}, "https://generativelanguage.googleapis.com/v1beta/openai", []string{"gemini"}, "gemini-3.8-flash"},
	{"ollama", nil, []string{"OLLAMA_HOST"}, "http://localhost:11434", nil, ""},
}

// customKey holds the key of a provider that is given as a URL.
const customKey = "MCPGEN_MODEL_KEY"

// endpoint is a model with the way to reach it.
type endpoint struct{ provider, model, address, key string }

func firstSet(getenv func(string) string, variables []string) string {
	for _, variable := range variables {
		if value := strings.TrimSpace(getenv(variable)); value != "" {
			return value
		}
	}
	return ""
}

// Available lists a model of each provider whose key is set.
func Available(getenv func(string) string) []string {
	var models []string
	for _, p := range providerList {
		if firstSet(getenv, p.keys) != "" {
			models = append(models, p.name+"/"+p.usual)
		}
	}
	return models
}

// resolve reads PROVIDER/NAME, a well-known NAME, URL/NAME or URL#NAME.
func resolve(choice string, getenv func(string) string) (endpoint, error) {
	choice = strings.TrimSpace(choice)
	if strings.Contains(choice, "://") {
		return resolveURL(choice, getenv)
	}
	name, model, qualified := strings.Cut(choice, "/")
	i := slices.IndexFunc(providerList, func(p provider) bool {
		if qualified {
			return strings.EqualFold(name, p.name)
		}
		return slices.ContainsFunc(p.families, func(family string) bool { return strings.HasPrefix(strings.ToLower(choice), family) })
	})
	if !qualified {
		model = choice
	}
	if i < 0 || model == "" {
		return endpoint{}, plan.ExitUsage.Errorf("--model %q names no model that is known; write anthropic/NAME, openai/NAME, gemini/NAME, ollama/NAME, or an OpenAI-compatible URL/NAME", choice)
	}
	p := providerList[i]
	chosen := firstSet(getenv, p.addresses)
	e := endpoint{p.name, model, strings.TrimRight(cmp.Or(chosen, p.address), "/"), firstSet(getenv, p.keys)}
	if p.name == "ollama" {
		e.address = ollamaAddress(e.address)
	}
	// A local server that stands in for a provider may want no key.
	if e.key == "" && len(p.keys) > 0 && chosen == "" {
		return e, plan.ExitFailure.Errorf("the model %s needs a key; set %s in the environment or in .env", choice, p.keys[0])
	}
	return e, nil
}

// ollamaAddress completes OLLAMA_HOST, which may be a bare host.
func ollamaAddress(host string) string {
	if !strings.Contains(host, "://") {
		if !strings.Contains(host, ":") {
			host += ":11434"
		}
		host = "http://" + host
	}
	return strings.TrimSuffix(host, "/v1") + "/v1"
}

func resolveURL(choice string, getenv func(string) string) (endpoint, error) {
	u, err := url.Parse(choice)
	if err != nil || u.User != nil || u.RawQuery != "" {
		return endpoint{}, plan.ExitUsage.Errorf("--model takes a URL with no credentials or query, since the plan keeps it; put the key in %s", customKey)
	}
	model := u.Fragment
	if cut := strings.LastIndexByte(u.Path, '/'); model == "" && cut >= 0 {
		u.Path, model = u.Path[:cut], u.Path[cut+1:]
	}
	if u.Fragment = ""; model == "" || model == "v1" {
		return endpoint{}, plan.ExitUsage.Errorf("--model needs the model's name after its URL, as in http://localhost:11434/v1/llama3")
	}
	return endpoint{"custom", model, u.String(), firstSet(getenv, []string{customKey})}, nil
}
