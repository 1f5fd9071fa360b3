//go:build soak

package soak

const upsets, busyPanes, cycles, fewPanes = 200, 16, 1000, 20
