package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hailmux/hailmux/cmd/hailmux/internal/history"
	"github.com/hailmux/hailmux/cmd/hailmux/internal/output"
	"github.com/hailmux/hailmux/cmd/hailmux/internal/run"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/config"
	"github.com/hailmux/hailmux/internal/keeper"
	"github.com/hailmux/hailmux/internal/sys/home"
	"github.com/hailmux/hailmux/internal/text/plain"
	"github.com/hailmux/hailmux/vault"
)

func historyCommand() *cobra.Command {
	cmd := parentCommand("history", "Find, read and tidy past sessions",
		historyListCommand(), historySearchCommand(), historyShowCommand(), historySyncCommand(), historyStatsCommand(),
		historyArchiveCommand("archive ID", "Hide a session", true),
		historyArchiveCommand("unarchive ID", "Show a hidden session again", false),
		historyForgetCommand(), historyDeleteCommand())
	cmd.Long = "Find, read and tidy past sessions. With no subcommand, open the interface on them."
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		return openInterface(cmd.Context(), api.Start{View: "history"}, detachedMessage)
	}
	return cmd
}

// withHistory runs use with the history, which needs no server. One that is
// running is asked about its panes and its hosts.
func withHistory(cmd *cobra.Command, use func(context.Context, *history.Service) error) error {
	dirs, settings, err := loadConfig()
	if err != nil {
		return err
	}
	var bar indexBar
	defer bar.erase()
	service := history.New(history.Options{Dirs: dirs, Config: func() *config.Config { return settings }, EraseRuns: run.Erase, Progress: bar.show})
	defer service.Close()
	if conn, err := keeper.Dial(); err == nil {
		defer conn.Close()
		service.Server = conn
	}
	ctx, stop := interruptible(cmd.Context())
	defer stop()
	return use(ctx, service)
}

// sessionAction acts on a session. If that is a host's, the service has a server.
type sessionAction func(context.Context, *history.Service, api.SessionRef) error

// sessionCommand returns a command whose argument is [HOST:][AGENT/]ID.
func sessionCommand(use, short string, act sessionAction) *cobra.Command {
	return &cobra.Command{
		Use:               use,
		Short:             short,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completeSession,
		RunE: func(cmd *cobra.Command, args []string) error {
			return withSession(cmd, args[0], act)
		},
	}
}

// withSession acts on the session that an argument names.
func withSession(cmd *cobra.Command, arg string, act sessionAction) error {
	return withHistory(cmd, func(ctx context.Context, service *history.Service) error {
		return onSession(ctx, service, parseSessionRef(arg), act)
	})
}

func parseSessionRef(arg string) api.SessionRef {
	ref := api.SessionRef{ID: arg}
	if host, rest, found := strings.Cut(ref.ID, ":"); found {
		ref.Host = host
		ref.ID = rest
	}
	if agent, rest, found := strings.Cut(ref.ID, "/"); found {
		ref.Agent = agent
		ref.ID = rest
	}
	return ref
}

// onSession tries this machine, unless a host is named, and then the one host that has the id.
func onSession(ctx context.Context, service *history.Service, ref api.SessionRef, act sessionAction) error {
	if ref.Host != "" && service.Server == nil {
		return api.Errorf(api.CodeNoServer, "a host's sessions are reached through the server; start it with `hailmux server start`")
	}
	err := act(ctx, service, ref)
	if ref.Host != "" || api.CodeOf(err) != api.CodeNotFound {
		return err
	}
	query := api.Query{Text: sessionFilter(ref.ID), Agent: ref.Agent, Archived: true, Limit: 2}
	remote, _ := service.Search(ctx, api.SearchParams{Query: query, Scope: api.ScopeHosts}) // The first error says enough.
	if len(remote.Sessions) != 1 {
		return err
	}
	return act(ctx, service, remote.Sessions[0].Ref())
}

// sessionFilter is the query for the sessions whose id begins with prefix.
func sessionFilter(prefix string) string { return `session:"` + prefix + `"` }

// completeSession offers what is indexed or quick to index, since catching up could keep the shell waiting.
func completeSession(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	const directive = cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
	if len(args) > 0 {
		return nil, directive
	}
	var offers []string
	_ = withHistory(cmd, func(ctx context.Context, service *history.Service) error {
		_, _ = service.Vault().Sync(ctx, vault.SyncOptions{Quick: true})
		page, err := service.Vault().Search(ctx, api.Query{Text: sessionFilter(typed), Typing: true, Archived: true, Limit: 100})
		for _, s := range page.Sessions {
			offers = append(offers, cobra.CompletionWithDesc(s.ID, string(s.Title)))
		}
		return err
	})
	return offers, directive
}

func historyShowCommand() *cobra.Command {
	var params api.ExportParams
	var asJSON bool
	cmd := sessionCommand("show ID", "Print a conversation", func(ctx context.Context, service *history.Service, ref api.SessionRef) error {
		params.SessionRef = ref
		if asJSON {
			params.Format = "json"
		}
		if ref.Host == "" {
			return service.Export(ctx, params, os.Stdout)
		}
		return api.HistoryExport.Each(ctx, service.Server, params, func(piece string) error {
			_, err := io.WriteString(os.Stdout, plain.Text(piece)) // A host is not trusted to have made it safe.
			return err
		})
	})
	cmd.Flags().StringVar(&params.Format, "format", "text", "the `format`: text, markdown or json")
	cmd.Flags().BoolVar(&asJSON, "json", false, "the same as --format json")
	cmd.Flags().BoolVar(&params.All, "all", false, "add rewound branches and subagents")
	completeFlag(cmd, "format", "text", "markdown", "json")
	return cmd
}

func historyArchiveCommand(use, short string, archived bool) *cobra.Command {
	return sessionCommand(use, short, func(ctx context.Context, service *history.Service, ref api.SessionRef) error {
		params := api.ArchiveParams{SessionRef: ref, Archived: archived}
		if ref.Host == "" {
			_, err := service.Archive(ctx, params)
			return err
		}
		_, err := api.HistoryArchive.Call(ctx, service.Server, params)
		return err
	})
}

func historySyncCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "sync", Short: "Bring the index up to date", Args: cobra.NoArgs}
	keep := cmd.Flags().Bool("keep", false, "also update the kept copies, as the server does")
	asJSON := cmd.Flags().Bool("json", false, "print the state of the index as JSON")
	isIndexer := cmd.Flags().Bool(history.FlagIndexer, false, "work for the server")
	_ = cmd.Flags().MarkHidden(history.FlagIndexer)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		debug.SetGCPercent(40) // The heap is a few large buffers, which cost nothing to scan.
		if *isIndexer {
			return runIndexer(cmd.Context())
		}
		return withHistory(cmd, func(ctx context.Context, service *history.Service) error {
			if _, err := service.CatchUp(ctx, ""); err != nil {
				return err
			}
			if *keep {
				if _, err := service.Vault().Keep(ctx); err != nil {
					return err
				}
			}
			return printIndexHealth(ctx, service.Vault(), *asJSON)
		})
	}
	return cmd
}

func runIndexer(ctx context.Context) error {
	dirs, err := home.Find()
	if err != nil {
		return err
	}
	known, _ := config.Agents(dirs.ConfigFile(), agents) // The server reports those that are left out.
	settings := config.Default(known)
	ctx, stop := interruptible(ctx)
	defer stop()
	return history.Index(ctx, history.Options{Dirs: dirs, Config: func() *config.Config { return settings }, EraseRuns: run.Erase}, os.Stdin, os.Stdout)
}

func printIndexHealth(ctx context.Context, v *vault.Vault, asJSON bool) error {
	health, err := v.Health(ctx)
	if err != nil {
		return err
	}
	if asJSON {
		return output.JSON(health)
	}
	for _, skipped := range health.Skipped {
		output.Warnf("skipped %s", skipped)
	}
	if health.Problem != "" {
		output.Warnf("%s", health.Problem)
	}
	return output.Line(health)
}

// indexBar shows on a terminal how a slow catching up goes.
type indexBar struct{ drawn bool }

func (b *indexBar) show(p api.IndexProgress) {
	const width = 30
	if p.Done >= p.Total || !output.IsTerminal(os.Stderr) {
		b.erase()
		return
	}
	filled := int(width * p.Done / p.Total)
	bar := strings.Repeat("#", filled) + strings.Repeat("-", width-filled)
	fmt.Fprintf(os.Stderr, "\rindexing [%s] %d of %d MB\x1b[K", bar, p.Done/1e6, p.Total/1e6)
	b.drawn = true
}

func (b *indexBar) erase() {
	if b.drawn {
		fmt.Fprint(os.Stderr, "\r\x1b[K")
	}
	b.drawn = false
}
