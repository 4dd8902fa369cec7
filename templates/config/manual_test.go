package config

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

func TestTheManualListsEveryVariable(t *testing.T) {
	manual, err := os.ReadFile("../../docs/configuration.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, variable := range Variables {
		if row := fmt.Sprintf("| `%s` | %s | %s |", variable.Name, variable.Default, variable.Help); !strings.Contains(string(manual), row) {
			t.Errorf("missing: %s", row)
		}
	}
}
