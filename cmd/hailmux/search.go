package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/hailmux/hailmux/cmd/hailmux/internal/history"
	"github.com/hailmux/hailmux/cmd/hailmux/internal/output"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/search"
	"github.com/hailmux/hailmux/internal/sys/truepath"
	"github.com/hailmux/hailmux/internal/text/plain"
	"github.com/hailmux/hailmux/vault"
)

// filterFlags are the flags that pick sessions.
type filterFlags struct {
	query api.Query
	since string
}

func (f *filterFlags) addTo(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.query.Agent, "agent", "", "only the sessions of this `agent`")
	flags.StringVar(&f.query.Cwd, "cwd", "", "only sessions in this `folder` and below")
	flags.StringVar(&f.since, "since", "", "only sessions active since a `time`: 3h, 2d, monday, last week or a date")
	flags.BoolVar(&f.query.Archived, "archived", false, "include archived sessions")
	_ = cmd.RegisterFlagCompletionFunc("agent", completeAgent)
	_ = cmd.MarkFlagDirname("cwd")
}

func (f *filterFlags) parse() (api.Query, error) {
	query := f.query
	query.Agent = strings.ToLower(query.Agent)
	if query.Agent != "" && knownAgents().Named(query.Agent) == nil {
		return query, usageError("there is no agent %q; use %s", query.Agent, agentNames())
	}
	if query.Limit < 0 {
		return query, usageError("--limit cannot be negative; use 0 for all")
	}
	if f.since != "" {
		since, err := search.ParseTime(f.since, time.Now())
		if err != nil {
			return query, usageError("--since %q: %v", f.since, err)
		}
		query.Since = since
	}
	if query.Cwd == "" {
		return query, nil
	}
	asGiven, err := filepath.Abs(query.Cwd)
	if err != nil {
		return query, err
	}
	query.Also = []string{asGiven} // The folder may have become a symlink since the session.
	query.Cwd = truepath.Of(asGiven)
	return query, nil
}

func historyListCommand() *cobra.Command {
	return listsSessions(&cobra.Command{Use: "list", Short: "List sessions, newest first", Args: cobra.NoArgs})
}

func historySearchCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "search QUERY",
		Short: "Find sessions by their words, best first",
		Long: `Find the sessions that have every word of QUERY, in any form, best first.
If none has, the closest go to stderr, or to "closest" in JSON.
'"Two words"' is an exact phrase, and wor* a prefix. Filters can be part of the query:
agent:NAME project:NAME branch:NAME model:NAME file:PATH since:2d before:DATE is:archived is:scripted.
Put -- before a query that begins with a dash.`,
		Args: cobra.MinimumNArgs(1),
	}
	cmd.SetFlagErrorFunc(func(_ *cobra.Command, err error) error {
		return usageError("%v; put -- before a query that begins with a dash, or see `hailmux history search --help`", err)
	})
	return listsSessions(cmd)
}

// listsSessions makes a command print the sessions that its flags and arguments pick.
func listsSessions(cmd *cobra.Command) *cobra.Command {
	var filters filterFlags
	filters.addTo(cmd)
	cmd.Flags().IntVar(&filters.query.Limit, "limit", 50, "print at most `N` sessions; 0 for all")
	cmd.Flags().StringVar(&filters.query.Cursor, "cursor", "", "continue from the `cursor` that an earlier page gave")
	asJSON := jsonFlag(cmd)
	cmd.ValidArgsFunction = cobra.NoFileCompletions
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		query, err := filters.parse()
		if err != nil {
			return err
		}
		text, err := textArg(strings.Join(args, " "))
		if err != nil {
			return err
		}
		query.Text = strings.TrimRight(text, "\r\n")
		return withHistory(cmd, func(ctx context.Context, service *history.Service) error {
			results, err := service.Search(ctx, api.SearchParams{Query: query})
			if err != nil {
				return err
			}
			for _, host := range results.Pending {
				output.Warnf("%s did not answer in time; its sessions are missing", host)
			}
			output.Warn(results.Warnings...)
			if *asJSON {
				return output.JSON(results.Page)
			}
			return printSessions(results.Page)
		})
	}
	return cmd
}

// printSessions writes a line for each session, and below it any snippet.
func printSessions(page api.Page) error {
	sessions := page.Listed()
	if len(sessions) == 0 {
		output.Warn("no session matches")
		return nil
	}
	write := output.Line
	if len(page.Closest) > 0 { // They are no answer, so a script must not take them for one.
		output.Warn("no session matches; these are the closest")
		write = func(words ...any) error {
			_, err := fmt.Fprintln(os.Stderr, words...)
			return err
		}
	}
	rows := [][]string{{"ID", "AGENT", "UPDATED", "PROJECT", "TITLE"}}
	for _, s := range sessions {
		rows = append(rows, []string{
			plain.Line(onHost(s.Host, s.ID)),
			plain.Line(s.Agent),
			s.UpdatedAt.Local().Format("2006-01-02 15:04"),
			plain.Fit(filepath.Base(string(s.Cwd)), 24),
			plain.Fit(string(s.Title), 60) + sessionNotes(s),
		})
	}
	lines := output.Columns(rows, 0)
	bold := output.IsTerminal(os.Stdout) && os.Getenv("NO_COLOR") == ""
	for i, s := range sessions {
		if s.Snippet != "" {
			lines[i+1] += "\n    " + snippet(s, bold)
		}
	}
	if err := write(strings.Join(lines, "\n")); err != nil {
		return err
	}
	if page.Next != "" {
		output.Warnf("there are more: add --cursor %s", page.Next)
	}
	return nil
}

func sessionNotes(s api.Session) string {
	var notes string
	if s.Pane != "" {
		notes += " [open in " + plain.Line(string(s.Pane)) + "]"
	}
	if s.Archived {
		notes += " [archived]"
	}
	if s.Kept {
		notes += " [kept copy]"
	}
	return notes
}

// snippet returns a session's snippet, with the matches in bold if that is wanted.
func snippet(s api.Session, bold bool) string {
	text := string(s.Snippet)
	if !bold {
		return text
	}
	// From the end, so that the places of the earlier matches stay right.
	for _, match := range slices.Backward(s.Matches) {
		text = text[:match.Start] + "\x1b[1m" + text[match.Start:match.End] + "\x1b[m" + text[match.End:]
	}
	return text
}

func historyStatsCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "stats", Short: "Count sessions and the tokens that their transcripts state", Args: cobra.NoArgs}
	var filters filterFlags
	filters.addTo(cmd)
	_ = cmd.Flags().MarkHidden("archived")
	by := cmd.Flags().String("by", "day", "group by this `field`: day, project, model or agent")
	completeFlag(cmd, "by", "day", "project", "model", "agent")
	asJSON := jsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		query, err := filters.parse()
		if err != nil {
			return err
		}
		query.Archived = true // The tokens of a hidden session were spent all the same.
		return withHistory(cmd, func(ctx context.Context, service *history.Service) error {
			if _, err := service.CatchUp(ctx, ""); err != nil {
				return err
			}
			stats, err := service.Vault().Stats(ctx, query, *by)
			if err != nil {
				return err
			}
			if *asJSON {
				return output.JSON(stats)
			}
			return printStats(stats)
		})
	}
	return cmd
}

func printStats(stats vault.Stats) error {
	rows := [][]string{{strings.ToUpper(stats.By), "SESSIONS", "INPUT", "CACHE READ", "CACHE WRITE", "OUTPUT"}}
	for _, group := range stats.Groups {
		rows = append(rows, statsRow(cmp.Or(string(group.Key), "unknown"), group.Tally))
	}
	rows = append(rows, statsRow("total", stats.Total))
	return output.Table(rows)
}

func statsRow(name string, tally vault.Tally) []string {
	row := []string{name}
	for _, count := range []any{tally.Sessions, tally.Tokens.Input, tally.Tokens.CacheRead, tally.Tokens.CacheWrite, tally.Tokens.Output} {
		row = append(row, fmt.Sprint(count))
	}
	return row
}
