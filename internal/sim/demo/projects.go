package demo

// The projects' folders.
const (
	apiProject = "api"
	web        = "web"
)

type project struct {
	name, branch string
	files        map[string]string
}

func projects() []project {
	return []project{
		{apiProject, "main", map[string]string{"src/session.js": session, "src/upload.js": upload, "scripts/test": testScript}},
		{web, "feat/nav", map[string]string{"src/nav.html": nav, "scripts/test": testScript}},
	}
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

const mendedSession = `// expiresAt is in seconds, as in the token.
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

const mendedUpload = `import { retry } from './retry.js'

export async function upload(store, file) {
  return retry(() => store.put(file.name, file.body))
}
`

const nav = `<nav>
  <a href="/">Home</a>
  <a href="/files">Files</a>
</nav>
`

const mendedNav = `<nav>
  <button popovertarget="menu">Menu</button>
  <ul id="menu" popover>
    <li><a href="/">Home</a></li>
    <li><a href="/files">Files</a></li>
  </ul>
</nav>
`
