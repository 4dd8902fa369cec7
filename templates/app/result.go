package app

import (
	"fmt"
	"strings"

	"mcpgen/templates/app/compact"
	"mcpgen/templates/domain"
)

// MaxMessageBytes bounds one MCP message.
const MaxMessageBytes = 16 << 20

const (
	// maxResultBytes bounds an envelope.
	maxResultBytes = 16000
	// maxMediaBytes leaves room in a message for Base64 and the envelope.
	maxMediaBytes = MaxMessageBytes/4*3 - 4*maxResultBytes
	// bareEnvelope is the size of an envelope that has only data and a URL, without them.
	bareEnvelope = len(`{"status":"success","data":,"url":""}`)
	// fullEnvelope also allows for a count, notes, and a cursor's seal and numbers.
	fullEnvelope = 512
	// maxMessageChars bounds an error's message.
	maxMessageChars = 4000
)

// dataRoom is the size that a reply's data may have in an envelope.
func dataRoom(reply domain.Reply) int {
	return max(maxResultBytes-fullEnvelope-wholeSteps(len(reply.URL)), maxResultBytes/4)
}

func success(envelope domain.Envelope, media *domain.Media) domain.Result {
	// The data is tidy already, and encoding it would read it all again.
	data := envelope.Data
	envelope.Status, envelope.Data = "success", "0"
	frame, _ := domain.Encode(envelope) // the other fields are strings and numbers
	before, after, _ := strings.Cut(string(frame), `"data":0`)
	text := domain.JSON(before + `"data":` + string(data) + after)
	return domain.Result{JSON: text, Structured: text, Media: media}
}

func successOf[T any](data T) (domain.Result, error) {
	encoded, err := domain.Encode(data)
	return success(domain.Envelope{Data: encoded}, nil), err
}

func (a *App) failure(caller domain.Caller, tool *domain.Tool, err error) domain.Result {
	scrubber := a.scrubber(caller)
	failure := *domain.AsError(err, domain.InternalError)
	failure.Message = fmt.Sprintf("%.*s", max(maxMessageChars, 2*a.settings.ErrorExcerptChars), scrubber.Text(failure.Message))
	if fields := failure.Fields; fields != nil {
		failure.Fields = make(map[string]string, len(fields))
		for name, message := range fields {
			failure.Fields[name] = scrubber.Text(message)
		}
	}
	text, _ := domain.Encode(domain.Envelope{Status: "error", Error: &failure}) // it holds only strings and numbers
	result := domain.Result{JSON: text, Err: &failure}
	// Clients hold structured content to the output schema even in an error.
	if tool == nil || tool.Output == "" {
		result.Structured = text
	}
	return result
}

func (a *App) scrubber(caller domain.Caller) compact.Scrubber {
	if a.ports.Upstream == nil {
		return compact.Scrubber{}
	}
	return compact.NewScrubber(a.ports.Upstream.Secrets(caller))
}
