package main

import (
	"cmp"
	"context"
	"io"
	"maps"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/hailmux/hailmux/cmd/hailmux/internal/hosts"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/config"
	"github.com/hailmux/hailmux/internal/rpc"
	"github.com/hailmux/hailmux/internal/sys/home"
)

func init() {
	addCommand(groupUpkeep, func() *cobra.Command {
		return parentCommand("hosts", "Name the other machines whose panes show here", hostsAddCommand(), hostsRemoveCommand(), hostsListCommand())
	})
	addCommand(groupHidden, role(hosts.StdioCommand, serveStdio))
}

func hostsAddCommand() *cobra.Command {
	var host config.Host
	cmd := &cobra.Command{
		Use: "add NAME [DESTINATION] [-- SSH_ARGS...]", Short: "Add a host to the config; DESTINATION is for ssh, and defaults to NAME",
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if dash := cmd.ArgsLenAtDash(); dash >= 0 {
				args, host.SSHArgs = args[:dash], args[dash:]
			}
			if len(args) == 0 || len(args) > 2 {
				return usageError("give a name and a destination, and put ssh's own arguments after --")
			}
			host.SSH = args[len(args)-1]
			return editConfig(func(path string) error { return config.AddHost(path, agents, args[0], host) })
		},
	}
	cmd.Flags().StringVar(&host.Command, "command", "", "hailmux at the far end, if it is not on the PATH there")
	return cmd
}

func hostsRemoveCommand() *cobra.Command {
	return &cobra.Command{
		Use: "remove NAME", Short: "Take a host out of the config; its panes go on there", Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			return editConfig(func(path string) error { return config.RemoveHost(path, agents, args[0]) })
		},
	}
}

func editConfig(edit func(path string) error) error {
	dirs, err := home.Find()
	if err == nil {
		err = edit(dirs.ConfigFile())
	}
	if err != nil {
		return usageError("%v", err)
	}
	return nil
}

func hostsListCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "list", Short: "List the hosts and the state of each link", Args: cobra.NoArgs}
	asJSON := jsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		listed, err := configuredHosts(cmd)
		switch {
		case err != nil:
			return err
		case *asJSON:
			return printJSON(listed)
		case len(listed) == 0:
			warn("no hosts; add one with `hailmux hosts add NAME DESTINATION`")
			return nil
		}
		rows := [][]string{{"NAME", "SSH", "LINK"}}
		for _, host := range listed {
			state := cmp.Or(string(host.Problem), "not connected")
			if host.Connected {
				state = "connected, hailmux " + string(host.Version)
			}
			rows = append(rows, []string{host.Name, host.SSH, state})
		}
		return printTable(rows)
	}
	return cmd
}

// configuredHosts lists the config's hosts, with what a running server knows of each.
func configuredHosts(cmd *cobra.Command) ([]api.Host, error) {
	dirs, err := home.Find()
	if err != nil {
		return nil, err
	}
	settings, err := config.Load(dirs.ConfigFile(), agents)
	if err != nil {
		return nil, usageError("%v", err)
	}
	links, _ := call(cmd, api.Hosts, api.Nothing{})
	listed := []api.Host{}
	for _, name := range slices.Sorted(maps.Keys(settings.Hosts)) {
		host := api.Host{Name: name, SSH: settings.Hosts[name].SSH}
		if i := slices.IndexFunc(links, func(link api.Host) bool { return link.Name == name && link.SSH == host.SSH }); i >= 0 {
			host = links[i]
		}
		listed = append(listed, host)
	}
	return listed, nil
}

// serveStdio joins the standard streams to this machine's server, until either ends.
func serveStdio() error {
	started, err := connect(context.Background())
	if err != nil {
		return err
	}
	defer started.Close()
	socket, err := rpc.DefaultSocket()
	if err != nil {
		return err
	}
	link, err := rpc.DialRaw(socket, os.Environ())
	if err != nil {
		return err
	}
	go func() {
		_, _ = io.Copy(link, os.Stdin)
		_ = link.CloseWrite()
	}()
	_, err = io.Copy(os.Stdout, link)
	return err
}
