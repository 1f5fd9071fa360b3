package definition

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/text/duration"
	"github.com/hailmux/hailmux/internal/text/tomlfile"
)

const (
	maxPause = 5 * time.Second
	// maxPattern keeps the reading of a screen quick.
	maxPattern = 2000
)

// line is text that may be shown.
type line string

func (l *line) set(raw any) error {
	text, err := tomlfile.Text(raw)
	if strings.ContainsFunc(text, unicode.IsControl) {
		return errors.New("should be one line, with no control codes")
	}
	*l = line(strings.TrimSpace(text))
	return err
}

// texts is a list, or one value in place of a list of one.
type texts []string

func (t *texts) set(raw any) error {
	items, isList := raw.([]any)
	if !isList {
		items = []any{raw}
	}
	*t = nil
	for _, item := range items {
		text, err := tomlfile.Text(item)
		if err != nil {
			return errors.New("should be text, or a list of texts")
		}
		if text == "" {
			return errors.New("has an empty text; remove it")
		}
		*t = append(*t, text)
	}
	return nil
}

// words are texts with no blank in them.
type words []string

func (w *words) set(raw any) error {
	if err := (*texts)(w).set(raw); err != nil {
		return err
	}
	for _, word := range *w {
		if strings.ContainsFunc(word, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }) {
			return fmt.Errorf(`%q should be one word; write several as a list, as in ["one", "two"]`, word)
		}
	}
	return nil
}

// flags are the spellings of a flag. The first is the one that hailmux passes.
type flags []string

func (f *flags) set(raw any) error {
	if err := (*words)(f).set(raw); err != nil {
		return err
	}
	for _, flag := range *f {
		if len(flag) < 2 || flag[0] != '-' {
			return fmt.Errorf("%q should be a flag, such as --%s", flag, strings.TrimLeft(flag, "-"))
		}
	}
	return nil
}

// names has a flag that is joined to its value, as --name= is, in its bare form too.
func (f flags) names() agent.Names {
	var names []string
	for _, flag := range f {
		names = append(names, flag)
		if bare, joined := strings.CutSuffix(flag, "="); joined {
			names = append(names, bare)
		}
	}
	return agent.Names(strings.Join(names, " "))
}

// namedTexts is a table of any names.
type namedTexts map[string]string

func (n *namedTexts) set(raw any) error {
	entries, isTable := raw.(map[string]any)
	if !isTable {
		return errors.New("should be a table, with its entries under one [heading]")
	}
	*n = namedTexts{}
	for name, entry := range entries {
		text, err := tomlfile.Text(entry)
		if err != nil {
			return errors.New(`each entry should be text; a name with a dot needs quotes, as in "hooks.json"`)
		}
		(*n)[name] = text
	}
	return nil
}

type toggle bool

func (t *toggle) set(raw any) error {
	text, err := tomlfile.Text(raw)
	if err != nil {
		return err
	}
	on, err := tomlfile.Bool(text)
	*t = toggle(on)
	return err
}

type pause time.Duration

func (p *pause) set(raw any) error {
	text, err := tomlfile.Text(raw)
	if err != nil {
		return err
	}
	length, ok := duration.Parse(text)
	if !ok || length > maxPause {
		return fmt.Errorf(`%q should be a time like "200ms", of at most %s`, text, maxPause)
	}
	*p = pause(length)
	return nil
}

// chord is the names of keys, with blanks between them.
type chord string

func (c *chord) set(raw any) error {
	var written texts
	if err := written.set(raw); err != nil {
		return err
	}
	names := strings.Fields(strings.Join(written, " "))
	for _, name := range names {
		if _, err := engine.ParseKey(name); err != nil {
			return err
		}
	}
	*c = chord(strings.Join(names, " "))
	return nil
}

// pattern is a regular expression, or a list of which any may match. Its ^ and $
// match at each row. The zero value matches nothing.
type pattern struct{ expression *regexp.Regexp }

func (p *pattern) set(raw any) error {
	var written texts
	if err := written.set(raw); err != nil || len(written) == 0 {
		return err
	}
	if len(strings.Join(written, "")) > maxPattern {
		return errors.New("may have at most " + strconv.Itoa(maxPattern) + " bytes")
	}
	for _, one := range written {
		if _, err := regexp.Compile(one); err != nil {
			return fmt.Errorf("is no regular expression: %s", strings.TrimPrefix(err.Error(), "error parsing regexp: "))
		}
	}
	expression, err := regexp.Compile("(?m:" + strings.Join(written, ")|(?m:") + ")")
	p.expression = expression
	return err
}

func (p pattern) isSet() bool { return p.expression != nil }

func (p pattern) matches(text string) bool { return p.isSet() && p.expression.MatchString(text) }

func (p pattern) matchesRow(row agent.Row) bool { return p.matches(row.Text) }

// last returns where the last match ends, and its first group that took part, or else all of it.
func (p pattern) last(text string) (captured string, end int, found bool) {
	if !p.isSet() {
		return "", 0, false
	}
	all := p.expression.FindAllStringSubmatchIndex(text, -1)
	if len(all) == 0 {
		return "", 0, false
	}
	match := all[len(all)-1]
	for i := 2; i < len(match); i += 2 {
		if match[i] >= 0 {
			return text[match[i]:match[i+1]], match[1], true
		}
	}
	return text[match[0]:match[1]], match[1], true
}

// event is the name of a hook's event, and the values that some of its fields must have.
type event struct {
	name  string
	where map[string]string
}

type events []event

func (e *events) set(raw any) error {
	var written texts
	if err := written.set(raw); err != nil {
		return err
	}
	for _, one := range written {
		parts := strings.Fields(one)
		if len(parts) == 0 {
			return errors.New("has an empty text; remove it")
		}
		where := map[string]string{}
		for _, condition := range parts[1:] {
			path, wanted, found := strings.Cut(condition, "=")
			if !found || path == "" {
				return fmt.Errorf("%q should be an event's name, and then any FIELD=VALUE", one)
			}
			where[path] = wanted
		}
		*e = append(*e, event{name: parts[0], where: where})
	}
	return nil
}
