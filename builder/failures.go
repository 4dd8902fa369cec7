package builder

import (
	"context"
	"errors"
	"regexp"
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

// asArguments respells the flags that the sources' messages name.
var asArguments = strings.NewReplacer("--base-url", "base_url", "--profile", "profile", "--mode", "mode", "--max-pages", "max_pages",
	"put a token in MCPGEN_UPSTREAM_TOKEN", "use auth_provider")

// ownCredentials is the advice, at the end of a message, that only works for a server run on its own.
var ownCredentials = regexp.MustCompile(`; [^;]*(MCPGEN_(USERNAME|UPSTREAM_TOKEN|OAUTH_)|mcpgen login)[^;]*$`)

// respell gives a message of the sources or the runtime in the builder's terms.
func respell(message string) string {
	return ownCredentials.ReplaceAllString(asArguments.Replace(message),
		"; a hosted server signs in only by its auth_provider, such as the name of a secret in the operator's --secrets file")
}

// respelling is an adapter that does the same for a hosted server's failures.
func respelling(_ *domain.Service, _ domain.Settings, ports *domain.Ports) error {
	for _, port := range []*domain.Runner{&ports.API, &ports.Web} {
		if *port != nil {
			*port = respellingRunner{*port}
		}
	}
	return nil
}

type respellingRunner struct{ domain.Runner }

func (r respellingRunner) Run(ctx context.Context, call domain.Call) (domain.Reply, error) {
	reply, err := r.Runner.Run(ctx, call)
	if _, ours := errors.AsType[*domain.Error](err); ours && ownCredentials.MatchString(err.Error()) {
		err = explain(err)
	}
	return reply, err
}

// explain gives a source's failure the code that a caller can act on.
func explain(err error) error {
	explained := domain.Error{Code: domain.UpstreamError}
	if cause, ok := errors.AsType[*domain.Error](err); ok {
		explained = *cause
	} else if plan.ExitOf(err) != plan.ExitFailure {
		explained.Code = domain.ValidationError
	}
	explained.Message = respell(err.Error())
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
