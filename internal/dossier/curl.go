package dossier

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/faultline/faultline/internal/endpoint"
)

func (e *Example) curl() string {
	words := []string{"curl"}
	add := func(flag, value string) { words = append(words, flag, value) }
	if strings.ContainsAny(e.URL, "{}[]") {
		words = append(words, "--globoff")
	}
	if e.Method != "GET" {
		add("-X", quote(e.Method))
	}
	url := quote(e.URL)
	if before, after, found := strings.Cut(e.URL, "%24TOKEN"); found {
		url = withToken(before + token + after)
	}
	words = append(words, `"$BASE_URL"`+url)
	for _, name := range slices.Sorted(maps.Keys(e.Headers)) {
		if name == authorization && e.account != "" {
			add("-u", quote(e.account))
		} else {
			add("-H", withToken(name+": "+text(e.Headers[name])))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(e.Cookies)) {
		add("-b", withToken(name+"="+text(e.Cookies[name])))
	}
	fields, _ := e.Body.(map[string]any)
	switch form := formOf(fields); {
	case e.Body == nil:
	case e.Encoding == endpoint.Form:
		add("--data-raw", quote(form.Encode()))
	case e.Encoding == endpoint.Multipart:
		for _, name := range slices.Sorted(maps.Keys(form)) {
			for _, value := range form[name] {
				if value == sampleFile.Name {
					add("-F", quote(name+"=@"+value))
				} else {
					add("--form-string", quote(name+"="+value))
				}
			}
		}
	default:
		add("-H", quote("Content-Type: "+string(endpoint.JSON)))
		add("--data-raw", quote(encode(e.Body)))
	}
	return strings.Join(words, " ")
}

// quote makes one word of any text.
func quote(text string) string {
	if text != "" && strings.Trim(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") == "" {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

// withToken is quote, but lets the shell fill in the token.
func withToken(text string) string {
	before, after, found := strings.Cut(text, token)
	if !found {
		return quote(text)
	}
	return strings.TrimSuffix(quote(before)+`"`+token+`"`+quote(after), "''")
}

func encode(value any) string {
	var b strings.Builder
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	if encoder.Encode(value) != nil {
		return "null" // only for a number that JSON lacks
	}
	return strings.TrimSuffix(b.String(), "\n")
}
