package mcp

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/faultline/faultline/internal/ops"
	"github.com/faultline/faultline/internal/session"
	"github.com/faultline/faultline/internal/tokens"
	"github.com/faultline/faultline/internal/words"
)

const (
	defaultBudget = 2000
	// perLine is how many items share a line, so that a page can end near anywhere.
	perLine = 12
)

// reply is text for an agent. Each page has all of its head, and some of its lines.
type reply struct {
	head  []string
	lines []line
	// verbatim stands for the lines where the operation has kept to the budget itself.
	verbatim string
}

// line has the heading that it is under, which a page repeats if it begins there.
type line struct{ heading, text string }

// ask runs an operation, and begins the reply.
func ask[Request, Result any](ctx context.Context, w *session.Session, op session.Operation[Request, Result], request Request) (*Result, *reply, error) {
	result, origin, err := session.Ask(ctx, w, op, request)
	return result, &reply{head: []string{title(w, origin)}}, err
}

func title(w *session.Session, origin session.Origin) string {
	return fmt.Sprintf("%s, %s", w.Workspace.Root(), origin)
}

func (r *reply) say(format string, args ...any) {
	r.head = append(r.head, fmt.Sprintf(format, args...))
}

// admit says what an answer could not take into account.
func (r *reply) admit(gaps []string, skipped []ops.Skipped) {
	if len(skipped) > 0 {
		gaps = append(gaps, fmt.Sprintf("%s that could not be read, such as %s (%s)", words.Count(len(skipped), "file"), skipped[0].File, skipped[0].Reason))
	}
	if len(gaps) > 0 {
		r.say("Not followed: %s.", strings.Join(gaps, "; "))
	}
}

func (r *reply) list(heading string, texts ...string) {
	for _, text := range texts {
		r.lines = append(r.lines, line{heading, text})
	}
}

// byFile writes items after the name of their file, which is given once for many.
func byFile[T any](items []T, describe func(T) (file, text string)) (lines []string) {
	var files []string
	texts := map[string][]string{}
	for _, item := range items {
		file, text := describe(item)
		if texts[file] == nil {
			files = append(files, file)
		}
		if !slices.Contains(texts[file], text) {
			texts[file] = append(texts[file], text)
		}
	}
	for _, file := range files {
		for some := range slices.Chunk(texts[file], perLine) {
			lines = append(lines, file+strings.Join(some, ","))
		}
	}
	return lines
}

// page returns one page, from 1.
func (r *reply) page(budget, number int) (string, error) {
	head := strings.Join(r.head, "\n") + "\n"
	if number = max(number, 1); r.verbatim != "" && number == 1 {
		return head + r.verbatim, nil
	}
	budget = cmp.Or(budget, defaultBudget)
	pages, least := r.paginate(budget - tokens.Count(head))
	switch least += tokens.Count(head); {
	case least > budget:
		return "", fmt.Errorf("a budget of %d is too small: this reply needs at least %d tokens", budget, least)
	case number > len(pages):
		return "", fmt.Errorf("there is no page %d: this reply has %s", number, words.Count(len(pages), "page"))
	case number < len(pages):
		return head + pages[number-1] + more(number, len(pages)), nil
	}
	return head + pages[number-1], nil
}

func more(page, pages int) string {
	return fmt.Sprintf("[page %d of %d; for more, ask again with page=%d]\n", page, pages, page+1)
}

// paginate also returns the least room in which every line has a page.
func (r *reply) paginate(room int) (pages []string, least int) {
	footer := tokens.Count(more(len(r.lines), len(r.lines)))
	var page strings.Builder
	used, heading := 0, ""
	for _, l := range r.lines {
		text, under := l.text+"\n", ""
		if l.heading != "" {
			text, under = " "+text, l.heading+"\n"
		}
		alone := tokens.Count(under + text)
		cost := alone
		if least = max(least, alone+footer); l.heading == heading {
			cost = tokens.Count(text)
		}
		if used > 0 && used+cost+footer > room {
			pages = append(pages, page.String())
			page.Reset()
			used, heading, cost = 0, "", alone
		}
		if l.heading != heading {
			page.WriteString(under)
		}
		page.WriteString(text)
		used, heading = used+cost, l.heading
	}
	return append(pages, page.String()), least
}
