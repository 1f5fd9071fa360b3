package demo

import (
	"slices"
	"time"

	"github.com/hailmux/hailmux/internal/sim"
	"github.com/hailmux/hailmux/internal/sim/script"
)

const (
	day          = 24 * time.Hour
	wordInterval = 45 * time.Millisecond
)

// job is a prompt and the agent's scripted work on it.
type job struct {
	pane    string
	project string
	age     time.Duration
	topic   string
	prompt  string
	steps   []script.Step
}

// Playbook returns that of the nth simulated agent, which knows the demo's prompts.
// To any other it explains what it can do.
func Playbook(nth int) sim.Playbook {
	return func(prompt string) (topic string, steps []script.Step) {
		for _, job := range slices.Concat(today(), earlier()) {
			if job.prompt == prompt {
				return job.topic, job.steps
			}
		}
		if script.Steered(prompt) {
			return prompt, script.Parse(prompt)
		}
		if steps, found := tourSteps(nth, prompt); found {
			return tourTopic, steps
		}
		return prompt, []script.Step{think("1"), say("I am simulated, so I only follow directions in brackets. " +
			"Try [slow 5] to watch me work, [run ls] or [ask] for a question, or [fail 500] for an error. " +
			"The tab named tour leads from one prompt to a merged main.")}
	}
}

// today is the work that the demo's panes begin with.
func today() []job {
	return []job{{
		pane: "fix-login", project: apiProject, topic: "Fix instant logout",
		prompt: "Users are logged out right after they sign in. Find out why and fix it.",
		steps: []script.Step{
			think("0.6"), say("I'll start with how a session's age is checked."),
			run("grep -rn expiresAt src"), think("0.8"),
			say("There it is: expiresAt is in seconds, but Date.now() is in milliseconds, so every session looks long expired."),
			edit("src/session.js", fixedSession), think("0.5"),
			say("Now the tests, to be sure that nothing relied on it."),
			askToRun("./scripts/test auth"),
			say("Fixed. Sessions now last their full hour, and the auth tests pass."),
		},
	}, {
		pane: "retries", project: apiProject, topic: "Retry failed uploads",
		prompt: "Uploads fail when the store hiccups. Add retries with backoff.",
		steps: []script.Step{
			think("1.5"), say("upload() calls the store once and gives up. I'll add a helper that retries server errors only."),
			edit("src/retry.js", backoff), think("2"), edit("src/upload.js", fixedUpload),
			say("Pauses double, with jitter to spread the load."),
			think("12"), run("./scripts/test upload"), think("8"),
			say("Those pass. The whole suite takes longer, so I'll ask first."),
			askToRun("./scripts/test"),
			say("Uploads now retry up to five times. A 4xx still fails at once."),
		},
	}, {
		pane: "nav-menu", project: webProject, topic: "Menu for small screens",
		prompt: "Fold the navigation into a menu on small screens.",
		steps: []script.Step{
			think("1"), edit("src/nav.html", fixedNav), think("1"),
			say("The menu is in. It works by keyboard too."),
		},
	}}
}

// earlier is the work in the demo's history.
func earlier() []job {
	past := func(project string, age time.Duration, topic, prompt, command, answer string) job {
		return job{project: project, age: age, topic: topic, prompt: prompt, steps: []script.Step{run(command), say(answer)}}
	}
	return []job{
		past(apiProject, 3*time.Hour, "Rate limit the search endpoint", "Add a rate limit to search: 60 requests a minute for each key.",
			"./scripts/test search", "Search now uses a **token bucket** for each key.\n\n- 60 requests a minute, in bursts of up to 10\n- past that, `429` with `Retry-After`"),
		past(webProject, day, "Dark mode flashes white", "The page flashes white before dark mode loads. Stop that.",
			"grep -rn theme src", "The theme was set after the first paint. It now comes from `prefers-color-scheme` in the stylesheet, so there is no flash."),
		past(apiProject, 2*day, "Flaky webhook test", "Why does the webhook test fail one run in ten?",
			"./scripts/test webhook", "It slept for 50 ms and hoped. It now waits for the delivery itself:\n\n```js\nawait once(receiver, 'delivered')\n```"),
		past(apiProject, 6*day, "Postgres migration plan", "Plan the migration from SQLite to Postgres, with no downtime.",
			"ls src", "## Migration plan\n\n1. Write to both databases.\n2. Copy old rows in batches.\n3. Compare reads for a day.\n4. Switch reads, then drop SQLite."),
		past(webProject, 8*day, "Shrink the bundle", "The bundle is 900 kB. What can go?",
			"ls src", "Most of it was a date library with every locale. `Intl.DateTimeFormat` does the same job, and the bundle is now 310 kB."),
		past(apiProject, 13*day, "Paginate the file list", "Listing files times out for big accounts. Paginate it.",
			"./scripts/test files", "The list now takes a `cursor` and returns 100 files at a time, in a stable order."),
	}
}

func say(text string) script.Step {
	return script.Step{Verb: script.Say, Arg: text, Pace: wordInterval}
}

func think(seconds string) script.Step { return script.Step{Verb: script.Wait, Arg: seconds} }

func run(command string) script.Step {
	return script.Step{Verb: script.Run, Arg: command, Routine: true, Silent: true}
}

func askToRun(command string) script.Step {
	return script.Step{Verb: script.Run, Arg: command, Silent: true}
}

func edit(file, content string) script.Step {
	return script.Step{Verb: script.Write, Arg: file, Content: content, Routine: true, Silent: true}
}
