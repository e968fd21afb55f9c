package main

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/cookiejar"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/faultline/faultline/internal/live"
)

// Its sessions, forms and mail are more than a dossier describes, so its requests are written out.
//
//go:embed microblog.txt
var microblogScript string

var (
	stepPattern  = regexp.MustCompile(`^\s+(ok )?(\d+)\s+(\S+)\s+(\S+)\s*(.*)$`)
	resetPattern = regexp.MustCompile(`/reset_password/(\S+)`)
)

func followScript(ctx context.Context, r *recorder, start live.Starter, data string) (err error) {
	server, err := live.Serve(ctx, start, data)
	if err != nil {
		return err
	}
	defer func() {
		if output := server.Stop(); err != nil {
			err = fmt.Errorf("%w\n%s", err, output)
		}
	}()
	v := visitors{url: server.URL, mailbox: filepath.Join(data, "mail.txt"), jars: map[string]http.CookieJar{}}
	var route string
	for line := range strings.SplitSeq(microblogScript, "\n") {
		step := stepPattern.FindStringSubmatch(line)
		if step == nil {
			route = line // or a comment, which no step follows
			continue
		}
		ok, want, visitor, url, body := step[1] != "", step[2], step[3], step[4], step[5]
		method, _, _ := strings.Cut(route, " ")
		err := r.record(ctx, route, func() (bool, error) {
			status, err := v.send(ctx, visitor, method, url, body)
			if err == nil && strconv.Itoa(status) != want {
				err = fmt.Errorf("got %d", status)
			}
			return ok, err
		})
		if err != nil {
			return fmt.Errorf("%s, %q: %w", route, line, err)
		}
	}
	return nil
}

// visitors keeps what those of the script have been given.
type visitors struct {
	url, mailbox string
	jars         map[string]http.CookieJar
	Token        string
}

func (v *visitors) send(ctx context.Context, visitor, method, url, body string) (status int, err error) {
	if strings.Contains(url, "{reset}") {
		mail, err := os.ReadFile(v.mailbox)
		link := resetPattern.FindSubmatch(mail)
		if link == nil {
			return 0, errors.Join(errors.New("no mail has a link to reset a password"), err)
		}
		url = strings.Replace(url, "{reset}", string(link[1]), 1)
	}
	request, err := http.NewRequestWithContext(ctx, method, v.url+url, strings.NewReader(body))
	if err != nil {
		return 0, err
	}
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	if json.Valid([]byte(body)) {
		request.Header.Set("Content-Type", "application/json")
	}
	if !strings.HasPrefix(url, "/api/") && !json.Valid([]byte(body)) {
		request.Header.Set("Accept", "text/html")
	}
	if name, password, isBasic := strings.Cut(visitor, ":"); isBasic {
		request.SetBasicAuth(name, password)
	} else if visitor == "token" {
		request.Header.Set("Authorization", "Bearer "+v.Token)
	}
	if v.jars[visitor] == nil {
		if v.jars[visitor], err = cookiejar.New(nil); err != nil {
			return 0, err
		}
	}
	// Where a redirect leads is another route.
	client := http.Client{Jar: v.jars[visitor], CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if err != nil {
		return 0, err
	}
	defer response.Body.Close()
	if url == "/api/tokens" && response.StatusCode == http.StatusOK {
		err = json.NewDecoder(response.Body).Decode(v)
	}
	return response.StatusCode, err
}
