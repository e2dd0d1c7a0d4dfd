package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/install"
	"github.com/errand-gui/errand/internal/keys"
	"github.com/errand-gui/errand/internal/model"
	"github.com/errand-gui/errand/internal/service"
)

func installCommand(remove bool) *cobra.Command {
	var options install.Options
	var show, approve bool
	cmd := &cobra.Command{
		Use: "install HOST", Short: "Register errand with Codex or Claude Code", Args: needs(0, 1), ValidArgs: install.Hosts,
		Example: "  errand install codex --dry-run\n  errand install claude\n  errand install codex --repl\n  errand install --print    the entry for any other host",
	}
	change := install.Install
	flags := cmd.Flags()
	flags.BoolVar(&options.DryRun, "dry-run", false, "show the changes, and make none")
	flags.BoolVar(&options.REPL, "repl", false, "for Codex: the JavaScript REPL and its skill, in place of errand's tools")
	flags.StringVar(&options.Folder, "folder", "", "with --repl: in this `folder` of a sandbox or project, and not in your home")
	if remove {
		cmd.Use, cmd.Short, cmd.Example, change = "uninstall HOST", "Remove exactly what install wrote", "  errand uninstall codex", install.Uninstall
	} else {
		flags.BoolVar(&show, "print", false, "print the server's entry, and change nothing")
		flags.BoolVar(&approve, "approve", false, "let Codex call errand's tools without asking")
		flags.StringSliceVar(&options.Env, "env", nil, "have Codex pass this `variable` on too")
		flags.StringSliceVar(&options.ForgetEnv, "forget-env", nil, "stop passing this `variable` on")
	}
	cmd.RunE = withClient(func(_ *cobra.Command, client *api.Client, args []string) error {
		host := strings.Join(args, "")
		if options.BackupDir = filepath.Join(client.Home, "backups"); flags.Changed("approve") {
			options.Approve = &approve
		}
		if show {
			entry, err := install.Print(host, options)
			fmt.Print(entry)
			return err
		}
		if host == "" {
			return fmt.Errorf("name the host: %s", strings.Join(install.Hosts, " or "))
		}
		done, err := change(host, options)
		if err != nil {
			return err
		}
		for _, each := range done.Changes {
			fmt.Println(each)
		}
		if len(done.Changes) == 0 {
			fmt.Println("Nothing to change.")
		} else if options.DryRun {
			fmt.Println("This was a dry run: nothing was changed.")
		}
		for _, note := range done.Notes {
			fmt.Println(note)
		}
		if remove {
			return nil
		}
		return offerToAllow(client.Home)
	})
	return cmd
}

func keyNames() (names []string) {
	for _, variable := range model.Variables() {
		if variable.Key {
			names = append(names, variable.Name)
		}
	}
	return names
}

// withKey adapts a command about one stored key, which is TypeSafe's unless another is named.
func withKey(run func(store *keys.Store, name string) error) func(*cobra.Command, []string) error {
	return withClient(func(_ *cobra.Command, client *api.Client, args []string) error {
		name := "TYPESAFE_API_KEY"
		if len(args) == 1 {
			name = args[0]
		}
		if !slices.Contains(keyNames(), name) {
			// It may be the key itself, so it is not shown.
			return fmt.Errorf("the argument is a key's name, one of %s; the key itself is asked for", strings.Join(keyNames(), ", "))
		}
		return run(keys.New(service.KeysFolder(client.Home)), name)
	})
}

func keyCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "key", Short: "Keep a model's key in the system's keyring", Example: "  errand key set\n  errand key delete TYPESAFE_API_KEY"}
	cmd.AddCommand(&cobra.Command{
		Use: "set [NAME]", Short: "Ask for a key, unseen, and store it; a variable of that name still wins", Args: needs(0, 1), ValidArgs: keyNames(),
		RunE: withKey(func(store *keys.Store, name string) error {
			value, err := askHidden(name + ": ")
			if err == nil && value == "" {
				err = errors.New("no key was given, so nothing was stored")
			}
			if err == nil {
				err = store.Set(name, value)
			}
			if err == nil {
				fmt.Printf("Stored %s. `errand verify` tries it.\n", name)
			}
			return err
		}),
	}, &cobra.Command{
		Use: "delete [NAME]", Short: "Remove a stored key", Args: needs(0, 1), ValidArgs: keyNames(),
		RunE: withKey(func(store *keys.Store, name string) error { return store.Delete(name) }),
	})
	return cmd
}

// askHidden reads a line without showing it, or all of a piped standard input.
func askHidden(prompt string) (string, error) {
	var data []byte
	var err error
	if fd := int(os.Stdin.Fd()); term.IsTerminal(fd) {
		fmt.Fprint(os.Stderr, prompt)
		data, err = term.ReadPassword(fd)
		fmt.Fprintln(os.Stderr)
	} else {
		data, err = io.ReadAll(io.LimitReader(os.Stdin, 64<<10))
	}
	return strings.TrimSpace(string(data)), err
}
