package digest

import (
	"slices"
	"strings"
	"unicode"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/text/lazy"
	"github.com/hailmux/hailmux/internal/text/plain"
)

// A session that has no name is called after the first thing that the person
// asked for. Until there is one, the first of the best kind so far stands in.
const (
	rankShell       = iota + 1 // a command typed after "!"
	rankRemark                 // a greeting, a reply, or only an attachment
	rankBareCommand            // a command without arguments, which the model has answered
	rankRequest
)

var (
	attachmentNote = lazy.Regexp(`\[(?:Image|Pasted text)[ :][^\]\n]*\]|</?image\b[^>\n]*>`)
	pastedText     = lazy.Regexp(`(?s)<pasted_content id="\w+">(.*?)</pasted_content[^>]*>`)
	// answerToDialog is what an agent writes for a person who has chosen from its options.
	answerToDialog = lazy.Regexp(`^<\w*_reply>`)
)

// These lists are words between spaces.
const (
	replyWords  = " y n yes no yeah yep nope ok okay sure thanks "
	fillerWords = replyWords + "hi hello hey there please thank you go on ahead continue proceed do it that again "
)

// addTitle looks in a message for a better title than the file has.
func (f *fold) addTitle(m agent.Message) {
	if f.PromptRank == rankRequest {
		return
	}
	switch {
	case m.Kind == api.MessagePrompt:
		f.Carry.Command = ""
		f.offerTitle(promptTitle(m.Text, f.Carry.Answered))
	case m.Kind == api.MessageCommand && strings.HasPrefix(m.Text, "!"):
		f.Carry.Command = ""
		f.offerTitle(m.Text, rankShell)
	case m.Kind == api.MessageCommand:
		// Only an answer tells a request from a command such as /model, which the agent runs by itself.
		setFact(&f.Carry.Command, plain.Fit(m.Text, TitleWidth))
	case isFromModel(m) && strings.Contains(f.Carry.Command, " "):
		f.offerTitle(f.Carry.Command, rankRequest)
	case isFromModel(m):
		f.offerTitle(f.Carry.Command, rankBareCommand)
	}
}

func (f *fold) offerTitle(text string, rank int) {
	if text = strings.TrimSpace(text); text != "" && rank > f.PromptRank {
		setFact(&f.Prompt, plain.Fit(text, TitleWidth))
		f.PromptRank = rank
	}
}

// promptTitle returns the title that a prompt would make, and its rank.
func promptTitle(prompt string, followsAnswer bool) (title string, rank int) {
	if strings.Contains(prompt, "<pasted_content") {
		title = strings.TrimSpace(pastedText().ReplaceAllString(prompt, " "))
		if title == "" {
			title = pastedText().ReplaceAllString(prompt, "$1")
		}
		prompt = title
	}
	const enough = 8 * TitleWidth // bytes
	prompt = strings.ToValidUTF8(prompt[:min(len(prompt), enough)], "")
	title = strings.TrimSpace(attachmentNote().ReplaceAllString(prompt, ""))
	if title == "" {
		return prompt, rankRemark
	}
	words := strings.FieldsFunc(strings.ToLower(title), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	isFiller := !slices.ContainsFunc(words, func(word string) bool { return !isAmong(fillerWords, word) })
	isLonePath := title[0] == '/' && !strings.ContainsAny(title, " \n") // or a command that went out as text
	if isFiller || isLonePath || followsAnswer && isReply(title, words) {
		return title, rankRemark
	}
	return title, rankRequest
}

// isReply reports whether a prompt with some words would mean nothing without the answer before it.
func isReply(prompt string, words []string) bool {
	const fewWords, fewBytes = 2, 16 // The bytes count for scripts without spaces.
	const shortSentence = 6
	isTerse := len(words) <= fewWords && len(prompt) <= fewBytes
	beginsAsReply := isAmong(replyWords, words[0]) || unicode.IsDigit(rune(words[0][0]))
	return isTerse || beginsAsReply && len(words) <= shortSentence || answerToDialog().MatchString(prompt)
}

func isAmong(list, word string) bool { return strings.Contains(list, " "+word+" ") }

func isFromModel(m agent.Message) bool {
	return m.Kind == api.MessageAnswer || m.Kind == api.MessageToolCall
}
