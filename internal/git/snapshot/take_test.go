package snapshot

import (
	"os"
	"testing"
	"time"
)

func TestEveryKindOfTurnIsListedUndoneAndRedoneExactly(t *testing.T) {
	const filter = "git config filter.f.clean 'tr a-z n-za-m'; git config filter.f.smudge 'tr a-z n-za-m'; echo 'a filter=f' > .gitattributes;"
	const submodule = "git init -q ../lib; (cd ../lib; echo 1 > x; echo 1 > y" + commit + "); git -c protocol.file.allow=always submodule -q add ../lib sub"
	// An old time keeps git from reading a file again, so its id comes from the user's index.
	const aged = "; touch -t 202001010000 a"
	for name, test := range map[string]struct{ before, turn, want string }{
		"edits":             {"seq 30 > a; seq 50 90 > b; echo c > c" + commit, "echo x >> a; mv b b2; rm c; mkdir -p d/e; echo n > d/e/n", "M a, R b2, D c, A d/e/n"},
		"no commit":         {"echo 1 > a; echo 1 > b; git add b", "echo 2 > a; echo 2 > b", "M a, M b"},
		"a commit":          {"echo 1 > a" + commit + "echo mine > a", "echo 2 > a" + commit, "M a"},
		"odd names":         {"echo 1 > 'a b'; echo 1 > ./-x; echo 1 > ':(top)*'", "echo 2 | tee 'a b' ./-x ':(top)*' 'n\nl'", "M -x, M :(top)*, M a b, A n\nl"},
		"modes":             {"echo 1 > a; echo 2 > b; chmod +x b" + commit, "chmod +x a; chmod -x b", "M a, M b"},
		"a private file":    {"echo key > a; chmod 600 a", "rm a", "D a"},
		"symlinks":          {"ln -s x a; echo 1 > b" + commit, "rm a b; ln -s y a; ln -s /etc b", "M a, T b"},
		"file and folder":   {"echo 1 > a; mkdir b; echo 2 > b/x" + commit, "rm -r a b; mkdir a; echo 3 > a/y; echo 4 > b", "D a, A a/y, A b, D b/x"},
		"folder to symlink": {"mkdir a b; echo 1 > a/x; echo 2 > b/x" + commit, "rm -r a; ln -s b a", "A a, D a/x"},
		"line ends":         {"git config core.autocrlf true; printf '1\\r\\n2\\n' > a" + aged + commit, "echo 3 > a", "M a"},
		"a filter":          {filter + "echo secret > a" + aged + commit, "echo other > a", "M a"},
		"an encoding":       {"echo 'a working-tree-encoding=UTF-16LE' > .gitattributes; printf 'a\\0' > a" + aged + commit, "printf 'b\\0' > a", "M a"},
		"ignored":           {"echo '*.log' > .gitignore; echo b > .git/info/exclude; echo 1 | tee a.log b", "echo 1 > a", "A a"},
		"tracked, ignored":  {"echo out > .gitignore; mkdir out; echo 1 > out/a; git add -f out/a" + commit + "echo 22 > out/a", "echo 3 > out/a", "M out/a"},
		"no longer ignored": {"echo .env > .gitignore; echo key > .env" + commit, "echo other > .gitignore", "M .gitignore, ! .env"},
		"newly ignored":     {"echo 1 > notes", "echo notes > .gitignore", "A .gitignore, ! notes"},
		"a submodule":       {submodule + commit, "echo 2 > sub/x; rm sub/y; echo 3 > sub/z", "M sub/x, D sub/y, A sub/z"},
		"a nested one":      {"git init -q in; echo 1 > in/x", "echo 1 > a; git init -q new", "A a, ! new/"},
		"not looked at":     {"echo 1 | tee a b" + commit + "git update-index --assume-unchanged a; git update-index --skip-worktree b", "echo 2 | tee a b", "M a, M b"},
		"a sparse index":    {"mkdir a b; echo 1 | tee a/x b/x" + commit + "git sparse-checkout init --cone; git config index.sparse true; git sparse-checkout set a", "echo 2 > a/x", "M a/x"},
		"a split index":     {"echo 1 | tee a b" + commit + "git update-index --split-index", "echo 2 > a", "M a"},
		"a conflict":        {"echo 1 > a" + commit + "git switch -qc b; echo 2 > a" + commit + "git switch -q main; echo 3 > a" + commit + "! git merge b", "echo 4 > a", "M a"},
		"sha-256":           {"rm -rf .git; git init -q --object-format=sha256; echo 1 > a" + commit, "echo 2 > a", "M a"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := newCheckout(t, test.before)
			before := c.disk()
			start, end := c.turn(test.turn)
			after := c.disk()
			equal(t, c.summary(start, end), test.want)
			equal(t, c.snapshot().Files(), end.Files())
			undone := c.restore(end, start, false)
			equal(t, c.disk(), before)
			c.restore(undone.After, undone.Before, false)
			equal(t, c.disk(), after)
		})
	}
}

func TestTheUsersRepositoryIsNotTouchedAndNoneOfItsProgramsRuns(t *testing.T) {
	t.Parallel()
	c := newCheckout(t, "seq 9 > a; echo 1 > b; echo 2 > c"+commit+`echo '* filter=f diff=d merge=m' > .gitattributes; echo '*.o' > .gitignore; touch x.o
		for key in core.fsmonitor filter.f.clean filter.f.smudge diff.d.textconv diff.external merge.m.driver; do git config $key "touch $PWD/../ran; cat"; done
		printf '#!/bin/sh\ntouch ../ran' > .git/hooks/post-index-change; chmod +x .git/hooks/*
		find .git -type f -exec touch -t 202001010000 {} +`)
	const describe = "find .git -type f -exec ls -li {} +"
	before := c.sh(describe)
	start, end := c.turn("echo 10 >> a; cp c b")
	_, err := c.Patch(t.Context(), c.changed(start, end)[0], 0)
	equal(t, err, nil)
	c.sh("(echo 0; seq 10) > a")
	equal(t, c.restore(end, start, false).Merged, []string{"a"})
	equal(t, c.sh(describe), before)
	equal(t, c.sh("ls .."), "repo\nstore")
}

const forgetHistory = "\ngit add -A; git commit -q --amend -m again; git reflog expire --expire=now --all; git gc -q --prune=now"

func TestGitsGarbageCollectionTakesNothingThatATurnNeeds(t *testing.T) {
	t.Parallel()
	c := newCheckout(t, "echo 1 > a; touch -t 202001010000 a"+commit+"echo staged > b; touch -t 202001010000 b; git add b")
	before := c.disk()
	start, end := c.turn("echo 2 | tee a b; git add b; git gc -q --prune=now")
	c.sh(forgetHistory)
	equal(t, c.Prune(t.Context(), []ID{start.ID}, time.Now().Add(time.Minute)), nil)
	c.restore(end, start, false)
	equal(t, c.disk(), before)
}

func TestAVersionThatWasCollectedBeforeItsCopyIsAnError(t *testing.T) {
	t.Parallel()
	c := newCheckout(t, "echo 1 > a; touch -t 202001010000 a"+commit)
	start, end := c.turn("echo 2 | tee a b" + forgetHistory)
	after := c.disk()
	_, _, err := c.Compare(t.Context(), start, end)
	fails(t, err, "git gc")
	plan, err := c.Plan(t.Context(), end, start, false)
	equal(t, err, nil)
	fails(t, c.Apply(t.Context(), plan, c.top), "git gc")
	equal(t, c.disk(), after)
}

func TestAFileThatIsTooLargeIsNamedAndLeftAlone(t *testing.T) {
	t.Parallel()
	c := newCheckout(t, "echo 1 > grows; seq 30000 | tee shrinks same changes")
	start, end := c.turn("seq 30000 > grows; echo 1 > shrinks; echo 1 >> changes")
	equal(t, c.summary(start, end), "! changes, ! grows, ! shrinks")
	after := c.disk()
	equal(t, c.restore(end, start, true).Left, []string{"changes", "grows", "shrinks"})
	equal(t, c.disk(), after)

	start, end = c.turn("echo 2 >> changes")
	equal(t, start.Files() == end.Files(), false)
}

func TestDataPastTheLimitStaysOutAndSourceGetsIn(t *testing.T) {
	t.Parallel()
	c := newCheckout(t, "for n in $(seq 40); do seq $n 15000 > data$n; done; echo 1 > source")
	start := c.snapshot()
	equal(t, c.Size() < testLimits.Snapshot+4*blockSize, true)
	c.sh("echo 2 > source")
	equal(t, c.summary(start, c.snapshot()), "M source")
}

func TestHailmuxsOwnFolderAndAHomeFoldersUntrackedFilesAreNotHeld(t *testing.T) {
	c := newCheckout(t, "echo 1 > a; mkdir state"+commit)
	c.own = []string{c.top + "/state"}
	equal(t, c.summary(c.turn("echo prompt > state/turns; echo 2 > a")), "M a")
	t.Setenv("HOME", c.top)
	equal(t, c.summary(c.turn("echo prompt > transcript; echo 3 > a")), "M a")
}

func TestTheTimeOfTheNewestChangeIsKnown(t *testing.T) {
	t.Parallel()
	for _, change := range []string{"echo 2 > a; touch -t 202001010000 a", "rm a", "echo 2 > a" + commit} {
		for _, isSeeded := range []bool{false, true} {
			c := newCheckout(t, "echo 1 > a"+commit)
			if isSeeded {
				c.snapshot()
			}
			before := time.Now()
			c.sh("sleep 0.02; " + change) // A file's times come from a coarse clock.
			after := time.Now()
			c.snapshot()
			equal(t, []bool{c.ChangedAfter(before), c.ChangedAfter(after)}, []bool{true, false})
		}
	}
}

func TestADamagedIndexOrALockCostsNoSnapshot(t *testing.T) {
	t.Parallel()
	c := newCheckout(t, "echo 1 > a"+commit)
	start := c.snapshot()
	for _, name := range []string{"index", "index.lock", "HEAD"} {
		equal(t, os.WriteFile(c.path(name), nil, 0o600), nil)
		c.Store = New(c.dir, c.top, c.own, testLimits)
		c.sh("echo more >> a")
		end, err := c.Take(t.Context())
		equal(t, err, nil)
		equal(t, c.summary(start, end), "M a")
	}
}
