package doctor

import (
	"context"
	"os"

	"github.com/hailmux/hailmux/internal/agent"
)

// checkVersion returns its verdict on the version, and then a note for each thing that it lacks.
func checkVersion(ctx context.Context, t topic, p *probe) []Check {
	output, err := p.run(ctx, []string{p.agentPath, "--version"}, p.ownHome(os.Environ()), "")
	if err != nil {
		failure := t.fail("`%s --version` failed: %s", p.agentPath, lastWords(output, err))
		return []Check{failure.withRemedy("install it again: %s", installAdvice(p.agent))}
	}
	found := agent.ReadVersion(output)
	checks := []Check{judgeVersion(t, p, found)}
	for _, lacking := range p.agent.Lacks(found) {
		checks = append(checks, t.note("lacks %s (from %s): %s", lacking.Name, lacking.Since, lacking.Without))
	}
	return checks
}

func judgeVersion(t topic, p *probe, found agent.Version) Check {
	tested := p.agent.Settings.Tested
	oldest := p.agent.Settings.Oldest
	update := installAdvice(p.agent)
	switch {
	case found == "":
		return t.note("%s gives no version; %s is the tested one", p.agentPath, tested)
	case found == tested:
		return t.ok("%s, the tested version, at %s", found, p.agentPath)
	case tested.Before(found):
		return t.note("%s at %s is newer than the tested %s", found, p.agentPath, tested).withRemedy("if a state is wrong, `hailmux explain PANE` says why")
	case oldest == "":
		return t.note("%s at %s is older than the tested %s", found, p.agentPath, tested).withRemedy("if a state is wrong, update it: %s", update)
	case found.Before(oldest):
		return t.note("%s at %s is older than %s, the oldest that is supported", found, p.agentPath, oldest).withRemedy("update it: %s", update)
	}
	return t.ok("%s, a supported version, at %s", found, p.agentPath)
}
