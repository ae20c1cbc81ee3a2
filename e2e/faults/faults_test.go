package faults

import (
	"cmp"
	"flag"
	"fmt"
	"log/slog"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/telemetry"
)

const (
	quickRows = 20
	// pyHankoEvery is the number of documents for each seal that a second validator checks.
	pyHankoEvery = 200
	// shownHistories bounds what one failed stack prints.
	shownHistories = 5
)

var (
	seedFlag      = flag.Uint64("seed", 1, "the seed of the faults; 0 draws one")
	documentsFlag = flag.Int("documents", 1+len(commonKinds), "how many documents to run; the default meets every kind")
	stackFlag     = flag.Int("stack", 2*len(commonKinds), "how many documents share a stack")
	stacksFlag    = flag.Int("stacks", 4, "how many stacks run at a time")
	rowsFlag      = flag.Int("rows", quickRows, "how many rows the batch has; 0 runs none")
)

func TestMain(m *testing.M) { rig.Main(m) }

func TestNothingIsLostUnderFaults(t *testing.T) {
	t.Parallel()
	seed, counts := cmp.Or(*seedFlag, uint64(rand.Uint32())), &tally{}
	t.Logf("seed %d, %d documents, %d rows", seed, *documentsFlag, *rowsFlag)
	slog.SetDefault(telemetry.Text(&functionLog))
	progress := &progress{began: time.Now(), total: *documentsFlag}
	t.Cleanup(func() {
		t.Logf("seed %d:%s", seed, counts)
		for _, fault := range everyFault {
			// A batch by itself uploads nothing.
			if counts.of(fault) == 0 && (*documentsFlag > 0 || !strings.HasPrefix(fault, s3Events)) {
				t.Errorf("the run had no %s", fault)
			}
		}
	})
	// With t.Parallel, this test would hold each subtest's clean-up functions, and so its stack, until the end.
	var stacks errgroup.Group
	stacks.SetLimit(*stacksFlag)
	start := func(name string, test func(*testing.T)) {
		stacks.Go(func() error {
			t.Run(name, test)
			return nil
		})
	}
	if *rowsFlag > 0 {
		start("batch", func(t *testing.T) {
			r := newRun(t, rand.New(rand.NewPCG(seed, math.MaxUint64)), nil, true, counts)
			r.addBatch(*rowsFlag)
			r.mustHold()
		})
	}
	for first := 0; first < *documentsFlag; first += *stackFlag {
		start(fmt.Sprintf("stack %d", 1+first/(*stackFlag)), func(t *testing.T) {
			documents := min(*stackFlag, *documentsFlag-first)
			if testing.Verbose() {
				t.Cleanup(func() { progress.add(documents, t.Failed()) })
			}
			r := newRun(t, rand.New(rand.NewPCG(seed, uint64(first))), kindsOf(first, documents), true, counts)
			if first%pyHankoEvery < *stackFlag {
				r.sampleOne()
			}
			r.mustHold()
		})
	}
	rig.Must(t, stacks.Wait())
}

// sampleOne draws the story whose seal pyHanko checks.
func (r *run) sampleOne() {
	signed := slices.DeleteFunc(slices.Clone(r.stories), func(s *story) bool { return s.kind.status != "signed" })
	if len(signed) > 0 {
		r.sampled = signed[r.random.IntN(len(signed))]
	}
}

func (r *run) mustHold() {
	for broken, cases := range r.play() {
		r.t.Errorf("untrue: %s\n%s", broken, strings.Join(cases, "\n"))
	}
	failed := slices.DeleteFunc(slices.Clone(r.all()), func(s *story) bool { return !s.failed.Load() })
	for _, s := range failed[:min(len(failed), shownHistories)] {
		r.t.Log(s.history())
	}
}

// It has only plain documents. One that waits for the clock would be stuck without any fault.
func TestTheSameChecksFailWithoutTheSweeper(t *testing.T) {
	t.Parallel()
	findings := newRun(t, rand.New(rand.NewPCG(*seedFlag, 0)), slices.Repeat([]kind{plain}, 16), false, &tally{}).play()
	for broken, cases := range findings {
		t.Logf("untrue in %d cases, as it should be: %s", len(cases), broken)
	}
	if len(findings[reachesItsEnd])+len(findings[oneSeal])+len(findings[eventsArrive]) == 0 {
		t.Error("no document, seal or event was lost, so the faults prove nothing")
	}
	if len(findings[nothingDue]) == 0 {
		t.Error("the checks noticed no work that was left due")
	}
}
