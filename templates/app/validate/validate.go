// Package validate checks a call's arguments against a tool's schema.
package validate

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"mcpgen/templates/domain"
)

const (
	maxFaults     = 5
	maxFaultChars = 400
)

// Schema is a compiled input schema.
type Schema struct {
	compiled *jsonschema.Schema
	// names are the declared arguments, sorted.
	names []string
	// open is set where the schema provides for arguments that it does not name.
	open bool
}

// Declares reports whether the schema names an argument.
func (s *Schema) Declares(name string) bool {
	_, found := slices.BinarySearch(s.names, name)
	return found
}

// Check describes what is wrong with an object of arguments. An argument that
// the schema does not know is a fault: dropping a misspelt filter would give a
// wrong result that looks right.
func (s *Schema) Check(arguments domain.JSON) error {
	value, err := jsonschema.UnmarshalJSON(strings.NewReader(string(arguments)))
	if err != nil {
		return err
	}
	var faults []string
	if unknown := s.unknown(value); len(unknown) > 0 {
		known := "the tool takes no arguments of its own"
		if len(s.names) > 0 {
			known = "the arguments are " + strings.Join(s.names, ", ")
		}
		faults = append(faults, fmt.Sprintf("unknown argument %.100q; %s", strings.Join(unknown, ", "), known))
	} else if invalid, ok := errors.AsType[*jsonschema.ValidationError](s.compiled.Validate(value)); ok {
		for _, leaf := range leaves(invalid) {
			faults = append(faults, describe(leaf))
		}
	}
	if len(faults) == 0 {
		return nil
	}
	slices.Sort(faults)
	faults = slices.Compact(faults)
	if extra := len(faults) - maxFaults; extra > 0 {
		faults = append(faults[:maxFaults], fmt.Sprintf("and %d more", extra))
	}
	return errors.New(strings.Join(faults, "; "))
}

func (s *Schema) unknown(value any) []string {
	if s.open {
		return nil
	}
	object, _ := value.(map[string]any)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(object)), s.Declares)
}

func leaves(fault *jsonschema.ValidationError) []*jsonschema.ValidationError {
	if len(fault.Causes) == 0 {
		return []*jsonschema.ValidationError{fault}
	}
	var all []*jsonschema.ValidationError
	for _, cause := range fault.Causes {
		all = append(all, leaves(cause)...)
	}
	return all
}

func describe(fault *jsonschema.ValidationError) string {
	var text string
	switch what := fault.ErrorKind.(type) {
	case *kind.Pattern:
		text = "must match " + what.Want // the library's text repeats the value, at any length
	default:
		text = what.LocalizedString(message.NewPrinter(language.English))
	}
	if len(fault.InstanceLocation) > 0 {
		text = strings.Join(fault.InstanceLocation, ".") + ": " + text
	}
	return fmt.Sprintf("%.*s", maxFaultChars, text)
}
