package main

import (
	"context"
	"fmt"
	"os"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/hailmux/hailmux/cmd/hailmux/internal/history"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/vault"
)

func historySyncCommand() *cobra.Command {
	var report, keep, asJSON bool
	cmd := &cobra.Command{
		Use: "sync", Short: "Bring the index up to date", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return withHistory(cmd, func(ctx context.Context, service *history.Service) error {
				debug.SetGCPercent(40) // the heap is a few large buffers, which cost nothing to scan
				ctx, stop := context.WithCancel(ctx)
				defer stop()
				if report {
					service.Progress = func(p api.IndexProgress) {
						if printJSON(p) != nil { // the server is gone; the next starts its own indexer
							stop()
						}
					}
				}
				_, err := service.CatchUp(ctx, "")
				if err == nil && keep {
					_, err = service.Vault().Keep(ctx, false)
				}
				if err != nil || report {
					return err
				}
				return printIndexHealth(ctx, service.Vault(), asJSON)
			})
		},
	}
	cmd.Flags().BoolVar(&keep, history.FlagKeep, false, "also update the kept copies, as the server does")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the state of the index as JSON")
	cmd.Flags().BoolVar(&report, history.FlagReport, false, "print progress as JSON Lines")
	_ = cmd.Flags().MarkHidden(history.FlagReport) // the flag exists
	return cmd
}

func printIndexHealth(ctx context.Context, v *vault.Vault, asJSON bool) error {
	health, err := v.Health(ctx)
	if err != nil {
		return err
	} else if asJSON {
		return printJSON(health)
	}
	for _, skipped := range health.Skipped {
		warn("skipped %s", skipped)
	}
	if health.Problem != "" {
		warn("%s", health.Problem)
	}
	_, err = fmt.Println(health)
	return err
}

// indexBar shows on a terminal how a slow catching up goes.
type indexBar struct{ drawn bool }

func (b *indexBar) show(p api.IndexProgress) {
	const width = 30
	if p.Done >= p.Total || !term.IsTerminal(int(os.Stderr.Fd())) {
		b.erase()
		return
	}
	filled := int(width * p.Done / p.Total)
	fmt.Fprintf(os.Stderr, "\rindexing [%s%s] %d of %d MB\x1b[K", strings.Repeat("#", filled), strings.Repeat("-", width-filled), p.Done/1e6, p.Total/1e6)
	b.drawn = true
}

func (b *indexBar) erase() {
	if b.drawn {
		fmt.Fprint(os.Stderr, "\r\x1b[K")
	}
	b.drawn = false
}
