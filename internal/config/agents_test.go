package config

import (
	"context"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestAnAgentsFileIsFollowedEvenWhileTheConfigHasAMistake(t *testing.T) {
	path := filepath.Join(t.TempDir(), "config.toml")
	must(t, os.WriteFile(path, []byte("scrollback = many"), 0o600))
	live := Open(path, agents)
	changed := make(chan struct{}, 100)
	defer live.Subscribe(func() { changed <- struct{}{} })()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	go live.Watch(ctx, func(func()) func() { return func() {} }, func(error) {})

	must(t, os.Mkdir(AgentDir(path), 0o700))
	for _, label := range []string{"First", "Second"} {
		must(t, os.WriteFile(filepath.Join(AgentDir(path), "bot.toml"), []byte("command = 'bot'\nlabel = '"+label+"'"), 0o600))
		for a := live.Get().Agents.Named("bot"); a == nil || a.Label != label; a = live.Get().Agents.Named("bot") {
			select {
			case <-changed:
			case <-ctx.Done():
				t.Fatalf("the label %s never came", label)
			}
		}
	}
	before := live.Get()
	if live.Reload(); live.Get() != before {
		t.Error("a reload with no edit counted as a change")
	}
}
