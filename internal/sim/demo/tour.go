package demo

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/hailmux/hailmux/internal/sim/script"
)

const (
	tourPane    = "start-here"
	tourCommand = "show-the-tour"
	tourTopic   = "Give 10% off from ten items"
	// manualPrompt is that of docs/tour.md, where one agent does the task and asks a question.
	manualPrompt = tourTopic + ", and run the check"
)

// tourText fits a pane of an 80x24 terminal, where its last lines stay on show below the launcher.
const tourText = `Three agents, from one prompt to a merged main

 1  ^Q n   Start them, as it says below. ^Q is Ctrl+Q.
 2  ^Q A   See the attempts side by side.
 3  c      Check them all, and trust the command with y. One fails.
 4  f      With the cursor on that one, give its agent the failure.
 5  Enter  Review it: c writes a comment, and S sends it.
 6  m      Land it. Enter checks and merges.
 7  m      Land the second. It conflicts: a asks its agent.
 8  ^Q M   Land it again. In the tab of the third, choose Discard.

The agents are simulated, and each answer names the next step.
The check, git and the conflict are real.


To start them, fill in the form, and then press Enter:
  Agent     all three, with Space and Right
  Folder    ~/tour
  Worktree  discount
  Prompt    ` + tourTopic

// installTour writes the program that shows the tour, and stays.
func installTour(bin string) error {
	program := "#!/bin/sh\nprintf %s '" + tourText + "'\nstty -echo\nexec cat > /dev/null\n"
	return os.WriteFile(filepath.Join(bin, tourCommand), []byte(program), 0o700)
}

// An attempt is what one agent makes of the tour's prompt.
type attempt struct {
	price, testFile, tests, answer string
}

func attempts() []attempt {
	return []attempt{
		{offByOnePrice, discountFile, discountTests, "Large orders now get 10% off. I have not run the check."},
		{guardedPrice, "tests/counts.txt", "100 12 1080\n100 -3 refused\n", "Ten items or more get 10% off. A count below one is now refused too."},
		{tieredPrice, "tests/tiers.txt", "100 50 4500\n", "The discount has a function of its own, with room for more tiers."},
	}
}

// tourSteps answers a prompt in a checkout of the tour's project, as the nth agent. It knows
// the prompts that hailmux writes by some of their words, and takes any other first one for the tour's.
func tourSteps(nth int, prompt string) (steps []script.Step, found bool) {
	price, err := os.ReadFile(priceFile)
	if err != nil {
		return nil, false
	}
	switch {
	case strings.Contains(prompt, "Please address these comments"):
		return []script.Step{
			think("0.3"), edit("tests/edges.txt", "100 9 900\n100 11 990\n"),
			say("I am simulated, so whatever you wrote, I added tests for the edges. Next: m lands the work."),
		}, true
	case strings.Contains(prompt, "Fix the cause of this failure"):
		return []script.Step{
			think("0.3"), edit(priceFile, fixedPrice), run(checkScript),
			say("Exactly ten items got no discount: -gt is now -ge. Next: Enter on this attempt reviews it."),
		}, true
	case strings.Contains(prompt, "This branch conflicts with"):
		return []script.Step{
			run(`git add -A && git commit -qm "` + tourTopic + `"; git merge main`), think("0.3"),
			edit(priceFile, resolvedPrice), run("git commit -qa --no-edit --cleanup=strip"),
			say("I merged main, and kept both the discount and the refusal of bad counts. Next: ^Q M lands it."),
		}, true
	case strings.TrimRight(prompt, ". ") == manualPrompt:
		return []script.Step{
			edit(priceFile, fixedPrice), edit(discountFile, discountTests), askToRun(checkScript),
			say("The discount is in, and the check passes."),
		}, true
	case string(price) == plainPrice:
		a := attempts()[nth%len(attempts())]
		return []script.Step{
			think("0.5"), edit(priceFile, a.price), edit(a.testFile, a.tests),
			say(a.answer + " Next: ^Q A shows the attempts, and c checks them."),
		}, true
	}
	return nil, false
}
