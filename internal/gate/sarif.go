package gate

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"net/url"
	"slices"
	"strings"

	"github.com/faultline/faultline/internal/ops"
)

const (
	sarifSchema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
	homePage    = "https://github.com/faultline/faultline"
	findingsDoc = homePage + "/blob/main/docs/impact.md#findings"
)

// object is a part of a SARIF log. Few of the format's many properties are needed, and each in one place.
type object = map[string]any

// WriteSARIF writes a log in SARIF 2.1.0.
func WriteSARIF(w io.Writer, c Check) error {
	descriptors, results, notifications := []object{}, []object{}, []object{}
	var codes []string
	changes, prints := c.changesByID(), fingerprints{}
	for _, f := range slices.Concat(c.remarks(), c.Silenced) {
		if !slices.Contains(codes, f.Code) {
			codes, descriptors = append(codes, f.Code), append(descriptors, descriptor(f.Code))
		}
		result := c.result(f, changes)
		result["ruleIndex"] = slices.Index(codes, f.Code)
		result["partialFingerprints"] = object{"faultline/v1": prints.next(c.Folder, f)}
		results = append(results, result)
	}
	for _, gap := range c.allGaps() {
		notifications = append(notifications, object{"level": "note", "message": message("Not checked: " + gap)})
	}
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(object{"$schema": sarifSchema, "version": "2.1.0", "runs": []object{{
		"tool":        object{"driver": object{"name": "Faultline", "version": c.Version, "informationUri": homePage, "rules": descriptors}},
		"invocations": []object{{"executionSuccessful": true, "toolExecutionNotifications": notifications}},
		"columnKind":  "utf16CodeUnits",
		"results":     results,
		"properties":  object{"base": c.Base},
	}}})
}

func descriptor(code string) object {
	r := ruleFor(code)
	help := r.cure
	if code != routeChanged && code != syntaxError && code != forbidden {
		help += fmt.Sprintf(` If it is as meant, add the comment "faultline: ignore[%s]" and a reason to the line.`, code)
	}
	return object{
		"id": code, "helpUri": findingsDoc,
		"shortDescription": message(r.summary), "fullDescription": message(r.summary + ". " + r.cure), "help": message(help),
	}
}

func (c Check) result(f ops.Finding, changes map[string]ops.Change) object {
	region := object{"startLine": max(f.Line, 1)}
	if f.Column > 0 {
		region["startColumn"], region["endLine"], region["endColumn"] = f.Column, f.EndLine, f.EndColumn
	}
	site := c.location(f.File, region)
	result := object{"ruleId": f.Code, "level": Severity(f.Score), "message": message(f.Message), "locations": []object{site}, "suppressions": []object{}}
	if f.Reason != "" {
		result["suppressions"] = []object{{"kind": "inSource", "justification": f.Reason}}
	}
	if cause, ok := changes[f.Cause]; ok {
		related := c.note(cause.File, cause.Line, Name(cause.ID)+" "+Describe(cause))
		if isGone(cause) {
			related["physicalLocation"] = c.location(cause.File, nil)["physicalLocation"]
		}
		related["id"] = 1
		result["relatedLocations"] = []object{related}
	}
	if len(f.Steps) > 0 {
		var flow []object
		for _, step := range f.Steps {
			flow = append(flow, object{"location": c.note(step.File, step.Line, step.Text)})
		}
		flow = append(flow, object{"location": c.note(f.File, f.Line, f.Message)})
		result["codeFlows"] = []object{{"threadFlows": []object{{"locations": flow}}}}
	}
	return result
}

func (c Check) note(file string, line int, text string) object {
	location := c.location(file, object{"startLine": max(line, 1)})
	location["message"] = message(text)
	return location
}

func (c Check) location(file string, region object) object {
	// A colon would make a scheme of the first folder.
	uri := strings.ReplaceAll((&url.URL{Path: c.path(file)}).EscapedPath(), ":", "%3A")
	physical := object{"artifactLocation": object{"uri": uri, "uriBaseId": "%SRCROOT%"}}
	if region != nil {
		physical["region"] = region
	}
	return object{"physicalLocation": physical}
}

// In a message, braces mark placeholders, and "[text](target)" is a link.
var (
	braces   = strings.NewReplacer("{", "{{", "}", "}}")
	brackets = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`)
)

func message(text string) object {
	// Not every reader takes these escapes away, so they are kept for where they matter.
	if strings.Contains(text, "](") {
		text = brackets.Replace(text)
	}
	return object{"text": braces.Replace(visible(text))}
}

// fingerprints name each finding by what stays as lines move and messages are
// reworded. It counts those that are alike.
type fingerprints map[string]int

func (seen fingerprints) next(folder string, f ops.Finding) string {
	sum := sha256.Sum256([]byte(strings.Join([]string{folder, f.File, f.Owner, f.Code, f.Cause}, "\x00")))
	name := fmt.Sprintf("%x", sum[:12])
	seen[name]++
	return fmt.Sprintf("%s:%d", name, seen[name])
}
