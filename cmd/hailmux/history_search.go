package main

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/hailmux/hailmux/cmd/hailmux/internal/history"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/search"
	"github.com/hailmux/hailmux/internal/text/plain"
	"github.com/hailmux/hailmux/vault"
)

// historyFilters are the flags that pick sessions.
type historyFilters struct {
	query  api.Query
	since  string
	asJSON bool
}

func (f *historyFilters) addTo(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.query.Agent, "agent", "", "only this agent's sessions")
	flags.StringVar(&f.query.Cwd, "cwd", "", "only sessions in this `folder` and below")
	flags.StringVar(&f.since, "since", "", "only sessions active since a `time`: 3h, 2d, 1w or a date")
	flags.BoolVar(&f.query.Archived, "archived", false, "include archived sessions")
	flags.BoolVar(&f.asJSON, "json", false, "print JSON")
	completeFrom(cmd, "agent", agents.Names()...)
	_ = cmd.MarkFlagDirname("cwd") // the flag exists
}

func (f *historyFilters) parse() (q api.Query, err error) {
	q = f.query
	if q.Agent != "" && agents.Named(q.Agent) == nil {
		return q, usageError("there is no agent %q; use %s", q.Agent, strings.Join(agents.Names(), ", "))
	}
	if q.Limit < 0 {
		return q, usageError("--limit cannot be negative; use 0 for all")
	}
	if f.since != "" {
		if q.Since, err = search.ParseTime(f.since, time.Now()); err != nil {
			return q, usageError("--since %q: %v", f.since, err)
		}
	}
	if q.Cwd != "" {
		asGiven, _ := filepath.Abs(q.Cwd) // a folder may have become a symlink since
		q.Also = []string{asGiven}
		q.Cwd, err = trueFolder(q.Cwd)
	}
	return q, err
}

// trueFolder returns a folder as the agents record it: absolute, and without symlinks.
func trueFolder(dir string) (string, error) {
	dir, err := filepath.Abs(dir)
	if resolved, missing := filepath.EvalSymlinks(dir); missing == nil {
		return resolved, err
	}
	return dir, err
}

func historyListCommand() *cobra.Command {
	return sessionsCommand(&cobra.Command{Use: "list", Short: "List sessions, newest first", Args: cobra.NoArgs})
}

func historySearchCommand() *cobra.Command {
	cmd := sessionsCommand(&cobra.Command{
		Use: "search QUERY", Short: "Find sessions by their words, best first", Args: cobra.MinimumNArgs(1),
		Long: `Find the sessions that have every word of QUERY, best first.
"Two words" is a phrase and wor* a prefix. Filters can be part of the query:
agent:NAME project:NAME branch:NAME model:NAME since:2d before:DATE is:archived is:scripted.
Put -- before a query that begins with a dash.`,
	})
	cmd.SetFlagErrorFunc(func(_ *cobra.Command, err error) error {
		return usageError("%v; put -- before a query that begins with a dash, or see `hailmux history search --help`", err)
	})
	return cmd
}

func sessionsCommand(cmd *cobra.Command) *cobra.Command {
	var f historyFilters
	f.addTo(cmd)
	cmd.Flags().IntVar(&f.query.Limit, "limit", 50, "the most sessions to print; 0 for all")
	cmd.Flags().StringVar(&f.query.Cursor, "cursor", "", "continue after an earlier page")
	cmd.ValidArgsFunction = cobra.NoFileCompletions
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		query, err := f.parse()
		if err == nil {
			query.Text, err = textArg(strings.Join(args, " "))
			query.Text = strings.TrimRight(query.Text, "\r\n")
		}
		if err != nil {
			return err
		}
		return withHistory(cmd, func(ctx context.Context, service *history.Service) error {
			results, err := service.Search(ctx, api.SearchParams{Query: query})
			if err != nil {
				return err
			}
			for _, host := range results.Pending {
				warn("%s did not answer in time; its sessions are missing", host)
			}
			for _, warning := range results.Warnings {
				warn("%s", warning)
			}
			if f.asJSON {
				return printJSON(results.Page)
			}
			return printSessions(results.Page)
		})
	}
	return cmd
}

// printSessions writes a line for each session, and below it any snippet.
func printSessions(page api.Page) error {
	if len(page.Sessions) == 0 {
		warn("no session matches")
		return nil
	}
	var table strings.Builder
	columns := tabwriter.NewWriter(&table, 0, 0, 2, ' ', 0)
	fmt.Fprintln(columns, "ID\tAGENT\tUPDATED\tPROJECT\tTITLE")
	for _, s := range page.Sessions {
		id := s.ID
		if s.Host != "" {
			id = string(s.Host) + ":" + id
		}
		fmt.Fprintf(columns, "%s\t%s\t%s\t%s\t%s%s\n", plain.Line(id), plain.Line(s.Agent), s.UpdatedAt.Local().Format("2006-01-02 15:04"),
			plain.Fit(filepath.Base(string(s.Cwd)), 24), plain.Fit(string(s.Title), 60), sessionNotes(s))
	}
	_ = columns.Flush() // to memory
	out, bold := bufio.NewWriter(os.Stdout), term.IsTerminal(int(os.Stdout.Fd())) && os.Getenv("NO_COLOR") == ""
	for i, row := range slices.Collect(strings.Lines(table.String())) {
		if fmt.Fprint(out, row); i > 0 && page.Sessions[i-1].Snippet != "" {
			fmt.Fprintln(out, "   ", markedSnippet(page.Sessions[i-1], bold))
		}
	}
	err := out.Flush()
	if err == nil && page.Next != "" {
		warn("there are more: add --cursor %s", page.Next)
	}
	return err
}

func sessionNotes(s api.Session) (notes string) {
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

func markedSnippet(s api.Session, bold bool) string {
	text := string(s.Snippet)
	for _, match := range slices.Backward(s.Matches) {
		if bold {
			text = text[:match.Start] + "\x1b[1m" + text[match.Start:match.End] + "\x1b[m" + text[match.End:]
		}
	}
	return text
}

func historyStatsCommand() *cobra.Command {
	var f historyFilters
	var by string
	cmd := &cobra.Command{
		Use: "stats", Short: "Count sessions and the tokens that their transcripts state", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			query, err := f.parse()
			if err != nil {
				return err
			}
			query.Archived = true // hiding a session does not unspend its tokens
			return withHistory(cmd, func(ctx context.Context, service *history.Service) error {
				if _, err := service.CatchUp(ctx, ""); err != nil {
					return err
				}
				stats, err := service.Vault().Stats(ctx, query, by)
				if err != nil {
					return err
				} else if f.asJSON {
					return printJSON(stats)
				}
				return printStats(stats)
			})
		},
	}
	f.addTo(cmd)
	_ = cmd.Flags().MarkHidden("archived") // the flag exists
	cmd.Flags().StringVar(&by, "by", "day", "group by day, project, model or agent")
	completeFrom(cmd, "by", "day", "project", "model", "agent")
	return cmd
}

func printStats(stats vault.Stats) error {
	columns := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintf(columns, "%s\tSESSIONS\tINPUT\tCACHE READ\tCACHE WRITE\tOUTPUT\n", strings.ToUpper(stats.By))
	for _, g := range append(stats.Groups, vault.Group{Key: "total", Tally: stats.Total}) {
		fmt.Fprintf(columns, "%s\t%d\t%d\t%d\t%d\t%d\n", plain.Line(string(cmp.Or(g.Key, api.NullString("unknown")))),
			g.Sessions, g.Tokens.Input, g.Tokens.CacheRead, g.Tokens.CacheWrite, g.Tokens.Output)
	}
	return columns.Flush()
}
