package snapshot

import (
	"os"
	"strings"
	"testing"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/git"
)

func TestLaterEditsAreKeptOrRefusedByNameAndForceCanBeReversed(t *testing.T) {
	t.Parallel()
	c := newCheckout(t, "seq 9 | tee apart same; echo 1 > gone; printf '\\0a' > binary"+commit)
	before := c.disk()
	start, end := c.turn("echo 10 | tee -a apart same; rm gone; echo new > new; printf '\\0b' > binary")
	c.sh("(echo 0; seq 10) > apart; echo mine | tee -a same new gone binary")
	mine := c.disk()

	_, err := c.Plan(t.Context(), end, start, false)
	equal(t, api.CodeOf(err), api.CodeConflict)
	equal(t, api.FilesOf(err), []string{"binary", "gone", "new", "same"})
	equal(t, c.disk(), mine)

	plan := c.restore(end, start, true)
	equal(t, plan.Merged, []string{"apart"})
	equal(t, plan.Forced, []string{"binary", "gone", "new", "same"})
	equal(t, c.disk(), strings.Replace(before, "1\n2\n", "0\n1\n2\n", 1))
	c.restore(plan.After, plan.Before, false)
	equal(t, c.disk(), mine)
}

func TestEvenForceRefusesWhatCouldNotBeBroughtBack(t *testing.T) {
	t.Parallel()
	for later, want := range map[string]string{
		"seq 30000 > a":                          `cannot keep a copy of "a"`,
		"rm a; mkdir a; echo mine > a/x":         `"a/x" is in the way`,
		"mv d ../out; ln -s ../out d; rm d/file": `"d" is in the way`,
	} {
		c := newCheckout(t, "mkdir d; echo 1 | tee a d/file"+commit)
		start, end := c.turn("echo 2 | tee a d/file")
		c.sh(later)
		_, err := c.Plan(t.Context(), end, start, true)
		fails(t, err, want)
	}
}

func TestAChangeIsMadeWholeOrNotAtAll(t *testing.T) {
	t.Parallel()
	for meanwhile, want := range map[string]string{
		"echo mine >> a": "changed just now",
		"echo mine > z":  "changed nothing", // Only the last rename finds this in its way.
	} {
		c := newCheckout(t, "mkdir z; echo 1 | tee a z/file"+commit)
		start, end := c.turn("echo 2 | tee a new; rm -r z")
		plan, err := c.Plan(t.Context(), end, start, false)
		equal(t, err, nil)
		c.sh(meanwhile)
		before := c.disk()
		fails(t, c.Apply(t.Context(), plan, c.top), want)
		equal(t, c.disk(), before)
	}
}

func TestEmptiedFoldersGoUnlessAProgramRunsThere(t *testing.T) {
	t.Parallel()
	c := newCheckout(t, "mkdir here")
	start, end := c.turn("mkdir -p new/deep; touch new/deep/a here/a")
	plan, err := c.Plan(t.Context(), end, start, false)
	equal(t, err, nil)
	equal(t, c.Apply(t.Context(), plan, c.top+"/here"), nil)
	equal(t, c.sh("ls -A"), ".git\nhere")
}

// sinceHead lists the files as a review of what is not committed does.
func (c checkout) sinceHead() []api.ChangedFile {
	c.t.Helper()
	changes, err := git.Changed(c.t.Context(), c.top, "")
	equal(c.t, err, nil)
	equal(c.t, c.Complete(c.t.Context(), changes.Files, c.snapshot()), nil)
	return changes.Files
}

func (c checkout) revert(file api.ChangedFile, hunk int) error {
	plan, err := c.PlanHunk(c.t.Context(), file, hunk)
	if err != nil {
		return err
	}
	return c.Apply(c.t.Context(), plan, c.top)
}

func TestAPatchIsNumberedAndEachHunkCanBeReverted(t *testing.T) {
	t.Parallel()
	c := newCheckout(t, "seq 20 > a"+commit)
	start, end := c.turn("(seq 2 20; printf end) > a; echo new > b")
	files := c.changed(start, end)
	patch, err := c.Patch(t.Context(), files[0], 0)
	equal(t, err, nil)
	equal(t, patch.Lines[:3], []api.PatchLine{{Kind: "@", Number: 1}, {Kind: "-", Number: 1, Text: "1"}, {Kind: " ", Number: 1, Text: "2"}})
	equal(t, patch.Lines[len(patch.Lines)-1], api.PatchLine{Kind: "+", Number: 20, Text: "end"})

	fails(t, c.revert(files[0], 2), "no hunk 2")
	equal(t, c.revert(files[0], 1), nil)
	c.sh("seq 2 20 | cmp - a")
	c.sh("(echo mine; seq 2 20) > a")
	equal(t, api.FilesOf(c.revert(files[0], 0)), []string{"a"})
	c.sh("(seq 2 10; echo mine; seq 11 20) > a")
	equal(t, c.revert(files[0], 0), nil)
	equal(t, c.revert(files[0], 0), nil) // A second time changes nothing.
	c.sh("(seq 10; echo mine; seq 11 20) | cmp - a")
	equal(t, c.revert(c.sinceHead()[0], 0), nil)
	equal(t, c.revert(files[1], 0), nil)
	equal(t, c.sh("git status --short"), "")

	for _, path := range []string{"../a", ".git/config", "/a", ""} {
		fails(t, c.revert(api.ChangedFile{Path: path, Before: files[0].Before}, 0), "no file of the checkout")
	}
}

func TestAgainstACommitLineEndsAreNoChangeAndAFilteredFileIsNotReverted(t *testing.T) {
	t.Parallel()
	c := newCheckout(t, `git config core.autocrlf true; git config filter.f.clean rev; echo 'b filter=f' > .gitattributes
		printf '1\r\n2\r\n' > a; echo secret > b`+commit+`printf '1\r\n3\r\n' > a; echo other > b`)
	files := c.sinceHead()
	patch, err := c.Patch(t.Context(), files[0], 0)
	equal(t, err, nil)
	equal(t, patch.Lines[1:], []api.PatchLine{{Kind: " ", Number: 1, Text: "1"}, {Kind: "-", Number: 2, Text: "2"}, {Kind: "+", Number: 2, Text: "3"}})
	equal(t, c.revert(files[0], 0), nil)
	content, _ := os.ReadFile(c.top + "/a")
	equal(t, string(content), "1\r\n2\r\n")
	fails(t, c.revert(files[1], 0), "git converts b")
}

func TestAPatchRunsNoFilterWhateverItsName(t *testing.T) {
	t.Parallel()
	c := newCheckout(t, "echo 1 > a"+commit+`echo 2 > a; echo 'a filter=unset' > .git/info/attributes
		git config filter.unset.clean 'touch ../ran; cat'`)
	_, err := c.Patch(t.Context(), c.sinceHead()[0], 0)
	equal(t, err, nil)
	equal(t, c.sh("ls .."), "repo\nstore")
}

func TestAFileIsNotCopiedAgainOnceAnyRuleIgnoresIt(t *testing.T) {
	t.Parallel()
	for _, rule := range []string{
		`echo key > ../global; git config core.excludesFile "$PWD/../global"`,
		"echo '*' > dir/.gitignore",
	} {
		c := newCheckout(t, "mkdir dir; echo example > dir/key")
		start, end := c.turn(rule + "; echo secret > dir/key")
		equal(t, c.summary(start, end), "! dir/key")
	}
}

func TestTheTextOfATurnIsAPatchThatGitApplies(t *testing.T) {
	t.Parallel()
	c := newCheckout(t, "seq 9 > a; echo .env > .gitignore; echo key > .env"+commit)
	start, end := c.turn("printf x >> a; rm .gitignore; echo new > b")
	text, err := c.Text(t.Context(), start, end)
	equal(t, err, nil)
	equal(t, os.WriteFile(c.top+"/../patch", []byte(text), 0o600), nil)
	equal(t, c.sh("git apply -R ../patch; git status --short; cat .env"), "key")
}

func TestALimitedPatchIsTheStartOfTheWholeOne(t *testing.T) {
	t.Parallel()
	c := newCheckout(t, `echo 'b ident' > .gitattributes; seq 10000 > a; echo '$Id$' > b`+commit+
		`seq 10001 20000 > a; printf '$Id: 1 $\nnew\n' > b`)
	files := c.sinceHead()
	whole, err := c.Patch(t.Context(), files[0], 0)
	equal(t, err, nil)
	equal(t, len(whole.Lines), 20001)
	for _, limit := range []int{1, 300, 20000, 20001} {
		start, err := c.Patch(t.Context(), files[0], limit)
		equal(t, err, nil)
		equal(t, start, api.Patch{Lines: whole.Lines[:limit], Cut: limit < 20001})
	}
	converted, err := c.Patch(t.Context(), files[1], 2)
	equal(t, err, nil)
	equal(t, converted.Lines[1], api.PatchLine{Kind: " ", Number: 1, Text: "$Id$"})
}
