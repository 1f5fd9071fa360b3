package agent

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/text/lazy"
)

// UsageLimit is a plan's allowance that is used up. Unlike a rate limit, it does not pass in a moment.
type UsageLimit struct {
	// Until is when it ends, or zero if the agent does not say.
	Until time.Time `json:"until,omitzero"`
	// Rough is set if Until lacks its seconds, so the limit may last up to a minute longer.
	Rough bool `json:"rough,omitempty"`
}

// Limits is what an agent does at a usage limit, beyond failing the turn.
type Limits struct {
	// Decline is the whole label, in lower case, of the option that closes the
	// menu which the agent opens there. That option must change nothing and buy nothing.
	Decline string
	// OwnPrompt begins the prompt with which the agent goes on by itself.
	OwnPrompt string
}

// Declining returns the number of a question's option that is Decline, or 0.
func (l Limits) Declining(q *api.Question) int {
	if l.Decline == "" {
		return 0
	}
	declines := func(o api.Option) bool { return strings.ToLower(o.Label) == l.Decline }
	return slices.IndexFunc(q.Options, declines) + 1
}

var (
	usageFailure = lazy.Regexp(`(?i)\bhit your [^.·]*(limit|cap)\b|\bout of (extra usage|usage|credits)|(usage|spend|hour|weekly|session) limit reached`)
	// resetTime finds "resets Jan 3, 1:34am (Asia/Kolkata)" and "try again at Jan 3rd, 2027 1:34 AM".
	resetTime = lazy.Regexp(`(?i)(?:resets|try again at) (?:([a-z]{3}) (\d\d?)(?:st|nd|rd|th)?,? (?:(\d{4}),? )?(?:at )?)?` +
		`(\d\d?)(?::(\d\d))? ?([ap]m)(?: \(([\w/+-]+)\))?`)
)

// ResetTime returns the time that is so many seconds into the Unix epoch, or zero for a number that cannot be one.
func ResetTime(seconds int64) time.Time {
	const year2200 = 7258118400
	if seconds <= 0 || seconds > year2200 {
		return time.Time{}
	}
	return time.Unix(seconds, 0)
}

// ReadUsageLimit returns the limit that a failure's words tell of, or nil. They were
// said at a time, which is in the zone that the agent shows times in.
func ReadUsageLimit(text string, said time.Time) *UsageLimit {
	if !usageFailure().MatchString(text) {
		return nil
	}
	until := readResetTime(strings.Join(strings.Fields(text), " "), said)
	return &UsageLimit{Until: until, Rough: !until.IsZero()}
}

// readResetTime returns zero unless the text names a time that can be placed.
func readResetTime(text string, said time.Time) time.Time {
	match := resetTime().FindStringSubmatch(text)
	if match == nil {
		return time.Time{}
	}
	month, day, year, zoneName := match[1], match[2], match[3], match[7]
	if zoneName != "" {
		zone, err := time.LoadLocation(zoneName)
		if err != nil {
			return time.Time{}
		}
		said = said.In(zone)
	}
	hasDate, hasYear := month != "", year != ""
	if !hasDate {
		month, day = said.Format("Jan"), said.Format("2")
	}
	if !hasYear {
		year = strconv.Itoa(said.Year())
	}
	minute := cmp.Or(match[5], "00")
	written := strings.Join([]string{month, day, year, match[4], minute, strings.ToLower(match[6])}, " ")
	until, err := time.ParseInLocation("Jan 2 2006 3 04 pm", written, said.Location())
	// A time that has only just passed is meant as it stands, since the seconds are cut off and clocks differ.
	const slack = 5 * time.Minute
	switch {
	case err != nil:
		return time.Time{}
	case hasYear || until.After(said.Add(-slack)):
		return until
	case hasDate:
		return until.AddDate(1, 0, 0)
	}
	return until.AddDate(0, 0, 1)
}
