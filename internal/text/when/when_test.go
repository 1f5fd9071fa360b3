package when

import (
	"strings"
	"testing"
	"time"
	_ "time/tzdata"
)

// saturday is noon on the day before the clocks go forward.
func saturday(t *testing.T) time.Time {
	zone, err := time.LoadLocation("Europe/Berlin")
	if err != nil {
		t.Fatal(err)
	}
	return time.Date(2027, 3, 27, 12, 0, 0, 0, zone)
}

func TestTimesAreReadAsPeopleWriteThem(t *testing.T) {
	now := saturday(t)
	for want, texts := range map[string][]string{
		"03-27 15:30": {"15:30", "3:30pm", " 3:30 PM ", "at 3.30 p.m.", "today 15:30", "sat 15:30", "in 3h30m", "3 hours and 30 minutes", "2027-03-27T14:30:00Z"},
		"03-27 12:20": {"20m", "+20m", "in 20 min", "In 20 Minutes"},
		"03-27 13:00": {"in an hour", "1pm"},
		"03-28 00:00": {"midnight", "12am", "0:00"},
		"03-28 09:00": {"9am", "9:00", "09:00:00", "tomorrow 9am", "9 am tomorrow", "Tomorrow at 9:00", "2027-03-28 09:00", "2027-03-28T09:00", "Sunday, 9am"},
		"03-28 12:00": {"noon"},
		"04-02 17:00": {"fri 5pm", "on Friday at 17:00", "5pm fri"},
		"04-03 09:00": {"sat 9am"},
	} {
		for _, text := range texts {
			at, err := Parse(text, now)
			if got := at.In(now.Location()).Format("01-02 15:04"); err != nil || got != want {
				t.Errorf("%q is %s (%v), want %s", text, got, err, want)
			}
		}
	}
}

func TestWhatIsUnclearOrPastIsRefused(t *testing.T) {
	for want, texts := range map[string][]string{
		"is not a time": {"", "9", "1530", "tomorrow", "25:00", "13pm", "-5m", "soon", "2027-02-30 09:00", "s 9am", "in"},
		"has passed":    {"today 9am", "2026-01-01 09:00"},
	} {
		for _, text := range texts {
			if _, err := Parse(text, saturday(t)); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%q gives %v, want %q", text, err, want)
			}
		}
	}
}

func TestWhatIsWrittenReadsBack(t *testing.T) {
	now := saturday(t)
	for hours := 1; hours < 24*10; hours++ {
		at := now.Add(time.Duration(hours) * time.Hour)
		text := Format(at, now)
		if got, err := Parse(text, now); err != nil || !got.Equal(at) {
			t.Errorf("%v is written as %q, which is %v (%v)", at, text, got, err)
		}
	}
}
