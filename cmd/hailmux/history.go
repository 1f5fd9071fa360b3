package main

import (
	"context"
	"errors"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hailmux/hailmux/cmd/hailmux/internal/history"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/config"
	"github.com/hailmux/hailmux/internal/sys/home"
	"github.com/hailmux/hailmux/internal/text/plain"
	"github.com/hailmux/hailmux/vault"
)

func init() { addCommand(groupHistory, historyCommand) }

func historyCommand() *cobra.Command {
	cmd := parentCommand("history", "Find, read and tidy past sessions",
		historyListCommand(), historySearchCommand(), historyShowCommand(), historySyncCommand(), historyStatsCommand(),
		historyArchiveCommand("archive", "Hide a session", true),
		historyArchiveCommand("unarchive", "Show a hidden session again", false),
		historyForgetCommand())
	cmd.RunE = func(cmd *cobra.Command, _ []string) error { return openInterface(cmd, api.Start{View: "history"}) }
	return cmd
}

// withHistory runs use with the history, which needs no server. One that is
// running is asked about its panes and its hosts.
func withHistory(cmd *cobra.Command, use func(context.Context, *history.Service) error) error {
	dirs, err := home.Find()
	if err != nil {
		return err
	}
	settings, err := config.Load(dirs.ConfigFile(), agents)
	if err != nil {
		return usageError("%v", err)
	}
	var bar indexBar
	defer bar.erase()
	service := history.New(history.Options{Dirs: dirs, Config: func() *config.Config { return settings }, Progress: bar.show})
	defer service.Close()
	if conn, err := dial(); err == nil {
		defer conn.Close()
		service.Server = conn
	}
	ctx, stop := interruptible(cmd)
	defer stop()
	return use(ctx, service)
}

// sessionCommand returns a command whose argument is [HOST:][AGENT/]ID. It runs
// here for a session of this machine, and there, with the server, for a host's.
func sessionCommand(use, short string, here func(context.Context, *history.Service, api.SessionRef) error, there func(context.Context, api.Caller, api.SessionRef) error) *cobra.Command {
	return &cobra.Command{
		Use: use + " ID", Short: short, Args: cobra.ExactArgs(1), ValidArgsFunction: completeSession,
		RunE: func(cmd *cobra.Command, args []string) error {
			return withHistory(cmd, func(ctx context.Context, service *history.Service) error {
				return withSession(ctx, service, args[0],
					func(ref api.SessionRef) error { return here(ctx, service, ref) },
					func(ref api.SessionRef) error { return there(ctx, service.Server, ref) })
			})
		},
	}
}

// withSession tries this machine, unless a host is named, and then the one host that has the id.
func withSession(ctx context.Context, service *history.Service, arg string, here, there func(api.SessionRef) error) error {
	ref := api.SessionRef{ID: arg}
	if host, rest, ok := strings.Cut(ref.ID, ":"); ok {
		ref.Host, ref.ID = host, rest
	}
	if agent, rest, ok := strings.Cut(ref.ID, "/"); ok {
		ref.Agent, ref.ID = agent, rest
	}
	if ref.Host != "" {
		if service.Server == nil {
			return api.Errorf(api.CodeNoServer, "a host's sessions are reached through the server; start it with `hailmux server start`")
		}
		return there(ref)
	}
	err := here(ref)
	if api.CodeOf(err) != api.CodeNotFound {
		return err
	}
	query := api.Query{Text: `session:"` + ref.ID + `"`, Agent: ref.Agent, Archived: true, Limit: 2}
	if far, _ := service.Search(ctx, api.SearchParams{Query: query, Scope: api.ScopeHosts}); len(far.Sessions) == 1 {
		return there(far.Sessions[0].Ref())
	}
	return err
}

// completeSession offers what is indexed: catching up could keep the shell waiting.
func completeSession(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	var ids []string
	_ = withHistory(cmd, func(ctx context.Context, service *history.Service) error {
		if len(args) > 0 {
			return nil
		}
		_, stale := service.Vault().Sync(ctx, vault.SyncOptions{Quick: true})
		page, err := service.Vault().Search(ctx, api.Query{Text: `session:"` + typed + `"`, Typing: true, Archived: true, Limit: 100})
		for _, s := range page.Sessions {
			ids = append(ids, cobra.CompletionWithDesc(s.ID, string(s.Title)))
		}
		return errors.Join(stale, err)
	})
	return ids, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
}

func historyShowCommand() *cobra.Command {
	var p api.ExportParams
	var asJSON bool
	params := func(ref api.SessionRef) api.ExportParams {
		if p.SessionRef = ref; asJSON {
			p.Format = "json"
		}
		return p
	}
	cmd := sessionCommand("show", "Print a conversation",
		func(ctx context.Context, service *history.Service, ref api.SessionRef) error {
			return service.Export(ctx, params(ref), os.Stdout)
		},
		func(ctx context.Context, server api.Caller, ref api.SessionRef) error {
			return api.HistoryExport.Each(ctx, server, params(ref), func(piece string) error {
				_, err := io.WriteString(os.Stdout, plain.Text(piece))
				return err
			})
		})
	cmd.Flags().StringVar(&p.Format, "format", "text", "text, markdown or json")
	cmd.Flags().BoolVar(&asJSON, "json", false, "the same as --format json")
	cmd.Flags().BoolVar(&p.All, "all", false, "add rewound branches and subagents")
	completeFrom(cmd, "format", "text", "markdown", "json")
	return cmd
}

func historyArchiveCommand(use, short string, archived bool) *cobra.Command {
	return sessionCommand(use, short,
		func(ctx context.Context, service *history.Service, ref api.SessionRef) error {
			_, err := service.Archive(ctx, api.ArchiveParams{SessionRef: ref, Archived: archived})
			return err
		},
		func(ctx context.Context, server api.Caller, ref api.SessionRef) error {
			_, err := api.HistoryArchive.Call(ctx, server, api.ArchiveParams{SessionRef: ref, Archived: archived})
			return err
		})
}

func historyForgetCommand() *cobra.Command {
	return sessionCommand("forget", "Drop a session's index entry and kept copy",
		func(ctx context.Context, service *history.Service, ref api.SessionRef) error {
			_, err := service.Forget(ctx, ref)
			return err
		},
		func(ctx context.Context, server api.Caller, ref api.SessionRef) error {
			_, err := api.HistoryForget.Call(ctx, server, ref)
			return err
		})
}

func completeFrom(cmd *cobra.Command, flag string, values ...string) {
	_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)) // the flag exists
}
