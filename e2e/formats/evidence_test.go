package formats

import (
	"archive/zip"
	"bytes"
	"net/http"
	"strings"
	"testing"

	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/aws/files"
	"github.com/paraph/paraph/internal/aws/store"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/local"
	"github.com/paraph/paraph/internal/pdf/pdftest"
	"github.com/paraph/paraph/internal/render/evidence"
	"github.com/paraph/paraph/internal/topology"
)

func TestAnArchivedDocumentOfTheFirstFormatGetsItsEvidenceFromTheSweeper(t *testing.T) {
	d := readDumps(t)[0]
	var queues tap
	stack := rig.Own(t, local.Options{
		StartAt: d.About.At.Add(31 * rig.Day), NoSweeper: true, AllowLocalWebhooks: true, StandIns: queues.before(topology.Scan),
	})
	queues.hold(stack, topology.Scan) // it would remove an original that is loaded before its document
	r := revived{d, t, stack, stack.Caller(d.About.LiveKey), rig.NewReceiver(t)}
	d.load(t, stack, r.receiver.URL)
	certifyForever(t, stack)
	archived, _, err := stack.Backend().Store.Tick(t.Context(), d.About.Sealed)
	rig.Must(t, err)
	if archived.Status != document.Archived || !archived.Due().IsZero() {
		t.Fatalf("the document is %s, and due at %v", archived.Status, archived.Due())
	}
	r.owner.Get("/documents/" + d.About.Sealed + "/certificate").Expect(http.StatusOK)
	if r.provesTheOldSeal().Completion != nil {
		t.Error("evidence was stored before any sweep")
	}
	rig.Must(t, stack.Sweep(t.Context()))
	r.storesTheOldEvidence()
	if walk, err := stack.Backend().Store.Walk(t.Context(), "evidence"); err != nil || walk.Source != len(stack.Backend().Files.Listings()) {
		t.Errorf("the walk is at %+v: %v", walk, err)
	}
}

// provesTheOldSeal checks the bundle of the document that the dump's release sealed, and the certificate in it.
func (r revived) provesTheOldSeal() *evidence.Verdict {
	path := "/documents/" + r.About.Sealed
	bundle := r.owner.Get(path + "/evidence").Expect(http.StatusOK).Body
	archive, err := zip.NewReader(bytes.NewReader(bundle), int64(len(bundle)))
	rig.Must(r.t, err)
	found, err := evidence.Check(archive)
	rig.Must(r.t, err)
	if len(found.Findings)+len(found.Manifest.Disagreements) > 0 || files.Hash(found.Sealed) != r.About.SealedSum {
		r.t.Errorf("the old document's bundle has %v and %+v", found.Findings, found.Manifest)
	}
	text := pdftest.ExtractText(r.t, found.Certificate)
	shown := 0
	for _, entry := range found.Manifest.Entries {
		if _, err := found.EntryBeforeSeal(entry.Hash); err == nil && strings.Contains(text, entry.Hash) {
			shown++
		}
	}
	if shown != 1 {
		r.t.Errorf("the certificate lacks the hash of the last entry before the seal: %s", text)
	}
	return found
}

// storesTheOldEvidence follows a sweep.
func (r revived) storesTheOldEvidence() {
	rig.Eventually(r.t, "the old document's evidence", func() bool {
		d, err := r.stack.Backend().Store.Document(r.t.Context(), store.System, r.About.Sealed)
		rig.Must(r.t, err)
		return !d.AwaitsEvidence()
	})
	if r.provesTheOldSeal().Completion == nil {
		r.t.Error("the bundle is not built from the stored evidence")
	}
}
