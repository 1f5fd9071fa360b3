package home

import "golang.org/x/sys/unix"

func isOnOwnDisk(dir string) bool {
	var disk unix.Statfs_t
	return unix.Statfs(dir, &disk) != nil || disk.Flags&unix.MNT_LOCAL != 0
}

func bootID() string {
	id, _ := unix.Sysctl("kern.bootsessionuuid")
	return id
}
