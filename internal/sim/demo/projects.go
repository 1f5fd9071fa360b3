package demo

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/hailmux/hailmux/internal/sys/atomicfile"
)

// The projects' folders.
const (
	apiProject = "api"
	webProject = "web"
)

type project struct {
	name   string
	branch string
	files  map[string]string
}

func projects() []project {
	return []project{{
		name:   apiProject,
		branch: "main",
		files:  map[string]string{"src/session.js": session, "src/upload.js": upload, "scripts/test": testScript},
	}, {
		name:   webProject,
		branch: "feat/nav",
		files:  map[string]string{"src/nav.html": nav, "scripts/test": testScript},
	}, shop()}
}

// create writes the project's files into dir, and commits them.
func (p project) create(dir string) error {
	for name, content := range p.files {
		mode := os.FileMode(0o644)
		if strings.HasPrefix(content, "#!") {
			mode = 0o755
		}
		if err := atomicfile.Ensure(filepath.Join(dir, name), []byte(content), mode); err != nil {
			return err
		}
	}
	git(dir, "init", "--template=", "-b", p.branch)
	git(dir, "add", ".")
	git(dir, "commit", "-m", "Start")
	return nil
}

// git reports no failure: without git, the demo only lacks branches and changes.
func git(dir string, args ...string) {
	cmd := exec.Command("git", args...)
	cmd.Dir = dir
	_ = cmd.Run()
}

const testScript = `#!/bin/sh
# The demo's projects have no tests; this plays the part.
sleep 2
echo "✓ ${1:-all}: 14 passed, 0 failed"
`

const session = `export function expired(session) {
  return session.expiresAt < Date.now()
}
`

const fixedSession = `// expiresAt is in seconds, as in the token.
export function expired(session) {
  return session.expiresAt * 1000 < Date.now()
}
`

const upload = `export async function upload(store, file) {
  return store.put(file.name, file.body)
}
`

const backoff = `export async function retry(work, tries = 5) {
  for (let n = 1; ; n++) {
    try {
      return await work()
    } catch (error) {
      if (n === tries || error.status < 500) throw error
      const pause = 100 * 2 ** n * Math.random()
      await new Promise(wake => setTimeout(wake, pause))
    }
  }
}
`

const fixedUpload = `import { retry } from './retry.js'

export async function upload(store, file) {
  return retry(() => store.put(file.name, file.body))
}
`

const nav = `<nav>
  <a href="/">Home</a>
  <a href="/files">Files</a>
</nav>
`

const fixedNav = `<nav>
  <button popovertarget="menu">Menu</button>
  <ul id="menu" popover>
    <li><a href="/">Home</a></li>
    <li><a href="/files">Files</a></li>
  </ul>
</nav>
`
