package atomicfile

import (
	"os"

	"golang.org/x/sys/unix"
)

// renameUnsynced is [os.Rename]. When a rename replaces a file, ext4 and btrfs
// start writing it out, which takes milliseconds. An exchange is as atomic, and does not.
func renameUnsynced(from, to string) error {
	if err := unix.Renameat2(unix.AT_FDCWD, from, unix.AT_FDCWD, to, unix.RENAME_EXCHANGE); err != nil {
		return os.Rename(from, to)
	}
	_ = os.Remove(from) // The new content is in place either way.
	return nil
}
