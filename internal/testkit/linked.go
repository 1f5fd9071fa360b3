package testkit

import (
	"fmt"
	"strings"
	"testing"
)

// fakeSSH starts the far side's hailmux behind a login banner. It fails while
// the file ~/down exists, and leaves its process id in ~/link.
const fakeSSH = `#!/bin/sh
[ -e ~/down ] && { echo >> ~/down; exit 255; }
echo $$ > ~/link
printf 'Welcome\nto far'
exec env -i '%s' hailmux stdio
`

// NewLinked makes two homes. The near one has the other as its host "far".
func NewLinked(t testing.TB) (near, far *Home) {
	far, near = New(t), New(t)
	near.Write(near.Bin+"/ssh", fmt.Sprintf(fakeSSH, strings.Join(far.Env, "' '")))
	near.Run("hosts", "add", "far", "dev@far")
	return near, far
}
