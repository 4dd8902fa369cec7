package plan

import (
	"encoding/json"
	"reflect"
	"strings"
	"sync"

	"mcpgen/templates/domain"
)

// The plan's file has the shape of its Go types, by their json tags. The reader
// and the editors' schema both take it from here, so neither lists any field.

// The types whose form in the file is not that of their Go kind.
var (
	jsonType       = reflect.TypeFor[domain.JSON]()
	numberType     = reflect.TypeFor[json.Number]()
	typesType      = reflect.TypeFor[Types]()
	propertiesType = reflect.TypeFor[Properties]()
	sightingType   = reflect.TypeFor[Sighting]()
)

// jsonKind is the name of a JSON Schema type.
type jsonKind string

// choices are the values that a type allows.
var choices = map[reflect.Type][]string{
	reflect.TypeFor[jsonKind]():        {"string", "integer", "number", "boolean", "array", "object", "null"},
	reflect.TypeFor[Kind]():            texts(modes),
	reflect.TypeFor[Profile]():         texts(profiles),
	reflect.TypeFor[Dropper]():         texts([]Dropper{BySource, ByRule, ByFilter, ByProfile, ByModel}),
	reflect.TypeFor[domain.Risk]():     texts(domain.Risks),
	reflect.TypeFor[domain.AuthMode](): texts(authModes),
	reflect.TypeFor[domain.Approval](): texts(approvals),
	reflect.TypeFor[domain.Surface]():  texts(surfaces),
	reflect.TypeFor[domain.Scheme](): texts([]domain.Scheme{
		domain.SchemeBearer, domain.SchemeBasic, domain.SchemeHeader, domain.SchemeQuery, domain.SchemeCookie,
	}),
	reflect.TypeFor[domain.Place](): texts([]domain.Place{
		domain.InPath, domain.InQuery, domain.InHeader, domain.InCookie, domain.InField, domain.InBody, domain.InQueryString,
	}),
}

// shape is the keys of a struct.
type shape struct {
	keys   []string
	fields map[string]reflect.StructField
}

var shapes sync.Map

func shapeOf(t reflect.Type) *shape {
	if cached, ok := shapes.Load(t); ok {
		return cached.(*shape)
	}
	s := &shape{fields: map[string]reflect.StructField{}}
	for _, field := range reflect.VisibleFields(t) {
		key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if key == "" && !field.Anonymous {
			key = field.Name
		}
		if field.IsExported() && key != "" && key != "-" {
			s.keys = append(s.keys, key)
			s.fields[key], s.fields[foldName(key)] = field, field
		}
	}
	shapes.Store(t, s)
	return s
}
