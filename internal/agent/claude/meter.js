// Tells hailmux the session's cost and the size of its model's context. It only
// watches: every event goes on as it came.

async function tell($) {
  try {
    const usage = await $.session.usage();
    const payload = {
      hook_event_name: "HailmuxMeter",
      session_id: await $.session.id(),
      cost_usd: usage.cost?.usd,
      window: usage.context?.window,
    };
    await $.process.run(HOOK_ARGV, { stdin: JSON.stringify(payload) });
  } catch {
    // A missing figure is no reason to disturb the session.
  }
}

async function tellAfter($, event, next) {
  const result = await next(event);
  await tell($);
  return result;
}

export function register(on) {
  on("session.start", tellAfter);
  on("session.measure", tellAfter);
  on("classic.SessionStart", tellAfter);
  on("classic.PostModelSwitch", tellAfter);
}
