package keeper

import (
	"encoding/json"
	"testing"

	"github.com/hailmux/hailmux/internal/sys/home"
	"github.com/hailmux/hailmux/internal/sys/proc"
)

// A keeper of any release may be talking to this server, so these bytes are fixed.
func TestTheKeepersFormatsAreTheReleases(t *testing.T) {
	child := Child{Pane: "p1", ID: proc.ID{PID: 7, Start: 8}, Master: 6, Exited: true, Code: new(2)}
	full := handover{
		Dirs: home.Dirs{Config: "a", State: "b", Data: "c", Cache: "d"},
		Lock: 3, Listener: 4, Link: 5, Children: []Child{child}, Warm: true, Notice: "n",
	}
	command := Command{Pane: "p1", Path: "/x", Argv: []string{"x"}, Env: []string{"A=b"}, Dir: "/"}
	names := []any{handoverVar, ServerCommand, KeeperCommand, ExitRestart, readyCall.Name, spawnCall.Name, releaseCall.Name, exitsCall.Name}
	for want, value := range map[string]any{
		`{"dirs":{"Config":"a","State":"b","Data":"c","Cache":"d"},"lock":3,"listener":4,"link":5,` +
			`"children":[{"pane":"p1","id":{"pid":7,"start":8},"master":6,"exited":true,"code":2}],"warm":true,"notice":"n"}`: full,
		`{"pane":"p1","path":"/x","argv":["x"],"env":["A=b"],"dir":"/"}`:                                       command,
		`["HAILMUX_ESTATE","serve","keeper",75,"keeper.ready","keeper.spawn","keeper.release","keeper.exits"]`: names,
	} {
		if got, err := json.Marshal(value); string(got) != want {
			t.Errorf("got %s, %v\nwant %s", got, err, want)
		}
	}
}
