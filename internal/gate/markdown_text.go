package gate

import (
	"regexp"
	"strings"
)

// maxText bounds, in characters, each name, path or message of a summary.
const maxText = 300

var (
	// plainWord matches what means nothing to Markdown, nor to GitHub, which
	// makes mentions, links and emoji even of escaped text.
	plainWord = regexp.MustCompile(`^["(]*[\pL\pN]*(?:'s|(?:-\pL+)*)[")]*$`)
	backticks = regexp.MustCompile("`+")
)

// prose sets as code each word that could be more than text. Most of those are names.
func prose(text string) string {
	words := strings.Fields(clip(text))
	for i, word := range words {
		if stem := strings.TrimRight(word, ",.:;"); !plainWord.MatchString(stem) {
			words[i] = code(stem) + word[len(stem):]
		}
	}
	return strings.Join(words, " ")
}

// code returns a code span, within which nothing has a meaning.
func code(text string) string {
	const maxFence = 16 // parsers give up on very long ones
	fence := "`"
	text = backticks.ReplaceAllStringFunc(clip(text), func(run string) string {
		if len(run) >= maxFence {
			run = run[:maxFence-1] + "…"
		}
		fence = max(fence, strings.TrimSuffix(run, "…")+"`")
		return run
	})
	if len(fence) > 1 {
		text = " " + text + " "
	}
	return fence + text + fence
}

func clip(text string) string {
	if runes := []rune(text); len(runes) > maxText {
		text = string(runes[:maxText-1]) + "…"
	}
	return visible(text)
}
