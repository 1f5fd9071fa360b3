package home

import (
	"os"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

// sharedFileSystems are those that several machines can mount at once.
var sharedFileSystems = []int64{
	unix.NFS_SUPER_MAGIC, unix.SMB_SUPER_MAGIC, unix.SMB2_SUPER_MAGIC, unix.CIFS_SUPER_MAGIC,
	unix.AFS_SUPER_MAGIC, unix.AFS_FS_MAGIC, unix.CEPH_SUPER_MAGIC, unix.OCFS2_SUPER_MAGIC,
	0x01161970, // GFS2
	0x0bd00bd0, // Lustre
	0x19830326, // BeeGFS
	0x47504653, // GPFS
	0xaad7aaea, // PanFS
}

func isOnOwnDisk(dir string) bool {
	var disk unix.Statfs_t
	return unix.Statfs(dir, &disk) != nil || !slices.Contains(sharedFileSystems, disk.Type)
}

// bootID is the same in all of a machine's containers.
func bootID() string {
	id, _ := os.ReadFile("/proc/sys/kernel/random/boot_id")
	return strings.TrimSpace(string(id))
}
