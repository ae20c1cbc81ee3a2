package scripts

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

// machine is a PATH with the shell's usual tools and stand-ins, so that no test can reach a real Docker.
type machine struct {
	t   *testing.T
	bin string
}

func newMachine(t *testing.T) machine {
	m := machine{t, t.TempDir()}
	m.link("bash", "cat", "dirname", "grep", "mktemp", "rm", "tail")
	return m
}

// link adds real tools.
func (m machine) link(tools ...string) {
	m.t.Helper()
	for _, tool := range tools {
		path, err := exec.LookPath(tool)
		if err == nil {
			err = os.Symlink(path, filepath.Join(m.bin, tool))
		}
		if err != nil {
			m.t.Fatal(err)
		}
	}
}

// install adds a stand-in that notes its arguments, and then runs the shell code.
func (m machine) install(name, code string) {
	m.t.Helper()
	script := "#!/usr/bin/env bash\necho \"" + name + " $*\" >>\"$PATH/calls\"\n" + code + "\n"
	if err := os.WriteFile(filepath.Join(m.bin, name), []byte(script), 0o700); err != nil {
		m.t.Fatal(err)
	}
}

// run checks that a command fails with the complaint, or succeeds if that is empty. It returns the stand-ins' calls.
func (m machine) run(complaint string, environment []string, command ...string) string {
	m.t.Helper()
	script := exec.CommandContext(m.t.Context(), command[0], command[1:]...)
	script.Env = append([]string{"PATH=" + m.bin}, environment...)
	output, err := script.CombinedOutput()
	if (err == nil) != (complaint == "") || !strings.Contains(string(output), complaint) {
		m.t.Errorf("want the complaint %q, got %v:\n%s", complaint, err, output)
	}
	// There is no file if no stand-in was called.
	calls, _ := os.ReadFile(filepath.Join(m.bin, "calls"))
	return string(calls)
}

func TestCheckDeploySaysWhyDockerCannotBuildForArm64(t *testing.T) {
	const x86 = `[[ $* != build*linux/arm64* ]] || { grep -q ^RUN "${!#}/Dockerfile" && echo "exec /bin/sh: exec format error" >&2 && exit 1; }; true`
	for name, c := range map[string]struct{ program, code, complaint string }{
		"able":             {"docker", "true", ""},
		"not installed":    {"podman", "true", "Docker, or CDK_DOCKER"},
		"not running":      {"docker", "exit 1", "Start it"},
		"no emulation":     {"docker", x86, "apt-get install qemu-user-static"},
		"no registry":      {"docker", `[[ $1 != build ]] || { echo "pull access denied"; exit 1; }`, "pull access denied"},
		"CDK_DOCKER":       {"finch", "true", ""},
		"CDK_DOCKER fails": {"finch", x86, "which finch lacks"},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t)
			for _, tool := range []string{"go", "node", "npx"} {
				m.install(tool, "true")
			}
			m.install(c.program, c.code)
			environment := []string{"PARAPH_DEPLOY_FILE=deploy.example.json"}
			if c.program == "finch" {
				environment = append(environment, "CDK_DOCKER=finch")
			}
			calls := m.run(c.complaint, environment, "./check-deploy")
			if c.complaint == "" && !strings.Contains(calls, c.program+" build --platform linux/arm64") {
				t.Errorf("nothing was built for arm64:\n%s", calls)
			}
		})
	}
}

func TestTheBaseIsPulledOnlyIfItIsMissing(t *testing.T) {
	for _, builder := range []string{"docker", "buildah"} {
		for name, c := range map[string]struct {
			code, complaint string
			pulls           bool
		}{
			"present":     {"true", "", false},
			"missing":     {"[[ $1 == pull ]]", "", true},
			"no registry": {"false", "BASE=mmdebstrap", true},
		} {
			t.Run(builder+" "+name, func(t *testing.T) {
				m := newMachine(t)
				m.install(builder, c.code)
				calls := m.run(c.complaint, []string{"IMAGE_BUILDER=" + builder}, "./image", "base")
				if strings.Contains(calls, builder+" pull debian:") != c.pulls {
					t.Errorf("the calls were:\n%s", calls)
				}
			})
		}
	}
}

func TestDockerRunsAFunctionConfinedAndWithItsOwnVariables(t *testing.T) {
	m := newMachine(t)
	m.install("docker", "true")
	calls := m.run("", []string{"IMAGE_BUILDER=docker", "PARAPH_TABLE=documents", "EDITOR=vi"}, "./image", "run", "paraph-seal")
	if !strings.Contains(calls, " --read-only ") || !strings.HasSuffix(calls, " --user 993:990 --env PARAPH_TABLE=documents paraph-seal\n") {
		t.Errorf("the calls were:\n%s", calls)
	}
}

// newInstaller returns a machine on which install-tools has all that it needs but micromamba, and a cache for it.
func newInstaller(t *testing.T) (m machine, environment []string) {
	m = newMachine(t)
	m.link("cksum", "mkdir", "perl", "sleep", "touch")
	m.install("node", "true")
	m.install("npm", `mkdir "$8"`)
	return m, []string{"PARAPH_TOOLS=" + filepath.Join(t.TempDir(), "the tools")}
}

func TestInstallationsAtOnceInstallEachToolOnce(t *testing.T) {
	m, environment := newInstaller(t)
	m.install("micromamba", `sleep 0.5; mkdir "$8"`)
	var installations sync.WaitGroup
	for range 3 {
		installations.Go(func() { m.run("", environment, "./install-tools", "lint") })
	}
	installations.Wait()
	calls := m.run("", environment, "./install-tools", "lint")
	if strings.Count(calls, "micromamba create") != 2 || strings.Count(calls, "npm install") != 2 {
		t.Errorf("the calls were:\n%s", calls)
	}
}

func TestAFailedInstallationStartsAfresh(t *testing.T) {
	m, environment := newInstaller(t)
	m.install("micromamba", `mkdir "$8"; echo "no network"; exit 1`)
	m.run("no network", environment, "./install-tools", "lint")
	m.install("micromamba", `mkdir "$8"`)
	if calls := m.run("", environment, "./install-tools", "lint"); strings.Count(calls, "micromamba create") != 3 {
		t.Errorf("the calls were:\n%s", calls)
	}
}
