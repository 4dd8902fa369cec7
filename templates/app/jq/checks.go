package jq

import (
	"fmt"
	"strconv"

	"github.com/itchyny/gojq"
)

// maxComparisons bounds the subtraction of one array from another.
const maxComparisons = 1e7

// checks are the functions that a guarded filter calls.
func (f *Filter) checks() []gojq.CompilerOption {
	check := func(name string, arity int, run func(input any, arguments []any) (result any, fits bool)) gojq.CompilerOption {
		return gojq.WithFunction(name, arity, arity, func(input any, arguments []any) any {
			if result, fits := run(input, arguments); fits {
				return result
			}
			return errTooLarge
		})
	}
	return []gojq.CompilerOption{
		check("_bounded", 0, func(input any, _ []any) (any, bool) { return input, spend(input, f.room) >= 0 }),
		check("_operands", 2, func(_ any, pair []any) (any, bool) { return []any{pair[0], pair[1]}, f.operandsFit(pair[0], pair[1]) }),
		check("_near", 1, func(_ any, path []any) (any, bool) { return path[0], f.near(path[0]) }),
		check("_near_event", 1, func(_ any, event []any) (any, bool) {
			parts, _ := event[0].([]any)
			return event[0], len(parts) == 0 || f.near(parts[0])
		}),
		check("_separator", 1, func(input any, separator []any) (any, bool) {
			return separator[0], length(input)*length(separator[0]) <= float64(f.room)
		}),
	}
}

// spend gives the room that is left after a value. It stops once there is none.
func spend(value any, room int) int {
	room -= valueBytes
	switch value := value.(type) {
	case string:
		room -= len(value)
	case []any:
		for i := 0; i < len(value) && room >= 0; i++ {
			room = spend(value[i], room)
		}
	case map[string]any:
		for key, field := range value {
			if room = spend(field, room-len(key)); room < 0 {
				break
			}
		}
	case interface{ BitLen() int }:
		// Arithmetic on long integers is slow long before it is large.
		room -= value.BitLen() * valueBytes
	}
	return room
}

func (f *Filter) operandsFit(left, right any) bool {
	_, leftText := left.(string)
	_, rightText := right.(string)
	switch {
	case leftText:
		return length(left)*number(right) <= float64(f.room)
	case rightText:
		return length(right)*number(left) <= float64(f.room)
	}
	_, leftList := left.([]any)
	return !leftList || length(left)*length(right) <= maxComparisons
}

// near reports whether setting a path would make only arrays that fit.
func (f *Filter) near(path any) bool {
	steps, _ := path.([]any)
	var items float64
	for _, step := range steps {
		items += max(number(step), 0)
	}
	return items*valueBytes <= float64(f.room)
}

func length(value any) float64 {
	switch value := value.(type) {
	case string:
		return float64(len(value))
	case []any:
		return float64(len(value))
	case map[string]any:
		return float64(len(value))
	}
	return 0
}

// number gives 0 for a value that is not one.
func number(value any) float64 {
	if gojq.TypeOf(value) != "number" {
		return 0
	}
	parsed, _ := strconv.ParseFloat(fmt.Sprint(value), 64) // out of range gives infinity
	return parsed
}
