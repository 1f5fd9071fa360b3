package git

import (
	"strings"
	"testing"

	"github.com/hailmux/hailmux/internal/sys/truepath"
)

// ignoring returns a repository that ignores much, and a worktree of it.
func ignoring(t *testing.T) (repo string, w Worktree) {
	repo = repository(t)
	sh(t, repo, `printf '%s\n' .env data/ third_party/ node_modules/ dist/ __pycache__/ '*.o' app >> .gitignore
		git commit -qam ignore; git clone -q . ../library; echo KEY=1 > .env; mkdir data; echo 1 > data/a`)
	return repo, worktree(t, repo, "fix")
}

const (
	cloneLibrary = `git clone -q "$MAIN/../library" third_party/lib; cd third_party/lib; `
	addSubmodule = `git -c protocol.file.allow=always submodule -q add "$MAIN/../library" vendor; git commit -qm vendor; `
)

func TestWorkThatGitDoesNotWatchNeedsConsent(t *testing.T) {
	const ignored = "ignored files that exist only here: "
	const repositories = "repositories with work of their own: "
	for name, c := range map[string]struct{ script, lost string }{
		"a changed copy":                  {"echo KEY=2 > .env", ignored + ".env"},
		"a new file beside a copy":        {`cp -R "$MAIN/data" .; echo 2 > data/b`, ignored + "data/"},
		"a folder only named like output": {"mkdir -p data/dist; echo 2 > data/dist/b", ignored + "data/"},
		"what the main checkout links to": {`echo 1 > run.log; ln -s "$PWD/run.log" "$MAIN"`, ignored + "run.log"},
		"an unwatched change":             {"git update-index --skip-worktree touched; echo mine > touched", "uncommitted changes: touched"},
		"a change assumed away":           {"git update-index --assume-unchanged touched; echo mine > touched", "uncommitted changes: touched"},
		"a new repository":                {"git init -q third_party/lib; git -C third_party/lib commit -qm one --allow-empty", repositories + "third_party/lib"},
		"a broken repository":             {"mkdir -p third_party/lib/.git; echo 1 > third_party/lib/a", repositories + "third_party/lib"},
		"a repository in build output":    {"git init -q node_modules/lib; echo 1 > node_modules/lib/a", repositories + "node_modules/lib"},
		"a clone's commit":                {cloneLibrary + "git checkout -qb mine; git commit -qm mine --allow-empty; git checkout -q main", repositories + "third_party/lib"},
		"a clone's stash":                 {cloneLibrary + "echo mine > touched; git stash -q", repositories + "third_party/lib"},
		"a clone's ignored file":          {cloneLibrary + "echo KEY=3 > .env", repositories + "third_party/lib"},
		"an inner worktree's change":      {"git worktree add -q third_party/inner; echo 1 > third_party/inner/new", repositories + "third_party/inner"},
		"a submodule's commit":            {addSubmodule + "git -C vendor commit -qm mine --allow-empty; git commit -qam bump", repositories + "vendor"},
		"a former submodule":              {addSubmodule + "git submodule -q deinit vendor", repositories + "the former submodule vendor"},
	} {
		t.Run(name, func(t *testing.T) {
			repo, w := ignoring(t)
			sh(t, w.Path, "MAIN="+repo+"; "+c.script)
			loss, err := w.Loss(t.Context())
			equal(t, err, nil)
			equal(t, loss.Lost(), []string{c.lost})
			if err := w.Remove(t.Context(), false); err == nil || !strings.Contains(err.Error(), c.lost) {
				t.Fatalf("got %v", err)
			}
			equal(t, w.Remove(t.Context(), true), nil)
			equal(t, truepath.Exists(w.Path), false)
		})
	}
}

func TestWhatCanBeHadAgainGoesWithoutConsent(t *testing.T) {
	for name, script := range map[string]string{
		"build output": `mkdir -p node_modules/a dist src/__pycache__ env/bin; echo '*' > env/.gitignore
			for file in node_modules/a/b dist/b src/__pycache__/b src/a.o env/pyvenv.cfg env/bin/b; do echo 1 > $file; done
			printf "\\177ELF" > app; chmod a-w node_modules/a`,
		"copies and links":   `cp "$MAIN/.env" .; cp -R "$MAIN/data" .; ln -s "$MAIN/.env" link.log`,
		"an untouched clone": cloneLibrary + "mkdir dist; echo 1 > dist/a",
		"a submodule":        addSubmodule + `git -C "$MAIN" merge -q fix`,
		"merged commits":     `git commit -qm work --allow-empty; git -C "$MAIN" merge -q fix`,
		"a sparse checkout":  "git sparse-checkout set nothing",
	} {
		t.Run(name, func(t *testing.T) {
			repo, w := ignoring(t)
			sh(t, w.Path, "MAIN="+repo+"; "+script)
			equal(t, w.Remove(t.Context(), false), nil)
			equal(t, truepath.Exists(w.Path), false)
			equal(t, sh(t, repo, "git worktree list | sed 1d; cat .env"), "KEY=1")
		})
	}
}
