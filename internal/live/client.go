package live

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"net/url"
	"strings"

	"github.com/faultline/faultline/internal/dossier"
	"github.com/faultline/faultline/internal/endpoint"
)

// Client sends the examples of dossiers, as they are after a trip through JSON.
type Client struct {
	server    *Server
	responses map[string]any // by route
}

// Client returns one that has sent nothing yet.
func (s *Server) Client() *Client { return &Client{s, map[string]any{}} }

// Prepare calls the routes that a dossier needs first.
func (c *Client) Prepare(ctx context.Context, d *dossier.Dossier) error {
	for _, need := range d.Needs {
		if err := c.Call(ctx, need.Method, need.Path, need.Example); err != nil {
			return err
		}
	}
	return nil
}

// Call fills an example with what it takes from earlier responses, sends it, and wants a 2xx.
func (c *Client) Call(ctx context.Context, method, path string, e *dossier.Example) error {
	if err := c.fill(e); err != nil {
		return err
	}
	status, answer, err := c.Send(ctx, path, e)
	if err != nil {
		return err
	}
	if status/100 != 2 {
		return fmt.Errorf("%s %s with %v: %d %s", e.Method, path, e.Body, status, answer)
	}
	var decoded any
	if json.Unmarshal(answer, &decoded) == nil {
		c.responses[method+" "+path] = decoded
	}
	return nil
}

func (c *Client) fill(e *dossier.Example) error {
	places := map[endpoint.Place]any{
		endpoint.InPath: e.Parameters, endpoint.InQuery: e.Query, endpoint.InHeader: e.Headers, endpoint.InCookie: e.Cookies, endpoint.InBody: e.Body,
	}
	for _, take := range e.Takes {
		value := c.responses[take.Route]
		for _, name := range take.From {
			object, _ := value.(map[string]any)
			value = object[name]
		}
		if value == nil {
			return fmt.Errorf("%s gave no %v: %v", take.Route, take.From, c.responses[take.Route])
		}
		if take.Scheme != "" {
			value = fmt.Sprint(take.Scheme, " ", value)
		}
		put(places[take.In], take.Into, value)
	}
	return nil
}

func put(holder any, path []string, value any) any {
	if len(path) == 0 {
		return value
	}
	switch h := holder.(type) {
	case map[string]any:
		h[path[0]] = put(h[path[0]], path[1:], value)
	case []any:
		h[0] = put(h[0], path[1:], value)
	}
	return holder
}

// Send sends an example as it stands.
func (c *Client) Send(ctx context.Context, path string, e *dossier.Example) (status int, answer []byte, err error) {
	query := url.Values{}
	for name, value := range e.Parameters {
		path = strings.ReplaceAll(path, "{"+name+"}", url.PathEscape(fmt.Sprint(value)))
	}
	for name, value := range e.Query {
		query.Set(name, fmt.Sprint(value))
	}
	body, contentType, err := encodeBody(e)
	if err != nil {
		return 0, nil, err
	}
	request, err := http.NewRequestWithContext(ctx, e.Method, c.server.URL+path+"?"+query.Encode(), bytes.NewReader(body))
	if err != nil {
		return 0, nil, err
	}
	request.Header.Set("Content-Type", contentType)
	for name, value := range e.Headers {
		request.Header.Set(name, fmt.Sprint(value))
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0, nil, err
	}
	defer response.Body.Close()
	answer, err = io.ReadAll(response.Body)
	return response.StatusCode, answer, err
}

func encodeBody(e *dossier.Example) (body []byte, contentType string, err error) {
	fields, _ := e.Body.(map[string]any)
	switch {
	case e.Body == nil:
		return nil, string(endpoint.JSON), nil
	case e.Encoding == endpoint.Form:
		form := url.Values{}
		for name, value := range fields {
			form.Set(name, fmt.Sprint(value))
		}
		return []byte(form.Encode()), string(e.Encoding), nil
	case e.Encoding == endpoint.Multipart:
		return encodeParts(fields)
	}
	body, err = json.Marshal(e.Body)
	return body, string(endpoint.JSON), err
}

func encodeParts(fields map[string]any) (body []byte, contentType string, err error) {
	var buffer bytes.Buffer
	form := multipart.NewWriter(&buffer)
	for name, value := range fields {
		var part io.Writer
		if file, ok := value.(map[string]any); ok {
			part, err = form.CreateFormFile(name, fmt.Sprint(file["file"]))
			value = "example"
		} else {
			part, err = form.CreateFormField(name)
		}
		if err != nil {
			return nil, "", err
		}
		fmt.Fprint(part, value)
	}
	err = form.Close()
	return buffer.Bytes(), form.FormDataContentType(), err
}

// ThroughJSON returns a copy of a dossier or an example, as an agent would get it.
func ThroughJSON[T any](original *T) (*T, error) {
	data, err := json.Marshal(original)
	if err != nil {
		return nil, err
	}
	decoded := new(T)
	return decoded, json.Unmarshal(data, decoded)
}
