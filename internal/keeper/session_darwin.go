package keeper

import "golang.org/x/sys/unix"

const keychainProgram = "/usr/bin/security"

// isTermMeant reports whether the machine is shutting down. A terminal that
// quits can send SIGTERM to the daemons that were started from it.
func isTermMeant() bool {
	shuttingDown, err := unix.SysctlUint32("kern.willshutdown")
	return err != nil || shuttingDown != 0
}
