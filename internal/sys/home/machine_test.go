package home

import (
	"slices"
	"strings"
	"testing"
)

func named(name string, ownDisk bool) machine {
	return machine{name: name, isOnOwnDisk: func(string) bool { return ownDisk }}
}

func TestWhichMachineGetsTheFoldersOfAHome(t *testing.T) {
	for story, c := range map[string]struct {
		first, second machine
		shares        bool
	}{
		"the same machine, on a network drive": {named("a", false), named("a", false), true},
		"another machine, on a network drive":  {named("a", false), named("b", false), false},
		"a laptop with a new name":             {named("a", true), named("b", true), true},
		"a client of the file server":          {named("a", true), named("b", false), false},
		"the file server, after a client":      {named("a", false), named("b", true), false},
	} {
		dirs := Under(t.TempDir())
		if dirs.on(c.first) != dirs {
			t.Errorf("%s: folders without a claim, as a release left them, are not used", story)
		}
		if err := dirs.claimFor(c.first); err != nil {
			t.Fatal(err)
		}

		got := dirs.on(c.second)

		if (got.State == dirs.State) != c.shares || (got.Cache == dirs.Cache) != c.shares {
			t.Errorf("%s gets %+v", story, got)
		}
		if got.Config != dirs.Config || got.Data != dirs.Data || dirs.on(c.first) != dirs {
			t.Errorf("%s: the config, the data or the first machine has moved", story)
		}
	}
}

func onNetwork(name, boot string) machine {
	m := named(name, false)
	m.boot = boot
	return m
}

func TestAMachineOnANetworkDriveKeepsItsFoldersUnderANewName(t *testing.T) {
	first := Under(t.TempDir())
	claim := func(m machine) Dirs {
		dirs := first.on(m)
		if err := dirs.claimFor(m); err != nil {
			t.Fatal(err)
		}
		return dirs
	}
	claim(onNetwork("a", "1"))
	if notice := first.on(onNetwork("b", "2")).Newcomer(); !strings.Contains(notice, `"a"`) {
		t.Errorf("a new machine is told %q", notice)
	}
	second := claim(onNetwork("b", "2"))
	if this, all := second.Machines(); this != "b" || !slices.Equal(all, []string{"b", ""}) || second.Newcomer()+first.Newcomer() != "" {
		t.Errorf("it is %q of %q, and is told %q", this, all, second.Newcomer())
	}

	for _, step := range []struct {
		story string
		as    machine
		want  Dirs
	}{
		{"the first is renamed", onNetwork("c", "1"), first},
		{"the second is renamed", onNetwork("d", "2"), second},
		{"the first restarts", onNetwork("c", "3"), first},
		{"the second restarts", onNetwork("d", "4"), second},
		{"a third comes", onNetwork("e", "5"), first.aside("e")},
	} {
		if got := claim(step.as); got != step.want {
			t.Errorf("%s, and gets %s", step.story, got.State)
		}
	}
}

func TestAPaneFindsTheFoldersOfItsMachine(t *testing.T) {
	for _, name := range []string{EnvHome, EnvState, "XDG_STATE_HOME", "XDG_CACHE_HOME"} {
		t.Setenv(name, "")
	}
	t.Setenv("HOME", t.TempDir())
	shared, _ := Find()
	own, err := shared.StepAside()
	if found, _ := Find(); err != nil || found != own || own == shared {
		t.Fatalf("after stepping aside to %+v (%v), a command finds %+v", own, err, found)
	}

	t.Setenv(EnvState, own.State)

	if found, _ := Find(); found != own {
		t.Errorf("a pane finds %+v", found)
	}
}
