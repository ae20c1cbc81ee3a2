// Command paraph runs the local stack, sends documents and administers accounts.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/alecthomas/kong"

	"github.com/paraph/paraph/internal/local/emulator"
)

// commands has one field for each command. A command's Run method can take a context.Context,
// which ends on SIGINT or SIGTERM.
type commands struct {
	Version kong.VersionFlag `help:"Print the version."`

	Dev      devCommand      `cmd:"" help:"Run the whole service on this machine."`
	Send     sendCommand     `cmd:"" help:"Have a file signed: upload it, print the signing links, and save the sealed PDF."`
	List     listCommand     `cmd:"" help:"List the newest documents."`
	Status   statusCommand   `cmd:"" help:"Show where a document and its signers stand."`
	Download downloadCommand `cmd:"" help:"Save a document's sealed PDF, and check its hash."`
	Verify   verifyCommand   `cmd:"" help:"Say, offline, whether a sealed PDF or an evidence bundle is intact, and who sealed it when."`
	Admin    adminCommand    `cmd:"" help:"Manage a stack's accounts, keys and certificates, and check its health."`
}

func main() {
	emulator.RunIfChild()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// A second signal ends the process at once.
	context.AfterFunc(ctx, stop)

	run(ctx, os.Exit)
}

// kongUsageError is the status with which kong answers a command line that it cannot parse.
const kongUsageError = 80

// run carries out the command line. Wrong usage exits with 1 like any other failure, which is what verify promises.
func run(ctx context.Context, exit func(status int)) {
	command := kong.Parse(&commands{},
		kong.Name("paraph"),
		kong.Description("Paraph collects electronic signatures and seals the PDF."),
		kong.BindTo(ctx, (*context.Context)(nil)),
		kong.Vars{"version": "paraph " + version()},
		kong.ShortUsageOnError(),
		kong.Exit(func(status int) {
			if status == kongUsageError {
				status = 1
			}
			exit(status)
		}),
	)
	command.FatalIfErrorf(command.Run())
}
