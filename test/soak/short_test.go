//go:build real && !soak

package soak

const upsets, busyPanes, cycles, fewPanes = 6, 4, 8, 2
