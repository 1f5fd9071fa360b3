package codex

import (
	"fmt"
	"strings"

	"github.com/hailmux/hailmux/internal/agent"
)

const (
	neverAsks      = "never"
	asksOnRequest  = "on-request"
	personReviews  = "user"
	modelReviews   = "auto_review"
	networkKey     = "sandbox_workspace_write.network_access"
	confiningFlags = "-p --profile --disable"
	// confiningTables are the parts of the config that can take tools, files or variables away.
	confiningTables agent.Names = "apps features mcp_servers permissions sandbox_workspace_write shell_environment_policy tools web_search"
)

// rank does not know the user's own permission profiles, which can allow anything.
func rank(s agent.SessionSettings) (agent.Rights, bool) {
	isReviewed := s.Reviewer != "" && s.Reviewer != personReviews && s.Approval != neverAsks
	switch {
	case s.Mode == fullAccess:
		return agent.RightsUnchecked, true
	case s.Mode != readOnly && s.Mode != workspaceWrite:
		return 0, false
	case isReviewed:
		return agent.RightsReviewed, true
	case s.Mode == workspaceWrite:
		return agent.RightsEdit, true
	case s.Approval == neverAsks:
		return agent.RightsRead, true
	}
	return agent.RightsAsk, true
}

// modeFor leaves it to the user's config whether Codex may ask, unless it is only to read.
func modeFor(r agent.Rights) agent.SessionSettings {
	mode := agent.SessionSettings{Mode: readOnly, Reviewer: personReviews}
	switch r {
	case agent.RightsRead:
		mode.Approval = neverAsks
	case agent.RightsEdit:
		mode.Mode = workspaceWrite
	default:
	}
	return mode
}

func namedMode(args agent.Args) (mode agent.SessionSettings) {
	for _, arg := range args {
		key, value := readOverride(arg)
		switch {
		case arg.Is(sandboxFlags):
			mode.Mode = arg.Value()
		case arg.Is(approvalFlags):
			mode.Approval = arg.Value()
		case arg.Is(reviewFlag):
			mode.Mode = workspaceWrite
			mode.Approval = asksOnRequest
			mode.Reviewer = modelReviews
		case key == sandboxKey:
			mode.Mode = fmt.Sprint(value)
		case key == profileKey:
			mode.Mode = profilePrefix + fmt.Sprint(value)
		case key == approvalKey:
			mode.Approval = fmt.Sprint(value)
		case key == reviewerKey:
			mode.Reviewer = fmt.Sprint(value)
		}
	}
	return mode
}

func confines(arg agent.Arg) bool {
	key, value := readOverride(arg)
	if key == networkKey && value == true {
		return false
	}
	table, _, _ := strings.Cut(key, ".")
	return arg.Is(confiningFlags) || confiningTables.Has(table)
}
