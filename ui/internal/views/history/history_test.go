package history

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/ui/internal/views/viewtest"
)

func session(title, cwd string) api.Session {
	return api.Session{ID: title, Title: api.NullString(title), Snippet: api.NullString(title), Cwd: api.NullString(cwd)}
}

// open shows the history from the project /api. Resuming jumps to a pane named
// as the session, and "wa" is too slow a search to hurry.
func open(t *testing.T, sessions *[]api.Session) (*viewtest.Rig, *history) {
	return openWith(t, func(_ context.Context, p api.SearchParams) (found api.SearchResults, _ error) {
		for _, s := range *sessions {
			if strings.Contains(string(s.Title), p.Text) && strings.HasPrefix(string(s.Cwd), p.Cwd) {
				found.Sessions = append(found.Sessions, s)
			}
		}
		if found.Partial = p.Hurry && p.Text == "wa"; found.Partial {
			found.Sessions = nil
		}
		if len(found.Sessions) > p.Limit {
			found.Sessions, found.Next = found.Sessions[:p.Limit], "more"
		}
		return found, nil
	})
}

func openWith(t *testing.T, search func(context.Context, api.SearchParams) (api.SearchResults, error)) (*viewtest.Rig, *history) {
	r := viewtest.New(t)
	r.Context.Dir = "/api"
	api.HistorySearch.Handle(&r.Mux, search)
	api.HistoryRead.Handle(&r.Mux, func(_ context.Context, p api.ExcerptParams) (api.Excerpt, error) {
		return api.Excerpt{Messages: []api.Message{{Kind: api.MessageAnswer, Text: "about " + p.ID}}}, nil
	})
	api.HistoryResume.Handle(&r.Mux, func(_ context.Context, p api.ResumeParams) (api.Opened, error) {
		return api.Opened{Pane: api.Pane{ID: p.ID}}, nil
	})
	h := New(r.Context).(*history)
	r.Open(h)
	return r, h
}

func TestEnterWaitsForTheResultsOfWhatWasTyped(t *testing.T) {
	r, _ := open(t, &[]api.Session{session("login", "/api"), session("walrus", "/api")})
	r.Send(viewtest.Key("w"), viewtest.Key("a"), viewtest.Key("enter"))
	if r.Jumped != "walrus" {
		t.Errorf("resumed %q", r.Jumped)
	}
}

func TestOtherProjectsShowOnRequestOrWhenThisOneHasNoMatch(t *testing.T) {
	r, _ := open(t, &[]api.Session{session("login", "/api"), session("menu", "/web")})
	if strings.Contains(r.Text(), "menu") {
		t.Errorf("another project shows:\n%s", r.Text())
	}
	r.Press("m")
	r.Shows("all projects", "about menu")
	r.Press("backspace", "tab")
	r.Shows("login", "menu")
}

func TestNoRowMovesUnderTheCursorAsTheListGrows(t *testing.T) {
	var sessions []api.Session
	for i := range 150 {
		sessions = append(sessions, session(fmt.Sprint("task ", i), "/api"))
	}
	r, h := open(t, &sessions)
	r.Press(slices.Repeat([]string{"down"}, 120)...)
	sessions = slices.Insert(sessions, 0, session("newer", "/api"))
	r.Send(h.refresh()(), viewtest.Key("enter"))
	if r.Jumped != "task 120" || h.list.Index != 120 || h.found.Sessions[121].ID != "newer" {
		t.Errorf("resumed %q on row %d", r.Jumped, h.list.Index)
	}
}

func TestTheHistoryFitsAnySize(t *testing.T) {
	r, _ := open(t, &[]api.Session{session(strings.Repeat(viewtest.Hostile, 3), "/api/"+viewtest.Hostile)})
	for _, key := range []string{"n", "z", "backspace", "enter"} {
		r.Press(key)
		r.FitsAnySize()
	}
	r.Press("esc")
	r.Mash()
}

func TestDeletingAsksAndEnterAloneCancels(t *testing.T) {
	sessions := []api.Session{session("login", "/api"), session("menu", "/api")}
	r, _ := open(t, &sessions)
	api.HistoryDelete.Handle(&r.Mux, func(_ context.Context, p api.DeleteParams) (api.Deletion, error) {
		if p.Confirmed {
			sessions = slices.DeleteFunc(sessions, func(s api.Session) bool { return s.ID == p.ID })
		}
		return api.Deletion{Files: []string{"/a", "/b"}}, nil
	})
	r.Press("ctrl+d")
	r.Shows(`"login" is erased`, "2 files")
	r.Press("enter")
	if len(sessions) != 2 {
		t.Fatal("Enter deleted it")
	}
	r.Press("ctrl+d", "y")
	r.Shows("menu")
	if len(sessions) != 1 || strings.Contains(r.Text(), "login") {
		t.Errorf("%d sessions are left, and the view shows:\n%s", len(sessions), r.Text())
	}
}

func TestTheClosestAreLabelledAndAnEarlyEnterResumesNone(t *testing.T) {
	near := session("Fix the invoice", "/api")
	near.Matches = []api.Range{{Start: 8, End: 15}}
	r, _ := openWith(t, func(context.Context, api.SearchParams) (api.SearchResults, error) {
		return api.SearchResults{Page: api.Page{Closest: []api.Session{near}}}, nil
	})
	r.Send(viewtest.Key("x"), viewtest.Key("enter"))
	r.Shows("No session matches. These are the closest.", "Fix the invoice")
	r.FitsAnySize()
	if r.Jumped != "" {
		t.Errorf("resumed %q unseen", r.Jumped)
	}
	if r.Press("enter"); r.Jumped != near.ID {
		t.Errorf("resumed %q", r.Jumped)
	}
}

func TestTheWholeAnswerReplacesAHurriedGuess(t *testing.T) {
	r, _ := openWith(t, func(_ context.Context, p api.SearchParams) (api.SearchResults, error) {
		page := api.Page{Sessions: []api.Session{session("best", "/api"), session("guess", "/api")}, Partial: p.Hurry}
		if p.Hurry {
			slices.Reverse(page.Sessions)
		}
		return api.SearchResults{Page: page}, nil
	})
	if r.Send(viewtest.Key("x"), viewtest.Key("enter")); r.Jumped != "best" {
		t.Errorf("resumed %q", r.Jumped)
	}
}
