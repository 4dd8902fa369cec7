package domain

import (
	"bytes"
	"encoding/json"
	"strings"
)

// JSON is the text of one JSON value, or empty for none. Being a string keeps
// numbers exact, and lets tables of tools compile to constant data.
type JSON string

// MarshalJSON writes the value itself, not a string that holds it.
func (j JSON) MarshalJSON() ([]byte, error) {
	if j == "" {
		return []byte("null"), nil
	}
	return []byte(j), nil
}

// UnmarshalJSON keeps the value's text, without white space.
func (j *JSON) UnmarshalJSON(text []byte) error {
	var compact bytes.Buffer
	if err := json.Compact(&compact, text); err != nil {
		return err
	}
	*j = JSON(compact.String())
	return nil
}

// IsObject reports whether a value with no white space before it is an object.
func (j JSON) IsObject() bool { return j != "" && j[0] == '{' }

// IsList reports whether a value with no white space before it is an array.
func (j JSON) IsList() bool { return j != "" && j[0] == '[' }

// IsString reports whether a value with no white space before it is a string.
func (j JSON) IsString() bool { return j != "" && j[0] == '"' }

// Text gives a string's content, nothing for null, and any other value as JSON.
func (j JSON) Text() string {
	if len(j) >= len(`""`) && j.IsString() && !strings.Contains(string(j), `\`) && j[len(j)-1] == '"' {
		return string(j[1 : len(j)-1])
	}
	var text string
	if j != "" && json.Unmarshal([]byte(j), &text) == nil {
		return text
	}
	return string(j)
}

// Encode gives value as compact JSON. It leaves <, > and & unescaped, since
// escapes cost a model tokens.
func Encode[T any](value T) (JSON, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return "", err
	}
	return JSON(bytes.TrimSuffix(out.Bytes(), []byte("\n"))), nil
}

// Quote gives text as a JSON string.
func Quote(text string) JSON {
	quoted, _ := Encode(text) // encoding a string cannot fail
	return quoted
}

// Args are the arguments of one call, by name.
type Args map[string]JSON
