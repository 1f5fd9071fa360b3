package main

import (
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/hailmux/hailmux/internal/agent/builtin"
)

func skillCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "skill",
		Short: "Print the guide that teaches an agent to use hailmux",
		Long:  "Print a guide for agents. Save it as hailmux/SKILL.md in an agent's folder of skills.",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			_, err := io.WriteString(os.Stdout, builtin.Skill)
			return err
		},
	}
}
