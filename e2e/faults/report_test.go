package faults

import (
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"
)

// recentLog keeps the functions' latest log lines, of all stacks.
type recentLog struct {
	mu    sync.Mutex
	lines []string
}

const keptLines = 20000

var functionLog recentLog

func (l *recentLog) Write(line []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.lines = append(l.lines, string(line)); len(l.lines) == 2*keptLines {
		l.lines = slices.Delete(l.lines, 0, keptLines)
	}
	return len(line), nil
}

func (l *recentLog) about(id string) string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return strings.Join(slices.DeleteFunc(slices.Clone(l.lines), func(line string) bool { return !strings.Contains(line, id) }), "")
}

// history is all that is known of a story, for finding the cause of a finding.
func (s *story) history() string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s (%s) is %q, and has %d steps left at %s\n", s.name, s.kind.name, s.id, len(s.steps), s.stack.Now().UTC().Format(time.RFC3339))
	if r := s.lastAnswer.Load(); r != nil {
		fmt.Fprintf(&b, "last answer to a step: %d %.600q\n", r.Status, r.Body)
	}
	for _, e := range s.trail {
		fmt.Fprintf(&b, "trail: %s %s %s %v\n", e.CreatedAt, e.Event, e.SignerID, e.Details)
	}
	for _, mail := range s.stack.Inbox.Messages() {
		if strings.Contains(mail.To, s.name) {
			fmt.Fprintf(&b, "mail: %s %s %q\n", mail.SentAt.Format(time.RFC3339), mail.To, mail.Subject)
		}
	}
	if s.id == "" {
		return b.String()
	}
	for _, it := range s.items() {
		if key := fmt.Sprint(it["pk"], " ", it["sk"]); strings.Contains(key, s.id) && !strings.Contains(key, "AUDIT#") {
			fmt.Fprintf(&b, "item: %s %v\n", key, it["data"])
		}
	}
	return b.String() + functionLog.about(s.id)
}

// progress prints a line as each stack ends. A test's own log would show only at the end of the run.
type progress struct {
	began time.Time
	total int

	mu           sync.Mutex
	done, failed int
}

func (p *progress) add(documents int, failed bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.done += documents; failed {
		p.failed++
	}
	var memory runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&memory)
	fmt.Fprintf(os.Stderr, "%d of %d documents in %s; %d stacks failed; %d MB of heap, %d goroutines\n",
		p.done, p.total, time.Since(p.began).Round(time.Second), p.failed, memory.HeapAlloc>>20, runtime.NumGoroutine())
}
