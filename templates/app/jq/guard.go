package jq

import "github.com/itchyny/gojq"

var guardFunctions []gojq.CompilerOption

func guard(query *gojq.Query) *gojq.Query { return query }
