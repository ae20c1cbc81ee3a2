package runtimeapi

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// PeakMB adds up the most resident memory that the process and each of its living descendants has had.
// Their peaks need not have coincided, so it is an upper bound. It asks Linux's /proc: the figure
// that wait returns would include this program's own memory before the exec.
func (p *Process) PeakMB() (float64, error) {
	return peakOfTree(fmt.Sprint(p.command.Process.Pid))
}

func peakOfTree(process string) (float64, error) {
	status, err := os.ReadFile("/proc/" + process + "/status")
	if err != nil {
		return 0, err
	}
	_, peak, _ := strings.Cut(string(status), "VmHWM:")
	var kilobytes float64
	if _, err := fmt.Sscan(peak, &kilobytes); err != nil {
		return 0, fmt.Errorf("reading the peak memory of process %s: %w", process, err)
	}
	lists, _ := filepath.Glob("/proc/" + process + "/task/*/children") // the pattern is well formed
	if len(lists) == 0 {
		return 0, fmt.Errorf("/proc does not list the children of process %s", process)
	}
	total := kilobytes / 1024
	for _, list := range lists {
		// A thread or a child that has just ended holds nothing.
		children, _ := os.ReadFile(list)
		for child := range strings.FieldsSeq(string(children)) {
			if hasOwnProgram(child) {
				own, _ := peakOfTree(child)
				total += own
			}
		}
	}
	return total, nil
}

// hasOwnProgram is false between fork and exec, when a child reports its parent's memory as its own.
func hasOwnProgram(process string) bool {
	const forkedWithoutExec = 0x40 // PF_FORKNOEXEC
	stat, _ := os.ReadFile("/proc/" + process + "/stat")
	var skipped string
	var flags uint
	afterName := string(stat[strings.LastIndexByte(string(stat), ')')+1:])
	_, err := fmt.Sscan(afterName, &skipped, &skipped, &skipped, &skipped, &skipped, &skipped, &flags)
	return err == nil && flags&forkedWithoutExec == 0
}
