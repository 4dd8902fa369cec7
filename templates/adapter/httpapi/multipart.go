package httpapi

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/json"
	"mime"
	"mime/multipart"
	"net/textproto"
	"path"
	"strings"

	"golang.org/x/net/http/httpguts"

	"mcpgen/templates/app/rawjson"
	"mcpgen/templates/domain"
)

// part is one part of a multipart body. A file has a filename.
type part struct {
	name, filename, media string
	content               []byte
}

var escapeQuoted = strings.NewReplacer(`"`, "%22", "\r", "%0D", "\n", "%0A", `\`, `\\`)

func encodeMultipart(fields []input, media string) (body []byte, contentType string, err error) {
	var out bytes.Buffer
	writer := multipart.NewWriter(&out)
	for _, field := range fields {
		parts, err := partsOf(field)
		if err != nil {
			return nil, "", err
		}
		for _, p := range parts {
			content, _ := writer.CreatePart(p.header()) // writing to memory cannot fail
			_, _ = content.Write(p.content)
		}
	}
	_ = writer.Close()
	return out.Bytes(), domain.MediaType(media) + "; boundary=" + writer.Boundary(), nil
}

func (p part) header() textproto.MIMEHeader {
	disposition := `form-data; name="` + escapeQuoted.Replace(p.name) + `"`
	if p.filename != "" {
		disposition += `; filename="` + escapeQuoted.Replace(p.filename) + `"`
	}
	header := textproto.MIMEHeader{"Content-Disposition": {disposition}}
	if p.media != "" {
		header.Set("Content-Type", p.media)
	}
	return header
}

func partsOf(field input) ([]part, error) {
	var parts []part
	if field.Style != "" && !field.File {
		for _, p := range pairs(field.Param, field.value, verbatim) {
			parts = append(parts, part{name: p.name, content: []byte(p.value)})
		}
		return parts, nil
	}
	values := []rawjson.Member{{Value: field.value}}
	if field.value.IsList() && (field.File || !domain.IsJSON(field.Media)) {
		values = rawjson.Members(field.value)
	}
	for _, item := range values {
		if isAbsent(item.Value) {
			continue
		}
		p := part{media: field.Media}
		if field.File {
			var err error
			if p, err = readFile(field.Arg, item.Value, field.Media); err != nil {
				return nil, err
			}
		} else {
			if item.Value.IsObject() || item.Value.IsList() {
				p.media = cmp.Or(p.media, "application/json")
			}
			p.content = []byte(inMedia(item.Value, p.media))
		}
		p.name = field.WireName()
		parts = append(parts, p)
	}
	return parts, nil
}

// readFile takes a file from an argument: text, or an object that describes it.
// It never opens a path, since a model must not read this machine's files.
func readFile(arg string, value domain.JSON, declared string) (part, error) {
	var file struct {
		Filename  string  `json:"filename"`
		MediaType string  `json:"media_type"`
		Text      *string `json:"text"`
		Base64    *string `json:"base64"`
	}
	if !value.IsObject() {
		file.Text = new(value.Text())
	} else if json.Unmarshal([]byte(value), &file) != nil || (file.Text == nil) == (file.Base64 == nil) {
		return part{}, invalid("%s is a file: give it either text or base64", arg)
	}
	if !httpguts.ValidHeaderFieldValue(file.MediaType) {
		return part{}, invalid("%s.media_type is not a content type", arg)
	}
	if strings.ContainsAny(declared, "*,") {
		declared = ""
	}
	p := part{
		filename: cmp.Or(file.Filename, arg),
		media:    cmp.Or(file.MediaType, declared, mime.TypeByExtension(path.Ext(file.Filename)), "application/octet-stream"),
	}
	if file.Text != nil {
		p.content = []byte(*file.Text)
		return p, nil
	}
	var err error
	if p.content, err = base64.StdEncoding.DecodeString(*file.Base64); err != nil {
		return part{}, invalid("%s.base64 is not base64: %v", arg, err)
	}
	return p, nil
}
