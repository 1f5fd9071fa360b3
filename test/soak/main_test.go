//go:build real || soak

// Package soak abuses one server for a long time and prints what it cost.
// `task test:real` runs a short seeded form, and `task soak` the full one.
package soak

import (
	"testing"

	"github.com/hailmux/hailmux/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }
