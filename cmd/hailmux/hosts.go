package main

import (
	"cmp"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"github.com/hailmux/hailmux/cmd/hailmux/internal/output"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/config"
	"github.com/hailmux/hailmux/internal/sys/home"
)

func hostsCommand() *cobra.Command {
	return parentCommand("hosts", "Name the other machines whose panes show here",
		hostsAddCommand(), hostsRemoveCommand(), hostsListCommand())
}

func hostsAddCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "add NAME [DESTINATION] [-- SSH_ARGS...]",
		Short: "Add a host to the config; DESTINATION is for ssh, and defaults to NAME",
		Args:  cobra.MinimumNArgs(1),
	}
	command := cmd.Flags().String("command", "", "the `command` that runs hailmux there, if that is not on the PATH")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		names, sshArgs := splitAtDash(cmd, args)
		if len(names) == 0 || len(names) > 2 {
			return usageError("give a name and a destination, and put ssh's own arguments after --")
		}
		host := config.Host{SSH: names[len(names)-1], SSHArgs: sshArgs, Command: *command}
		return editConfig(func(path string) error { return config.AddHost(path, agents, names[0], host) })
	}
	return cmd
}

func hostsRemoveCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "remove NAME",
		Short: "Take a host out of the config; its panes go on there",
		Args:  cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			return editConfig(func(path string) error { return config.RemoveHost(path, agents, args[0]) })
		},
	}
}

func editConfig(edit func(path string) error) error {
	dirs, err := home.Find()
	if err != nil {
		return usageError("%v", err)
	}
	if err := edit(dirs.ConfigFile()); err != nil {
		return usageError("%v", err)
	}
	return nil
}

func hostsListCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "list", Short: "List the hosts and the state of each link", Args: cobra.NoArgs}
	asJSON := jsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		hosts, err := configuredHosts(cmd)
		if err != nil {
			return err
		}
		if *asJSON {
			return output.JSONArray(hosts)
		}
		return printHosts(hosts)
	}
	return cmd
}

// configuredHosts lists the config's hosts, with what a running server knows of each.
func configuredHosts(cmd *cobra.Command) ([]api.Host, error) {
	_, settings, err := loadConfig()
	if err != nil {
		return nil, err
	}
	links, _ := call(cmd, api.Hosts, api.Nothing{}) // With no server, none is connected.
	var hosts []api.Host
	for _, name := range slices.Sorted(maps.Keys(settings.Hosts)) {
		host := api.Host{Name: name, SSH: settings.Hosts[name].SSH}
		for _, link := range links {
			if link.Name == host.Name && link.SSH == host.SSH {
				host = link
			}
		}
		hosts = append(hosts, host)
	}
	return hosts, nil
}

func printHosts(hosts []api.Host) error {
	if len(hosts) == 0 {
		output.Warn("no hosts; add one with `hailmux hosts add NAME DESTINATION`")
		return nil
	}
	rows := [][]string{{"NAME", "SSH", "LINK"}}
	for _, host := range hosts {
		state := cmp.Or(string(host.Problem), "not connected")
		if host.Connected {
			state = "connected, hailmux " + string(host.Version)
		}
		rows = append(rows, []string{host.Name, host.SSH, state})
	}
	return output.Table(rows)
}
