package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/policy"
	"github.com/errand-gui/errand/internal/service"
)

func allowCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "allow WHAT", Short: "Let agents reach something more, by adding it to your config", Args: cobra.ArbitraryArgs,
		Long: "Let agents reach something more, by adding it to your config. A refusal quotes the command that it needs.",
		Example: `  errand allow session work
  errand allow secret ERRAND_INPUT_PW https://shop.example
  errand allow program mousepad
  errand allow folder ~/Downloads
  errand allow chrome`,
		RunE: func(*cobra.Command, []string) error {
			return errors.New("say what to allow: program, session, chrome, secret, origin, folder or effect; see `errand allow --help`")
		},
	}
	add := func(use, short string, least, most int, grants func(client *api.Client, args []string) ([]policy.Grant, error)) *cobra.Command {
		kind := &cobra.Command{Use: use, Short: short, Args: needs(least, most), RunE: withClient(func(_ *cobra.Command, client *api.Client, args []string) error {
			list, err := grants(client, args)
			if err != nil {
				return err
			}
			return allow(client.Home, list...)
		})}
		cmd.AddCommand(kind)
		return kind
	}
	one := func(key string) func(*api.Client, []string) ([]policy.Grant, error) {
		return func(_ *api.Client, args []string) ([]policy.Grant, error) {
			return []policy.Grant{{Key: key, Value: args[0]}}, nil
		}
	}
	add("program NAME|PATH", "Launch a desktop program, and see and work in its windows", 1, 1, func(client *api.Client, args []string) ([]policy.Grant, error) {
		program, err := args[0], error(nil)
		if strings.ContainsAny(program, `/\`) {
			program, err = filepath.Abs(program)
		}
		return []policy.Grant{{Key: "programs", Value: filepath.ToSlash(program)}}, err
	})
	add("session NAME", "Use one of your sessions, signed in as you are", 1, 1, func(_ *api.Client, args []string) ([]policy.Grant, error) {
		return []policy.Grant{{Key: "sessions", Value: args[0]}}, contract.CheckSession(args[0])
	})
	add("chrome [ADDRESS]", "Work in your own running Chrome, or in the one at a debugging address", 0, 1, func(_ *api.Client, args []string) ([]policy.Grant, error) {
		return []policy.Grant{{Key: "cdp", Value: cmp.Or(strings.Join(args, ""), "auto")}}, nil
	})
	add("secret VARIABLE [ORIGIN]", "Read a variable, and with an origin, enter it there too", 1, 2, secretGrants)
	add("origin ORIGIN", "Go to a site that your config's origins leave out", 1, 1, one("origins"))
	add("effect EFFECT", "Cause an effect that your config's effects leave out", 1, 1, one("effects"))
	var read, write bool
	flags := add("folder PATH", "Read and write in a folder", 1, 1, func(_ *api.Client, args []string) (grants []policy.Grant, _ error) {
		folder, err := args[0], error(nil)
		if !strings.HasPrefix(folder, "~") {
			folder, err = filepath.Abs(folder)
		}
		if read || !write {
			grants = append(grants, policy.Grant{Key: "read", Value: filepath.ToSlash(folder)})
		}
		if write || !read {
			grants = append(grants, policy.Grant{Key: "write", Value: filepath.ToSlash(folder)})
		}
		return grants, err
	}).Flags()
	flags.BoolVar(&read, "read", false, "only read there")
	flags.BoolVar(&write, "write", false, "only write there")
	return cmd
}

func secretGrants(client *api.Client, args []string) (grants []policy.Grant, _ error) {
	name := args[0]
	if strings.Contains(name, "=") || slices.Contains(keyNames(), name) {
		return nil, errors.New("give only a variable's name, without a value, and not that of a model's key")
	}
	// With an origin, the name may be that of an input, and no variable's.
	if _, isSet := client.Caller.Lookup(name); !strings.HasPrefix(name, "ERRAND_INPUT_") && (isSet || len(args) == 1) {
		grants = append(grants, policy.Grant{Key: "env", Value: name})
	}
	if len(args) == 2 {
		grants = append(grants, policy.Grant{Key: "secrets", Name: name, Value: args[1]})
	}
	return grants, nil
}

func allow(home string, grants ...policy.Grant) error {
	switch changed, err := policy.Allow(home, grants...); {
	case err != nil:
		return err
	case changed == nil:
		fmt.Println("That is allowed already.")
	default:
		fmt.Printf("Allowed. It is under %s in %s; remove it there to take it back.\n", strings.Join(changed, " and "), filepath.Join(home, policy.ConfigName))
	}
	return nil
}

// closedToAgents lists the commands that would open to agents what they are likely to want.
func closedToAgents(home string) (lines []string) {
	config, err := policy.LoadConfig(home)
	if err != nil {
		return nil // the first task reports it
	}
	limits := policy.Cap{Config: config, Agent: true}
	for _, name := range service.UsersSessions(home) {
		if limits.CheckSession(name) != nil {
			lines = append(lines, policy.AllowCommand("session", name)+"\tuse that session, signed in as you are")
		}
	}
	if config.CDP == "" {
		lines = append(lines, policy.AllowCommand("chrome")+"\twork in your own Chrome")
	}
	if config.Programs == nil && config.ForAgents.Programs == nil {
		lines = append(lines, policy.AllowCommand("program", "NAME")+"\twork in a desktop program")
	}
	return lines
}

func offerToAllow(home string) error {
	lines := closedToAgents(home)
	if lines == nil {
		return nil
	}
	fmt.Println("An agent gets a private browser, and its working folder. To let it do more:")
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "  "+strings.Join(lines, "\n  "))
	return table.Flush()
}

// offerSession asks a person whether agents may use a session, and tells anyone else how to let them.
func offerSession(home, name string, answers <-chan string) error {
	if config, err := policy.LoadConfig(home); err != nil || (policy.Cap{Config: config, Agent: true}).CheckSession(name) == nil {
		return err
	}
	if isTerminal(os.Stdin) && isTerminal(os.Stdout) {
		fmt.Print("May agents use it too? [y/N] ")
		if strings.HasPrefix(strings.ToLower(<-answers), "y") {
			return allow(home, policy.Grant{Key: "sessions", Value: name})
		}
	}
	fmt.Printf("Agents cannot use it until you run `%s`.\n", policy.AllowCommand("session", name))
	return nil
}
