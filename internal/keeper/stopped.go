package keeper

import (
	"errors"
	"io/fs"

	"github.com/hailmux/hailmux/internal/sys/filelock"
	"github.com/hailmux/hailmux/internal/sys/home"
)

// WhileStopped runs change, and lets no server start meanwhile. It fails with
// [filelock.ErrHeld] if a keeper runs, and does nothing if none ever has.
func WhileStopped(dirs home.Dirs, change func() error) error {
	held, err := filelock.Try(lockPath(dirs))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	defer held.Close()
	return change()
}
