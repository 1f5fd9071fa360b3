package panes

import (
	"fmt"
	"slices"
	"time"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/config"
	"github.com/hailmux/hailmux/panes/internal/pane"
	"github.com/hailmux/hailmux/panes/internal/store"
)

// minLimit is the least time for which work does not return to a profile whose limit it
// has met. It bounds the panes that a loop opens if an agent names no end, or a wrong one.
const minLimit = time.Hour

// HandOffAtLimit hands a pane's work to the first profile of its on_limit that is not limited too.
// IsNobodyFree is set if there is none, and the pane should wait for its own limit's end.
func (s set) HandOffAtLimit(p *pane.Pane) (isNobodyFree bool, err error) {
	<-s.callsReady
	s.handingOff.Lock()
	defer s.handingOff.Unlock()
	if !p.IsHandoffDue() { // Somebody has dealt with the limit meanwhile.
		return false, nil
	}
	old := p.Snapshot()
	settings := s.shared.Config.Get()
	now := time.Now()
	h := &handoff{old: p, isUnasked: true, limits: limitsMet(settings, old, now)}
	h.Target = firstFree(settings, old.Record.Launch.Profile, slices.Concat(h.limits, limitsOf(settings, s.localPanes(), now)))
	if h.Target == config.OnLimitAsk || h.Target == config.OnLimitWait {
		return h.Target == config.OnLimitWait, nil
	}
	if h.env, err = p.StartEnv(); err == nil {
		_, err = s.carryOut(p.Active(), h)
	}
	if err != nil {
		return false, fmt.Errorf("not handed off to %s: %w", h.Target, err)
	}
	return false, nil
}

// limitsMet returns the limits that a pane's work has met and that still last, with the pane's own.
func limitsMet(settings *config.Config, p *pane.Snapshot, now time.Time) []store.Limit {
	own := store.Limit{Until: now.Add(minLimit)}
	own.Profile, _ = settings.ProfileName(p.Record.Launch.Profile)
	if until := p.Info.LimitedUntil; until != nil && until.After(own.Until) {
		own.Until = *until
	}
	isOver := func(l store.Limit) bool { return l.Until.Before(now) }
	return append(slices.DeleteFunc(slices.Clone(p.Record.Handoff.Limits), isOver), own)
}

// limitsOf returns the limits at which panes stand now.
func limitsOf(settings *config.Config, panes []api.Pane, now time.Time) (limits []store.Limit) {
	for _, p := range panes {
		if p.LimitedUntil != nil && p.LimitedUntil.After(now) {
			profile, _ := settings.ProfileName(string(p.Profile))
			limits = append(limits, store.Limit{Profile: profile, Until: *p.LimitedUntil})
		}
	}
	return limits
}

// firstFree follows on_limit from one profile to the next, past those that are
// limited. It returns a profile, or the action with which the chain ends. A loop ends in waiting.
func firstFree(settings *config.Config, profile string, limits []store.Limit) string {
	for range len(settings.Profiles) + 1 {
		profile = settings.OnLimitOf(profile)
		isLimited := slices.ContainsFunc(limits, func(l store.Limit) bool { return l.Profile == profile })
		if profile == config.OnLimitAsk || profile == config.OnLimitWait || !isLimited {
			return profile
		}
	}
	return config.OnLimitWait
}
