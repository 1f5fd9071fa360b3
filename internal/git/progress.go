package git

import (
	"context"
	"path/filepath"
	"strings"

	"github.com/hailmux/hailmux/internal/sys/truepath"
)

// progressMarks are what a command that has stopped half way leaves in a git
// folder. A rebase comes first, since its steps are merges and cherry-picks.
var progressMarks = []struct {
	name    string
	command string
	isRef   bool // so it is no file where there are reftables
}{
	{name: "rebase-merge", command: "rebase"},
	{name: "rebase-apply/applying", command: "am"},
	{name: "rebase-apply", command: "rebase"},
	{name: "MERGE_HEAD", command: "merge"},
	{name: "CHERRY_PICK_HEAD", command: "cherry-pick", isRef: true},
	{name: "REVERT_HEAD", command: "revert", isRef: true},
}

// readProgress notes the command that has stopped half way, and the branch that a rebase will return to.
func (p *Place) readProgress() {
	for _, mark := range progressMarks {
		path := filepath.Join(p.gitDir, mark.name)
		if !truepath.Exists(path) {
			continue
		}
		p.inProgress = mark.command
		if branch, ok := strings.CutPrefix(readSmall(filepath.Join(path, "head-name")), branchPrefix); ok {
			p.rebasing = branch
		}
		return
	}
}

// InProgress names the command that has stopped half way, as far as files alone tell.
func (p Place) InProgress() string { return p.inProgress }

// AskInProgress also finds what leaves a file in other repositories, and a ref where there are reftables.
func (p Place) AskInProgress(ctx context.Context) string {
	if p.inProgress != "" || p.head != reftableHead {
		return p.inProgress
	}
	for _, mark := range progressMarks {
		if !mark.isRef {
			continue
		}
		if _, err := askedReader(p.Top).run(ctx, "rev-parse", "--verify", "--quiet", mark.name); err == nil {
			return mark.command
		}
	}
	return ""
}
