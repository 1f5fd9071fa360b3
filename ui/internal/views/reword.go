package views

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/text/reword"
)

// Rewording is the interface's [api.Caller]. Its errors are worded for the screen,
// so a view shows them as they come.
type Rewording struct {
	api.Caller
	// Panes may be called from any goroutine.
	Panes func() []api.Pane
}

// Invoke makes the call.
func (r Rewording) Invoke(ctx context.Context, request api.Request) (json.RawMessage, error) {
	result, err := r.Caller.Invoke(ctx, request)
	if err == nil {
		return result, nil
	}
	var to struct {
		Host string `json:"host"`
		Pane string `json:"pane"`
	}
	_ = json.Unmarshal(request.Params, &to) // Most calls name neither.
	if host, _, isRemote := strings.Cut(to.Pane, ":"); isRemote {
		to.Host = host
	}
	return result, reworded{cause: err, text: Reword(r.Panes(), api.NullString(to.Host), err.Error())}
}

// reworded keeps the code and the files of its cause.
type reworded struct {
	cause error
	text  string
}

func (e reworded) Error() string { return e.text }
func (e reworded) Unwrap() error { return e.cause }

// Reword does the same for a message that comes as data, such as a warning.
// Host is the machine that it is from, or "" for this one.
func (c *Context) Reword(host api.NullString, message string) string {
	return Reword(c.Panes, host, message)
}

// Reword is [Context.Reword] for work that runs away from Update, with the panes as they were.
func Reword(panes []api.Pane, host api.NullString, message string) string {
	return reword.ForScreen(message, func(id string) string {
		if host != "" && !strings.Contains(id, ":") { // A host knows its panes by their bare ids.
			id = string(host) + ":" + id
		}
		if i := slices.IndexFunc(panes, func(p api.Pane) bool { return p.ID == id }); i >= 0 {
			return panes[i].Name
		}
		return ""
	})
}

// RewordAll joins the warnings of one machine.
func (c *Context) RewordAll(host api.NullString, warnings []string, separator string) string {
	var texts []string
	for _, warning := range warnings {
		texts = append(texts, c.Reword(host, warning))
	}
	return strings.Join(texts, separator)
}
