package main

import (
	"strings"
	"testing"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/vault"
)

func TestHalfRememberedQueriesFindTheirSessions(t *testing.T) {
	home := t.TempDir()
	memories, err := writeRecallSet(home)
	if err != nil {
		t.Fatal(err)
	}
	v := openVault(rootsIn(home), t.TempDir())
	defer v.Close()
	if _, err := v.Sync(t.Context(), vault.SyncOptions{}); err != nil {
		t.Fatal(err)
	}
	tallies, missed, err := scoreRecall(memories, func(query string) (api.Page, error) {
		return v.Search(t.Context(), api.Query{Text: query})
	})
	all := tallies["all"]
	t.Logf("%+v\n%s", all, strings.Join(missed, "\n"))
	if err != nil || all.queries != 100 || all.first < 80 || all.amongFive < 95 {
		t.Errorf("want the right session first in 80 of 100, and among five in 95; %v", err)
	}
}
