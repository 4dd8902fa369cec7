package docs

import (
	"slices"
	"strings"
)

// readMessage takes the query, headers and body that follow a request line.
func (m *mention) readMessage(lines []string) {
	for i, line := range lines {
		line = strings.Replace(strings.TrimSpace(line), "[&", "&", 1)
		if strings.HasPrefix(line, "?") || strings.HasPrefix(line, "&") {
			m.query = append(slices.Clip(m.query), parsePairs(line[1:])...)
		} else if header := headerLine.FindStringSubmatch(line); header != nil {
			m.addHeader(header[1], header[2])
		} else if line != "" {
			end := i
			for end < len(lines) && !strings.HasPrefix(lines[end], "HTTP/") && !requestStart.MatchString(lines[end]) {
				end++
			}
			if m.method != "GET" {
				m.setBody(strings.TrimSpace(strings.Join(lines[i:end], "\n")))
			}
			return
		}
	}
}

func (m *mention) addHeader(name, value string) {
	switch strings.ToLower(name) {
	case "host":
		if m.origin == "" {
			if t, ok := parseTarget(value+"/", true); ok && t.origin != "" {
				m.origin = t.origin
			} else {
				m.origin = anyHost
			}
		}
	case "content-type":
		m.media = mediaName.FindString(strings.ToLower(value))
	default:
		m.headers = append(m.headers, pair{name, value})
	}
}

var mediaName = lazily(`^[a-z]+/[\w.+-]+`)

var (
	formText = lazily(`^[\w.%\[\]-]+=`)
	formPart = lazily(`(?i)form-data; name="([\w.\[\]-]+)"(; filename)?`)
)

func (s *sample) setBody(body string) {
	if formText.MatchString(body) {
		s.parts = append(s.parts, parsePairs(body)...)
	} else if parts := formPart.FindAllStringSubmatch(body, near); parts != nil {
		s.media = multipartMedia
		for _, part := range parts {
			s.parts = append(s.parts, pair{part[1], strings.Replace(part[2], "; ", "@", 1)})
		}
	} else {
		s.body = body
	}
}
