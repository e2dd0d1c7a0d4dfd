package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"

	"github.com/spf13/cobra"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract/parse"
	"github.com/errand-gui/errand/internal/demo"
)

func schemaCommand() *cobra.Command {
	return &cobra.Command{
		Use: "schema", Short: "Print the contract's JSON Schema, for editors", Args: needs(0, 0), Example: "  errand schema > errand.schema.json",
		RunE: func(*cobra.Command, []string) error {
			_, err := os.Stdout.Write(parse.Schema())
			return err
		},
	}
}

func observeCommand() *cobra.Command {
	var request api.Look
	var asJSON bool
	cmd := &cobra.Command{
		Use: "observe [URL]", Short: "Outline a page's controls, with refs that a contract can use", Args: needs(0, 1), ValidArgsFunction: cobra.NoFileCompletions,
		Example: "  errand observe http://127.0.0.1:3000/user/login\n  errand observe --session work --find invoice    the session's current page\n  errand observe --task ID    where a task has stopped",
		RunE: withClient(func(cmd *cobra.Command, client *api.Client, args []string) error {
			if len(args) == 1 {
				request.URL = args[0]
			}
			if request.Tokens < 100 {
				return errors.New("--tokens must be 100 or more")
			}
			page, err := api.CallObserve.Do(cmd.Context(), client, request)
			if err != nil {
				return err
			}
			if asJSON {
				return printJSON(page)
			}
			fmt.Println(harmless(page.String()))
			return nil
		}),
	}
	flags := cmd.Flags()
	flags.StringVar(&request.Session, "session", "", "look through the session of this `name`")
	flags.StringVar(&request.Task, "task", "", "look at the page of the stopped task with this `id`")
	flags.StringVar(&request.Window, "window", "", "look at the desktop window with this `text` in its title")
	flags.IntVar(&request.Tokens, "tokens", 1000, "about how many tokens the outline may take")
	flags.StringVar(&request.Find, "find", "", "list only the controls with this `text` in or by them")
	flags.BoolVar(&asJSON, "json", false, "print the outline as JSON")
	defineBrowserFlags(cmd, &request.Options)
	return cmd
}

func loginCommand() *cobra.Command {
	var request api.Look
	cmd := &cobra.Command{
		Use: "login URL --session NAME", Short: "Open a window in which you sign in, for tasks that name the session", Args: needs(1, 1), ValidArgsFunction: cobra.NoFileCompletions,
		Example: "  errand login https://git.example.com --session work    then put `session: work` in a contract",
		RunE: withClient(func(cmd *cobra.Command, client *api.Client, args []string) error {
			if request.Session == "" {
				return errors.New("name the session, with --session NAME")
			}
			ctx, finish := signal.NotifyContext(cmd.Context(), os.Interrupt)
			defer finish()
			request.URL = args[0]
			lines := typedLines()
			_, err := api.CallLogin.Watch(ctx, client, request, func(api.Progress) {
				fmt.Println("Sign in in the browser's window. Then close it, or press Enter here.")
				go func() {
					select {
					case _, typed := <-lines:
						if typed {
							finish()
						}
					case <-ctx.Done():
					}
				}()
			})
			finish()
			if errors.Is(err, context.Canceled) {
				_, err = api.CallLoginSaved.Do(cmd.Context(), client, request)
			}
			if err != nil {
				return err
			}
			fmt.Printf("Saved. Contracts with `session: %s` are signed in as you were.\n", request.Session)
			return offerSession(client.Home, request.Session, lines)
		}),
	}
	cmd.Flags().StringVar(&request.Session, "session", "", "the session's `name`")
	return cmd
}

// typedLines gives each line of standard input, and is closed at its end.
func typedLines() <-chan string {
	lines := make(chan string)
	go func() {
		defer close(lines)
		for in := bufio.NewScanner(os.Stdin); in.Scan(); {
			lines <- in.Text()
		}
	}()
	return lines
}

func demoCommand() *cobra.Command {
	var f taskFlags
	cmd := &cobra.Command{
		Use: "demo", Short: "Run a bundled contract on a small built-in application", Args: needs(0, 0),
		Example: "  errand demo\n  errand demo --headed    watch it",
		RunE: withClient(func(_ *cobra.Command, client *api.Client, _ []string) error {
			app, err := demo.Start()
			if err != nil {
				return err
			}
			defer app.Close()
			request, err := client.Parse("demo.yaml", app.Contract, client.Caller.Folder, nil)
			if err != nil {
				return err
			}
			request.Options, request.Options.Chooser = f.options, "none"
			s := styleOf(os.Stdout)
			if !f.json {
				fmt.Printf("%s\n\n%s\n\n%s\n\n", s.paint(yellow, "The contract"), strings.TrimSpace(string(app.Contract)), s.paint(yellow, "The run"))
			}
			result, err := follow(client, request)
			if err != nil {
				return err
			}
			if f.json {
				return conclude(result, true)
			}
			fmt.Printf("\n%s\n\n", s.paint(yellow, "The result"))
			err = conclude(result, false)
			fmt.Printf("\n%s\n\n  %s\n", s.paint(yellow, "What the application itself recorded"), strings.Join(app.Saw(), "\n  "))
			return err
		}),
	}
	cmd.Flags().BoolVar(&f.options.Headed, "headed", false, "show the browser's window")
	cmd.Flags().BoolVar(&f.options.Screenshots, "screenshots", false, "keep a screenshot of every step, for the report")
	cmd.Flags().BoolVar(&f.json, "json", false, "print only the result, as JSON")
	return cmd
}
