//go:build unix

package restart

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/local/devenv"
)

var (
	documents = flag.Int("documents", 8, "how many documents to take through the kills")
	seed      = flag.Uint64("seed", 1, "the seed of the moments of the kills")
)

const (
	// A run of the stack is killed after up to this many acknowledged steps for each client.
	maxStepsPerRun = 6
	// A stack that takes no step for this long is moved past the leases of the work that was killed.
	stall     = 2 * time.Second
	maxStalls = 60
)

func clients() int { return max(4, *documents/12) }

func TestKillsAtRandomMomentsLoseNothing(t *testing.T) {
	t.Parallel()
	d, random := newDev(t), rand.New(rand.NewPCG(*seed, 0))
	killWhileStarting := func(sign string) {
		d.launch()
		d.await(sign, func() bool {
			_, err := os.Stat(filepath.Join(d.data, sign))
			return err == nil
		})
		time.Sleep(time.Duration(random.IntN(200)) * time.Millisecond)
		d.kill()
	}
	for _, sign := range []string{"stack.json", "aws/keys/secretsmanager.json", "aws/keys/kms.json", "aws/keys/kms.json"} {
		killWhileStarting(sign)
	}

	d.start()
	first, ca := d.env, read(t, d.data, "ca.pem")
	contracts := make([]*contract, *documents)
	for i := range contracts {
		contracts[i] = &contract{number: i}
	}
	kills, stalls := 0, 0
	for ; slices.ContainsFunc(contracts, func(c *contract) bool { return !c.finished() }) && !t.Failed(); kills++ {
		before, err := mails(t.Context(), d.env[devenv.BaseURL])
		rig.Must(t, err)
		clock := d.advance(time.Second)
		stalls += d.workUntilKilled(contracts, 1+random.IntN(maxStepsPerRun*clients()), time.Duration(random.IntN(30_000))*time.Microsecond)
		if random.IntN(3) == 0 {
			killWhileStarting("stack.json")
		}

		d.start()
		if d.env[devenv.LiveKey] != first[devenv.LiveKey] || d.env[devenv.TestKey] != first[devenv.TestKey] || !bytes.Equal(read(t, d.data, "ca.pem"), ca) {
			t.Error("the keys or the CA have changed")
		}
		s, err := d.session()
		rig.Must(t, err)
		for _, c := range contracts {
			if err := c.check(t.Context(), s); err != nil {
				t.Errorf("document %d, after %d steps: %v", c.number, c.done, err)
			}
		}
		if after, err := mails(t.Context(), s.BaseURL()); err != nil || len(after) < len(before) || !reflect.DeepEqual(after[:len(before)], before) {
			t.Errorf("the inbox had %d mails, and has %d or others (%v)", len(before), len(after), err)
		}
		if now := d.advance(0); now.Before(clock) {
			t.Errorf("the clock has gone back from %s to %s", clock, now)
		}
	}
	t.Logf("%d documents, %d kills at work, %d stalls", len(contracts), kills, stalls)
	if !t.Failed() {
		d.expectErasureToReachTheDisk(contracts[0])
	}
}

func (d *dev) advance(by time.Duration) time.Time {
	var clock struct{ Now time.Time }
	rig.Must(d.t, call(d.t.Context(), http.MethodPost, d.env[devenv.BaseURL]+"/_dev/clock", map[string]float64{"advance_seconds": by.Seconds()}, &clock))
	return clock.Now
}

// workUntilKilled has clients take steps, and kills the stack a moment after so many, or after the last.
func (d *dev) workUntilKilled(contracts []*contract, count int, moment time.Duration) (stalls int) {
	s, err := d.session()
	rig.Must(d.t, err)
	ctx, stop := context.WithCancel(d.t.Context())
	var working sync.WaitGroup
	defer working.Wait()
	defer stop()
	var killing atomic.Bool
	acknowledged := make(chan struct{}, len(contracts)*len(steps))
	left := 0
	for _, c := range contracts {
		left += len(steps) - c.done
	}
	working.Go(func() { s.watchInbox(ctx) })
	for first := range clients() {
		working.Go(func() {
			for i := first; i < len(contracts); i += clients() {
				for c := contracts[i]; !c.finished(); {
					switch err := steps[c.done](c, ctx, s); {
					case err == nil:
						c.done++
						acknowledged <- struct{}{}
					case killing.Load() || ctx.Err() != nil:
						return
					case errors.Is(err, errNotYet):
						time.Sleep(50 * time.Millisecond)
					default:
						d.t.Errorf("document %d, step %d: %v", c.number, c.done, err)
						return
					}
				}
			}
		})
	}
	for count = min(count, left); count > 0 && !d.t.Failed(); {
		select {
		case <-acknowledged:
			count--
		case <-time.After(stall):
			if stalls++; stalls > maxStalls {
				d.t.Errorf("the documents do not go on:\n%s", read(d.t, d.home, "log"))
			}
			d.advance(5 * time.Minute)
		}
	}
	time.Sleep(moment)
	killing.Store(true)
	d.kill()
	return stalls
}

func (d *dev) expectErasureToReachTheDisk(c *contract) {
	traces := [][]byte{c.sealed, []byte(c.signer(0)), []byte(c.signer(1))}
	stored := filepath.Join(d.data, "aws")
	if len(holding(d.t, stored, traces...)) < 2 {
		d.t.Fatal("the journal and the sealed file were not found before the erasure")
	}
	// A lost answer can have left a second document for the same people.
	var found []struct {
		ID string `json:"document_id"`
	}
	rig.Must(d.t, json.Unmarshal(d.admin("person", "find", "--email", c.signer(0)), &found))
	for _, document := range found {
		d.admin("document", "erase", "--drain", "0s", document.ID)
	}
	d.kill()
	d.start()
	rig.Eventually(d.t, "the erased document to leave the data folder", func() bool { return len(holding(d.t, stored, traces...)) == 0 })
}

func (d *dev) admin(arguments ...string) []byte {
	command := d.paraph(append([]string{"admin"}, arguments...)...)
	var remarks bytes.Buffer
	command.Stderr = &remarks
	output, err := command.Output()
	if err != nil {
		d.t.Fatalf("paraph admin %v: %v\n%s", arguments, err, &remarks)
	}
	return output
}
