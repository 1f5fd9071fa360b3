// Package version says which build of hailmux this is.
package version

import "runtime/debug"

// release is set by the linker for a release.
var release string

// String returns the release, or else what the Go toolchain knows of the build.
func String() string {
	if release != "" {
		return release
	}
	info, ok := debug.ReadBuildInfo()
	if ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}
