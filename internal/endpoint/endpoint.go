// Package endpoint says how a route is called, in terms that no framework owns.
// Its JSON is part of the route command's, and follows JSON Schema where it can.
package endpoint

import (
	"slices"

	"github.com/faultline/faultline/internal/graph"
)

// Contract is what a route takes and gives, as far as its code shows.
type Contract struct {
	Parameters []Parameter `json:"parameters"`
	// Body is nil if none is read, and of the type Unknown if nothing says what it holds.
	Body     *Schema    `json:"body"`
	Encoding Encoding   `json:"encoding,omitempty"`
	Security []Security `json:"security"`
	// Response is nil if nothing is known of it.
	Response *Schema `json:"-"`
	// Model is one whose rows the framework itself reads or writes for the route, as its method says.
	Model graph.Key `json:"-"`
}

// Encoding is the media type of a body.
type Encoding string

// The encodings.
const (
	JSON      Encoding = "application/json"
	Form      Encoding = "application/x-www-form-urlencoded"
	Multipart Encoding = "multipart/form-data"
)

// Place is where a value travels in a request.
type Place string

// The places.
const (
	InPath   Place = "path"
	InQuery  Place = "query"
	InHeader Place = "header"
	InCookie Place = "cookie"
	InBody   Place = "body"
)

// Parameter is a value outside the body.
type Parameter struct {
	In Place `json:"in"`
	Field
}

// Security is a credential that a route asks for.
type Security struct {
	// Scheme is the first word of the header, such as Bearer. A bare key has none.
	Scheme string `json:"scheme,omitempty"`
	In     Place  `json:"in"`
	Name   string `json:"name"`
	// TokenURL is where the code says that it is issued.
	TokenURL string `json:"token_url,omitempty"`
	Optional bool   `json:"optional,omitempty"`
	// Reader is the declaration that asks for it.
	Reader graph.Key `json:"-"`
}

// Bearer returns the usual token in the Authorization header.
func Bearer(reader graph.Key) Security {
	return Security{Scheme: "Bearer", In: InHeader, Name: "Authorization", Reader: reader}
}

// Type is that of a value in JSON, or File.
type Type string

// The types.
const (
	Unknown Type = "unknown"
	Object  Type = "object"
	Array   Type = "array"
	String  Type = "string"
	Integer Type = "integer"
	Number  Type = "number"
	Boolean Type = "boolean"
	File    Type = "file"
)

// Schema describes a value. An object that contains itself has no fields the second time.
type Schema struct {
	Type Type   `json:"type"`
	Name string `json:"name,omitempty"`
	// Format is such as email, uuid, uri, date, date-time, time or decimal.
	Format   string  `json:"format,omitempty"`
	Nullable bool    `json:"nullable,omitempty"`
	Fields   []Field `json:"fields,omitempty"`
	Items    *Schema `json:"items,omitempty"`

	Enum    []any  `json:"enum,omitempty"`
	Pattern string `json:"pattern,omitempty"`
	// The lengths are those of a string or an array.
	MinLength        *int     `json:"min_length,omitempty"`
	MaxLength        *int     `json:"max_length,omitempty"`
	Minimum          *float64 `json:"minimum,omitempty"`
	Maximum          *float64 `json:"maximum,omitempty"`
	ExclusiveMinimum *float64 `json:"exclusive_minimum,omitempty"`
	ExclusiveMaximum *float64 `json:"exclusive_maximum,omitempty"`
	Default          any      `json:"default,omitempty"`
	Example          any      `json:"example,omitempty"`

	// Open is set for an object that may have other fields, or be of another type.
	Open bool `json:"-"`
	// Decl is the class or variable that declares it, if one does.
	Decl graph.Key `json:"-"`
}

// Field is a member of an object, by the name that it has on the wire.
type Field struct {
	Name     string `json:"name"`
	Required bool   `json:"required"`
	Schema   Schema `json:"schema"`
	// Refers is the model or table whose id it holds, where the schema says so.
	Refers graph.Key `json:"-"`
	// Decl is the field that declares it, if one does.
	Decl     graph.Key `json:"-"`
	Evidence Evidence  `json:"-"`
}

// Evidence says how it is known that a field is there, or is required.
type Evidence uint8

// The kinds of evidence.
const (
	Stated   Evidence = iota // by a schema or a signature that is enforced
	Observed                 // in code that may not always run, or in a type that nothing enforces
	Assumed                  // it is worth sending, but nothing refuses a request without it
)

// Field returns a field of an object, or nil.
func (s *Schema) Field(name string) *Field {
	if s == nil {
		return nil
	}
	if i := slices.IndexFunc(s.Fields, func(f Field) bool { return f.Name == name }); i >= 0 {
		return &s.Fields[i]
	}
	return nil
}

// Add adds a field to an object, or replaces the one of its name.
func (s *Schema) Add(field Field) {
	if old := s.Field(field.Name); old != nil {
		*old = field
	} else {
		s.Fields = append(s.Fields, field)
	}
}

// Take adds a value to the request. What is already known of it stays, but for an unknown type.
func (c *Contract) Take(in Place, field Field) {
	if field.Schema.Type == "" {
		field.Schema.Type = Unknown
	}
	if in == InBody {
		if c.Body == nil || c.Body.Type == Unknown {
			c.Body = &Schema{Type: Object}
		}
		if old := c.Body.Field(field.Name); old == nil || old.Schema.Type == Unknown {
			c.Body.Add(field)
		}
		return
	}
	field.Required = field.Required || in == InPath
	switch i := slices.IndexFunc(c.Parameters, func(p Parameter) bool { return p.In == in && p.Name == field.Name }); {
	case i < 0:
		c.Parameters = append(c.Parameters, Parameter{in, field})
	case c.Parameters[i].Schema.Type == Unknown:
		c.Parameters[i].Field = field
	}
}

// Ask adds a credential, once.
func (c *Contract) Ask(s Security) {
	switch i := slices.IndexFunc(c.Security, func(old Security) bool { return old.In == s.In && old.Name == s.Name }); {
	case i < 0:
		c.Security = append(c.Security, s)
	case c.Security[i].Optional && !s.Optional:
		c.Security[i] = s
	}
}
