package dossier_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"mime/multipart"
	"net"
	"net/http"
	"net/url"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/faultline/faultline/index"
	"github.com/faultline/faultline/internal/dossier"
	"github.com/faultline/faultline/internal/endpoint"
	"github.com/faultline/faultline/internal/ops"
)

// A starter returns the command that serves an application on a loopback port, with its data in an empty folder.
type starter func(t *testing.T, port int, data string) *exec.Cmd

// callEveryRoute sends each route's prerequisites and example, to a server of its own, and wants a 2xx for all.
func callEveryRoute(t *testing.T, root string, routes int, start starter) {
	t.Helper()
	t.Setenv("FAULTLINE_CACHE_DIR", t.TempDir())
	workspace, err := index.Open(root, index.Options{})
	must(t, err)
	t.Cleanup(func() { must(t, workspace.Close()) })
	snapshot, err := workspace.Snapshot(t.Context())
	must(t, err)
	if found := snapshot.Graph().Routes(); len(found) != routes {
		t.Fatalf("found the routes %v, want %d", found, routes)
	}
	compiler := (&ops.Service{Workspace: workspace}).Dossiers(snapshot)
	for _, route := range snapshot.Graph().Routes() {
		t.Run(route.String(), func(t *testing.T) {
			t.Parallel()
			// Through JSON, as an agent would get it.
			var d dossier.Dossier
			must(t, json.Unmarshal(marshal(t, compiler.Of(route)), &d))
			c := client{base: serve(t, start), responses: map[string]any{}}
			for _, need := range d.Needs {
				c.send(t, need.Method, need.Path, need.Example)
			}
			c.send(t, d.Method, d.Path, d.Example)
		})
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func marshal(t *testing.T, v any) []byte {
	t.Helper()
	data, err := json.Marshal(v)
	must(t, err)
	return data
}

func serve(t *testing.T, start starter) string {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	must(t, err)
	address := listener.Addr().String()
	must(t, listener.Close())
	port, err := strconv.Atoi(address[strings.LastIndexByte(address, ':')+1:])
	must(t, err)

	var output bytes.Buffer
	server := start(t, port, t.TempDir())
	server.Stdout, server.Stderr = &output, &output
	must(t, server.Start())
	ended := make(chan error, 1)
	go func() { ended <- server.Wait() }()
	t.Cleanup(func() {
		_ = server.Process.Kill() // it may have ended
		if <-ended; t.Failed() {
			t.Log(output.String())
		}
	})
	for deadline := time.Now().Add(2 * time.Minute); len(ended) == 0 && time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", address); err == nil {
			must(t, conn.Close())
			return "http://" + address
		}
	}
	t.Fatal("the server did not start")
	return ""
}

type client struct {
	base      string
	responses map[string]any
}

func (c client) send(t *testing.T, method, path string, e *dossier.Example) {
	t.Helper()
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
			t.Fatalf("%s gave no %v: %v", take.Route, take.From, c.responses[take.Route])
		}
		if take.Scheme != "" {
			value = fmt.Sprint(take.Scheme, " ", value)
		}
		put(places[take.In], take.Into, value)
	}
	target, query := path, url.Values{}
	for name, value := range e.Parameters {
		target = strings.ReplaceAll(target, "{"+name+"}", url.PathEscape(fmt.Sprint(value)))
	}
	for name, value := range e.Query {
		query.Set(name, fmt.Sprint(value))
	}
	body, contentType := encodeBody(t, e)
	request, err := http.NewRequestWithContext(t.Context(), e.Method, c.base+target+"?"+query.Encode(), bytes.NewReader(body))
	must(t, err)
	request.Header.Set("Content-Type", cmp.Or(contentType, string(endpoint.JSON)))
	for name, value := range e.Headers {
		request.Header.Set(name, fmt.Sprint(value))
	}
	response, err := http.DefaultClient.Do(request)
	must(t, err)
	defer func() { must(t, response.Body.Close()) }()
	answer, err := io.ReadAll(response.Body)
	must(t, err)
	if response.StatusCode/100 != 2 {
		t.Fatalf("%s %s with %s: %s %s", e.Method, target, body, response.Status, answer)
	}
	var decoded any
	if json.Unmarshal(answer, &decoded) == nil {
		c.responses[method+" "+path] = decoded
	}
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

func encodeBody(t *testing.T, e *dossier.Example) (body []byte, contentType string) {
	t.Helper()
	fields, _ := e.Body.(map[string]any)
	switch {
	case e.Body == nil:
		return nil, ""
	case e.Encoding == endpoint.Form:
		form := url.Values{}
		for name, value := range fields {
			form.Set(name, fmt.Sprint(value))
		}
		return []byte(form.Encode()), string(e.Encoding)
	case e.Encoding == endpoint.Multipart:
		var buffer bytes.Buffer
		form := multipart.NewWriter(&buffer)
		for name, value := range fields {
			if file, ok := value.(map[string]any); ok {
				part, err := form.CreateFormFile(name, fmt.Sprint(file["file"]))
				must(t, err)
				_, err = io.WriteString(part, "example")
				must(t, err)
			} else {
				must(t, form.WriteField(name, fmt.Sprint(value)))
			}
		}
		must(t, form.Close())
		return buffer.Bytes(), form.FormDataContentType()
	}
	return marshal(t, e.Body), string(e.Encoding)
}
