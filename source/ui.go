package source

import (
	"context"
	"errors"
	"net/url"

	"mcpgen/plan"
)

func (r reading) fromUI(context.Context, *url.URL) (*plan.Plan, error) {
	return nil, errors.New("UI mode is not available in this build")
}
