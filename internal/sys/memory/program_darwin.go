package memory

// unmapProgram has nothing to do on macOS, which does not count a program's clean pages against it.
func unmapProgram() {}
