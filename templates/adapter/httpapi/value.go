package httpapi

import (
	"math/big"
	"strconv"
	"strings"

	"mcpgen/templates/domain"
)

// maxExponent bounds how many digits a number such as 1e21 may grow to.
const maxExponent = 400

func isAbsent(value domain.JSON) bool { return value == "" || value == "null" }

// text gives a value as a URL or a form carries it. Clients write large and
// small numbers with an exponent, which few servers read outside JSON.
func text(value domain.JSON) string {
	if value == "" || !strings.ContainsRune("-0123456789", rune(value[0])) {
		return value.Text()
	}
	digits, power, _ := strings.Cut(strings.ToLower(string(value)), "e")
	exponent, err := strconv.Atoi(power)
	if err != nil || max(exponent, -exponent) > maxExponent || len(digits) > maxExponent {
		return string(value)
	}
	number, ok := new(big.Rat).SetString(string(value))
	if !ok {
		return string(value)
	}
	decimals, _ := number.FloatPrec()
	return number.FloatString(decimals)
}

// inMedia gives a value as a document of the given content type.
func inMedia(value domain.JSON, media string) string {
	if domain.IsJSON(media) {
		return string(value)
	}
	return text(value)
}

func invalid(format string, args ...any) error {
	return domain.Errorf(domain.ValidationError, format, args...)
}
