//go:build !soak

package soak

const upsets, busyPanes, cycles, fewPanes = 8, 4, 12, 2
