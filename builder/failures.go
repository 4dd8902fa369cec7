package builder

import (
	"errors"
	"strings"

	"mcpgen/builder/store"
	"mcpgen/plan"
	"mcpgen/templates/domain"
)

// invalid refuses a call for its arguments.
func invalid(format string, args ...any) error {
	return domain.Errorf(domain.ValidationError, format, args...)
}

func notASpec(cause error) error {
	return invalid("that is not an OpenAPI or Swagger spec (%v); for documentation or a website, use create_mcp_from_url", cause)
}

// asArguments respells the flags and variables that the sources' messages name.
var asArguments = strings.NewReplacer("--base-url", "base_url", "--profile", "profile", "--mode", "mode", "--max-pages", "max_pages",
	"put a token in MCPGEN_UPSTREAM_TOKEN", "use auth_provider")

// explain gives a source's failure the code that a caller can act on.
func explain(err error) error {
	explained := domain.Error{Code: domain.UpstreamError}
	if cause, ok := errors.AsType[*domain.Error](err); ok {
		explained = *cause
	} else if plan.ExitOf(err) != plan.ExitFailure {
		explained.Code = domain.ValidationError
	}
	explained.Message = asArguments.Replace(err.Error())
	return &explained
}

// stored gives a failure of the store in words for a caller. The database's own
// message is for the operator alone.
func (b *Builder) stored(err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, store.ErrNotFound):
		return invalid("there is no server with that id; list_openapi_mcp_servers gives the ids")
	case errors.Is(err, store.ErrChanged):
		return &domain.Error{Code: domain.ValidationError, Retryable: true,
			Message: "another call changed the server meanwhile, so this one changed nothing; try again"}
	}
	b.config.Settings.Log.Error("the database failed", "error", err)
	return &domain.Error{Code: domain.InternalError, Retryable: true, Message: "the builder's database failed; try again, or ask its operator to read the log"}
}
