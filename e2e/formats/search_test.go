package formats

import (
	"net/url"
	"path/filepath"
	"slices"
	"testing"

	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/local"
	"github.com/paraph/paraph/internal/topology"
)

func TestDocumentsOfFormat1AreFoundBeforeAndAfterTheSweeperIndexesThem(t *testing.T) {
	dumps := readDumps(t)
	d := dumps[slices.IndexFunc(dumps, func(d *dump) bool { return filepath.Base(d.dir) == "format-1" })]
	var queues tap
	stack := rig.Own(t, local.Options{StartAt: d.About.At, NoSweeper: true, AllowLocalWebhooks: true, StandIns: queues.before(topology.Scan)})
	queues.hold(stack, topology.Scan)
	d.load(t, stack, rig.NewReceiver(t).URL)
	certifyForever(t, stack)
	findAll := func(when string) {
		for key, id := range map[string]string{d.About.LiveKey: d.About.Sealed, d.About.TestKey: d.About.TestDraft} { // the draft has no file
			api := stack.Caller(key)
			if filename := api.Document(id).Read().Text("filename"); !slices.Contains(api.Found("q="+url.QueryEscape(filename)), id) {
				t.Errorf("%s, %s is not found", when, filename)
			}
		}
		if !slices.Contains(stack.Caller(d.About.LiveKey).Found("q="+firstSigner), d.About.Pending) {
			t.Errorf("%s, the pending document is not found by its signer", when)
		}
	}
	findAll("before the first sweep")
	stack.UseIndex()
	if stack.CountItems("TERM#") == 0 {
		t.Error("nothing was indexed")
	}
	findAll("through the index")
}
