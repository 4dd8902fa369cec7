package docs

import (
	"strings"

	"mcpgen/crawl/document"
)

// evidence is what the examples in a span show. It tells inputs from the fields
// of a reply where no label does.
type evidence struct {
	// sent and received hold the names in example requests, and in other listings.
	sent, received map[string]bool
	// body is the block of an unlabelled listing that is the request's body, or -1.
	// It is the example under the body's label, or a reply follows it, or it stands
	// right under the request and is unlike a reply.
	body int
}

var (
	jsonKey  = lazily(`"([\w-]+)"\s*:`)
	replyKey = lazily(`"(_?id|ok|success|status|result|error|code|message|data|created\w*)"\s*:`)
)

func (s span) evidence() evidence {
	facts := evidence{sent: map[string]bool{}, received: map[string]bool{}, body: -1}
	for _, m := range s.mentions() {
		for _, f := range m.sent() {
			facts.sent[f.name] = true
		}
	}
	p, first, answered, sending := s.page, -1, false, false
	for at := s.start; at < s.end; at++ {
		block := p.Blocks[at]
		if block.Kind != document.Code {
			if answered = answered || p.roles[at] == ofResponse; p.roles[at] != ofExample && p.roles[at] != unlabelled {
				sending = p.roles[at] == ofBody || p.roles[at] == ofParams && sending
			}
			continue
		}
		if p.roles[at] == ofResponse || strings.HasPrefix(block.Text, "HTTP/") {
			facts.body, answered = first, true
		} else if first < 0 && !answered && strings.HasPrefix(block.Text, "{") && len(facts.sent) == 0 {
			if first = at; sending || len(span{p, at - 1, at}.mentions()) > 0 && !replyKey.MatchString(block.Text) {
				facts.body = at
			}
		}
		for _, key := range jsonKey.FindAllStringSubmatch(block.Text[:min(len(block.Text), maxSample)], -1) {
			facts.received[key[1]] = true
		}
	}
	return facts
}

func share(fields []field, names map[string]bool) float64 {
	known := 0
	for _, f := range fields {
		if names[f.name] {
			known++
		}
	}
	return float64(known) / float64(max(1, len(fields)))
}

// sends reports whether examples send some of a list, and receive no more of it.
func (e evidence) sends(fields []field) bool {
	sent := share(fields, e.sent)
	return sent > 0 && sent >= share(fields, e.received)
}

// accept decides on a list that has no label. likely is what its layout suggests.
func (e evidence) accept(fields []field, method string, likely bool) bool {
	// The reply to a write repeats what was sent, so only its examples can speak against the list.
	echoed := hasBody(method) && (len(e.sent) == 0 || share(fields, e.sent) > 0)
	return e.sends(fields) || likely && (echoed || share(fields, e.received) < 0.7)
}
