package config

import (
	"errors"
	"fmt"
	"log/slog"
	"math"
	"strconv"
	"strings"
	"time"

	"mcpgen/templates/domain"
)

type (
	duration = time.Duration
	logger   = *slog.Logger
	// setter stores a variable's value. Its error follows the variable's name.
	setter func(s *settings, value string) error
)

func field[T any](parse func(string) (T, error), place func(*settings) *T) setter {
	return func(s *settings, value string) error {
		parsed, err := parse(value)
		if err == nil {
			*place(s) = parsed
		}
		return err
	}
}

func verbatim(value string) (string, error) { return value, nil }

func text(value string) (string, error) { return strings.TrimSpace(value), nil }

func folded(value string) string { return strings.ToLower(strings.TrimSpace(value)) }

func list(value string) ([]string, error) {
	return strings.Fields(strings.ReplaceAll(value, ",", " ")), nil
}

func boolean(value string) (bool, error) {
	switch folded(value) {
	case "1", "true", "yes", "on":
		return true, nil
	case "0", "false", "no", "off":
		return false, nil
	}
	return false, fmt.Errorf("is %q; use true or false", value)
}

func negated(value string) (bool, error) {
	on, err := boolean(value)
	return !on, err
}

func seconds(value string) (duration, error) {
	spelled := strings.ReplaceAll(folded(value), " ", "")
	span, err := time.ParseDuration(spelled)
	if err != nil {
		span, err = time.ParseDuration(spelled + "s")
	}
	if err != nil || span <= 0 {
		return 0, fmt.Errorf("is %q; use a number of seconds above 0, or a form such as 500ms or 2m", value)
	}
	return span, nil
}

func atLeast[T int | int64](least T) func(string) (T, error) {
	return func(value string) (T, error) {
		number, err := strconv.Atoi(folded(value))
		if err != nil || T(number) < least {
			return 0, fmt.Errorf("is %q; use a whole number of at least %d", value, least)
		}
		return T(number), nil
	}
}

func rate(value string) (float64, error) {
	number, err := strconv.ParseFloat(folded(value), 64)
	if err != nil || number < 0 || math.IsNaN(number) || number > math.MaxInt32 {
		return 0, fmt.Errorf("is %q; use a number of calls a second, or 0 for no limit", value)
	}
	return number, nil
}

func approval(value string) (domain.Approval, error) {
	switch mode := domain.Approval(folded(value)); mode {
	case domain.ApprovalElicit, domain.ApprovalPending, domain.ApprovalClient:
		return mode, nil
	}
	return "", fmt.Errorf("is %q; use elicit, pending or client", value)
}

func logLevel(value string) (logger, error) {
	var level slog.Level
	if level.UnmarshalText([]byte(folded(value))) != nil {
		return nil, fmt.Errorf("is %q; use debug, info, warn or error", value)
	}
	return logTo(level), nil
}

// entries splits a list of secrets. Errors about one give its number, never its text.
func entries(value string) []string {
	return strings.FieldsFunc(strings.TrimSpace(value), func(r rune) bool { return r == ',' || r == '\n' })
}

var errJSON = errors.New("does not take JSON; write its entries with commas between")

func tenantTokens(value string) (map[string]string, error) {
	if strings.HasPrefix(folded(value), "{") {
		return nil, fmt.Errorf("%w, each as tenant:token", errJSON)
	}
	tokens := map[string]string{}
	for i, entry := range entries(value) {
		tenant, token, _ := strings.Cut(entry, ":")
		tenant, token = strings.TrimSpace(tenant), strings.TrimSpace(token)
		if tenant == "" || token == "" {
			return nil, fmt.Errorf("has a faulty entry, number %d; write each as tenant:token", i+1)
		}
		if _, repeated := tokens[tenant]; repeated {
			return nil, fmt.Errorf("repeats a tenant in entry number %d; give each one token", i+1)
		}
		tokens[tenant] = token
	}
	return tokens, nil
}

func clientKeys(value string) (map[string]domain.Caller, error) {
	const form = "key:tenant[:client[:approver]]"
	if strings.HasPrefix(folded(value), "{") {
		return nil, fmt.Errorf("%w, each as %s", errJSON, form)
	}
	keys := map[string]domain.Caller{}
	for i, entry := range entries(value) {
		var parts [4]string
		for j, part := range strings.SplitN(entry, ":", len(parts)) {
			parts[j] = strings.TrimSpace(part)
		}
		key, role := parts[0], folded(parts[3])
		caller := domain.Caller{Tenant: parts[1], Client: parts[2], Approver: role == "approver"}
		if key == "" || caller.Tenant == "" || role != "" && !caller.Approver {
			return nil, fmt.Errorf("has a faulty entry, number %d; write each as %s", i+1, form)
		}
		if _, repeated := keys[key]; repeated {
			return nil, fmt.Errorf("repeats a key in entry number %d; give each client its own", i+1)
		}
		if caller.Client == "" {
			caller.Client = "client-" + strconv.Itoa(i+1)
		}
		keys[key] = caller
	}
	return keys, nil
}
