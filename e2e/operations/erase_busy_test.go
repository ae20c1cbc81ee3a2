package operations

import (
	"net/http"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/paraph/paraph/e2e/rig"
	adminprogram "github.com/paraph/paraph/internal/program/admin"
	"github.com/paraph/paraph/internal/topology"
)

// onWrite is a log that calls itself for each line.
type onWrite func()

func (f onWrite) Write(line []byte) (int, error) {
	f()
	return len(line), nil
}

func TestASealThatIsBeingMadeDoesNotOutliveAnErasure(t *testing.T) {
	t.Parallel()
	var tap rig.TableTap
	options := tap.On(topology.Seal)
	options.NoSweeper = true
	o := &operator{Stack: rig.Own(t, options), t: t}
	doc := o.NewAccount().Live.Pending(rig.Envelope(1))
	loaded, goOn := make(chan struct{}), make(chan struct{})
	release := sync.OnceFunc(func() { close(goOn) })
	defer release()
	var reads atomic.Int32
	tap.Set(func(operation string, send func() (*http.Response, error)) (*http.Response, error) {
		// The function reads the document, then the account for its brand. The third read is its last look before it stores the seal.
		if operation != "GetItem" || reads.Add(1) != 3 {
			return send()
		}
		response, err := send()
		close(loaded)
		<-goOn
		return response, err
	})
	doc.Link(0).Sign(personName).Expect(http.StatusOK)
	<-loaded

	// The eraser says that it waits, and the function, which has read the document already, then stores its seal.
	var late []string
	eraser := adminprogram.Eraser(o.Backend(), onWrite(func() {
		release()
		o.Settle()
		late = o.Objects(o.Settings.ArchiveBucket, doc.ID)
	}))
	eraser.Drain = time.Millisecond
	_, err := eraser.Document(t.Context(), doc.ID)
	if err != nil || len(late) == 0 {
		t.Fatalf("the function stored %v while the eraser waited: %v", late, err)
	}
	o.Settle()
	o.wantGone([]string{doc.ID}, personName)
}
