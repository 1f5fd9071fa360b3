// Package search reads the query language of the history: its words, phrases and
// filters. The vault finds sessions with it, and the interface marks the matches.
//
//	query.go  taking a query apart, and applying its filters
//	file.go   the filter on the files that a session has changed
//	when.go   the ways in which people write a time
package search

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/search/words"
	"github.com/hailmux/hailmux/internal/sys/home"
	"github.com/hailmux/hailmux/internal/sys/truepath"
)

// MaxQuery is the longest query, in bytes.
const MaxQuery = 2048

// ErrTooLong returns the error for a query of more than [MaxQuery] bytes.
func ErrTooLong() error {
	return api.Errorf(api.CodeUsage, "a query may be at most %d bytes; use fewer words", MaxQuery)
}

// Parsed is a query with its text taken apart.
type Parsed struct {
	api.Query
	Terms []words.Term
	// Loose is Terms with the last word as a prefix, if it is not one already.
	Loose []words.Term
	// Wordless is set for text that has only punctuation.
	Wordless bool

	items        []string // that the terms were made from
	endsInPrefix bool

	id, project, branch, model string
	files                      []string
	before                     time.Time
	onlyArchived, onlyScripted bool
}

// Parse takes the text of a query apart.
func Parse(query api.Query) Parsed {
	q := Parsed{Query: query}
	q.Agent = strings.ToLower(q.Agent)
	for rest := strings.TrimSpace(q.Text); rest != ""; rest = strings.TrimSpace(rest) {
		var item string
		item, rest = cutItem(rest)
		if key, value, ok := strings.Cut(item, ":"); ok {
			key = strings.ToLower(key)
			value = strings.Trim(value, `"`)
			if key == "since" || key == "before" {
				value, rest = extendTime(value, rest)
			}
			if isFilter := q.setFilter(key, value); isFilter {
				continue
			}
		}
		unfinished := rest == "" && strings.HasSuffix(q.Text, item) && !strings.HasSuffix(item, `"`)
		prefix := strings.HasSuffix(item, "*") || (unfinished && q.Typing)
		term, ok := termFor(item, prefix)
		if !ok {
			q.Wordless = true
			continue
		}
		q.items = append(q.items, item)
		q.endsInPrefix = prefix
		if unfinished && !prefix {
			asPrefix, _ := termFor(item, true)
			q.Loose = append(slices.Clone(q.Terms), asPrefix)
		}
		q.Terms = append(q.Terms, term)
	}
	q.Wordless = q.Wordless && q.Terms == nil && !q.Typing
	return q
}

// termFor returns an item's term. Quotes ask for the exact form, and a star for the exact letters.
func termFor(item string, prefix bool) (words.Term, bool) {
	term, ok := words.NewTerm(item, prefix)
	if ok && !strings.ContainsAny(item, `"*`) {
		term.AllowForms()
	}
	return term, ok
}

// Words returns a term for each word of the query that says something about a
// subject, in any form. A phrase, a path or a name gives one for each of its parts.
func (q *Parsed) Words() (terms []words.Term) {
	all := words.Split(strings.Join(q.items, " "))
	for i, word := range all {
		term, ok := termFor(word, q.endsInPrefix && i == len(all)-1)
		if ok && !term.IsFiller() && !slices.Contains(all[:i], word) {
			terms = append(terms, term)
		}
	}
	return terms
}

// cutItem cuts text at its first space outside quotes.
func cutItem(text string) (item, rest string) {
	quoted := false
	for i, r := range text {
		if r == '"' {
			quoted = !quoted
		} else if unicode.IsSpace(r) && !quoted {
			return text[:i], text[i:]
		}
	}
	return text, ""
}

// extendTime adds to a filter's value the words after it that belong to the
// same time, as in since:3 days ago. A shell takes the quotes from such a value.
func extendTime(value, rest string) (whole, after string) {
	const maxWords = 5
	whole, after = value, rest
	for range maxWords {
		var word string
		word, rest = cutItem(strings.TrimSpace(rest))
		if word == "" {
			break
		}
		value += " " + word
		if _, err := ParseTime(value, time.Now()); err == nil {
			whole, after = value, rest
		}
	}
	return whole, after
}

// setFilter applies key:value. It returns false if that is no filter, and cannot become one as typing goes on.
func (q *Parsed) setFilter(key, value string) bool {
	exact := value
	value = strings.ToLower(value)
	switch key {
	case "agent":
		q.Agent = value
	case "project", "cwd":
		q.Cwd = ""
		q.Also = nil
		q.project = value
		exact = home.ExpandTilde(exact, os.Getenv("HOME"))
		if filepath.IsAbs(exact) {
			q.Cwd = filepath.Clean(exact)
			q.project = ""
		}
	case "session":
		q.id = value
	case "file":
		q.addFile(exact)
	case "branch":
		q.branch = value
	case "model":
		q.model = value
	case "since", "before":
		when, err := ParseTime(exact, time.Now())
		if err != nil {
			return q.Typing
		}
		if key == "since" {
			q.Since = when
		} else {
			q.before = when
		}
	case "is":
		q.onlyArchived = q.onlyArchived || value == "archived"
		q.onlyScripted = q.onlyScripted || value == "scripted"
		return q.Typing || value == "archived" || value == "scripted"
	default:
		return false
	}
	return value != "" || q.Typing
}

// Admits reports whether a session passes the filters.
func (q *Parsed) Admits(s *api.Session) bool {
	return q.admitsNames(s) && q.admitsFolder(string(s.Cwd)) && q.admitsTimes(s) && q.admitsMarks(s)
}

func (q *Parsed) admitsNames(s *api.Session) bool {
	return strings.HasPrefix(s.Agent, q.Agent) && (q.id == "" || strings.HasPrefix(strings.ToLower(s.ID), q.id)) &&
		hasPart(string(s.Branch), q.branch) && hasPart(string(s.Model), q.model)
}

func (q *Parsed) admitsFolder(cwd string) bool {
	holdsCwd := func(folder string) bool { return truepath.Within(cwd, folder) }
	inScope := q.Cwd == "" || holdsCwd(q.Cwd) || slices.ContainsFunc(q.Also, holdsCwd)
	return inScope && hasPart(cwd, q.project)
}

func (q *Parsed) admitsTimes(s *api.Session) bool {
	return !s.UpdatedAt.Before(q.Since) && (q.before.IsZero() || s.StartedAt.Before(q.before))
}

func (q *Parsed) admitsMarks(s *api.Session) bool {
	archivedFits := s.Archived == q.onlyArchived || (s.Archived && q.Archived)
	scriptedFits := s.Scripted == q.onlyScripted || (s.Scripted && !q.SkipScripted)
	return archivedFits && scriptedFits
}

// hasPart reports whether text, in any letter case, holds the lower-case part.
func hasPart(text, part string) bool {
	return part == "" || strings.Contains(strings.ToLower(text), part)
}

// Highlight returns the places in text that match a word or phrase of a query
// that is being typed, in order.
func Highlight(query, text string) []api.Range {
	return Places(Parse(api.Query{Text: query, Typing: true}).Terms, text)
}

// AsMatched returns a query for just the words that matched in a session's snippet.
// For one of the closest sessions, they may be spelt otherwise than was asked.
func AsMatched(s api.Session) string {
	var phrases []string
	size := 0
	for _, match := range s.Matches {
		if match.Start < 0 || match.Start >= match.End || match.End > len(s.Snippet) { // It may come from another machine.
			continue
		}
		phrase := `"` + strings.ReplaceAll(string(s.Snippet[match.Start:match.End]), `"`, " ") + `"`
		if size += len(phrase) + len(" "); size > MaxQuery {
			break
		}
		phrases = append(phrases, phrase)
	}
	return strings.Join(phrases, " ")
}

// Places returns the places in text that hold one of the terms, in order.
func Places(terms []words.Term, text string) []api.Range {
	var places []api.Range
	words.Find(terms, text, func(start, end int) bool {
		places = append(places, api.Range{Start: start, End: end})
		return true
	})
	return places
}
