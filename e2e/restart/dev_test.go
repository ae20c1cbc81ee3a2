//go:build unix

package restart

import (
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/joho/godotenv"

	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/local/devenv"
	"github.com/paraph/paraph/internal/pdf/pdfium"
)

// dev is the real `paraph dev`, in a process group of its own, on one data folder.
type dev struct {
	t          *testing.T
	home, data string
	command    *exec.Cmd
	ended      chan struct{}
	// env is dev.env, once the stack is ready.
	env map[string]string
}

func newDev(t *testing.T) *dev {
	home := t.TempDir()
	d := &dev{t: t, home: home, data: filepath.Join(home, "data")}
	t.Cleanup(d.kill)
	return d
}

func (d *dev) paraph(arguments ...string) *exec.Cmd {
	compiled, err := pdfium.CacheFolder()
	rig.Must(d.t, err)
	command := exec.Command(rig.CommandLine(d.t), arguments...)
	command.Dir = d.home
	command.Env = []string{"HOME=" + d.home, "TMPDIR=" + d.home, "PATH=" + os.Getenv("PATH"), pdfium.CacheVariable + "=" + compiled}
	return command
}

// launch does not wait for the stack to be ready.
func (d *dev) launch() {
	rig.Must(d.t, devenv.Remove(d.data))
	log, err := os.Create(filepath.Join(d.home, "log"))
	rig.Must(d.t, err)
	defer log.Close()
	command, ended := d.paraph("dev", "--addr", "127.0.0.1:0", "--data", d.data, "--rate-scale", "1000"), make(chan struct{})
	command.Stderr, command.SysProcAttr = log, &syscall.SysProcAttr{Setpgid: true}
	rig.Must(d.t, command.Start())
	d.command, d.ended = command, ended
	go func() {
		_ = command.Wait() // it ends by a kill, or else its log says why
		close(ended)
	}()
}

// await waits for something that the stack does while it starts.
func (d *dev) await(what string, holds func() bool) {
	rig.Eventually(d.t, what, func() bool {
		select {
		case <-d.ended:
			d.t.Fatalf("paraph dev has ended:\n%s", read(d.t, d.home, "log"))
		default:
		}
		return holds()
	})
}

func (d *dev) start() {
	d.launch()
	d.await("the stack", func() bool {
		d.env, _ = godotenv.Read(filepath.Join(d.data, devenv.FileName))
		return d.env[devenv.LiveKey] != ""
	})
}

// kill ends the stack and all its children at once.
func (d *dev) kill() {
	if d.command == nil {
		return
	}
	_ = syscall.Kill(-d.command.Process.Pid, syscall.SIGKILL) // the group is gone if the stack has ended by itself
	<-d.ended
	d.command = nil
}
