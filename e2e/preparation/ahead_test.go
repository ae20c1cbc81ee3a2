package preparation

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/aws/aws-lambda-go/lambda"
	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/local"
	"github.com/paraph/paraph/internal/pdf/pdftest"
	"github.com/paraph/paraph/internal/render/preview"
	"github.com/paraph/paraph/internal/topology"
)

// drawingStack counts the previews that are stored ahead and on demand.
type drawingStack struct {
	*rig.Stack
	ahead, onDemand atomic.Int64
	// failedChanges counts the changes that the inspect function gave back to its queue. losesChanges keeps all from it.
	failedChanges atomic.Int64
	losesChanges  atomic.Bool
	// beforeStoring runs before the inspect function stores a preview, and can refuse that.
	beforeStoring atomic.Pointer[func() error]
}

type sendFunc func(*http.Request) (*http.Response, error)

func (f sendFunc) Do(r *http.Request) (*http.Response, error) { return f(r) }

type invokeFunc func(context.Context, []byte) ([]byte, error)

func (f invokeFunc) Invoke(ctx context.Context, payload []byte) ([]byte, error) {
	return f(ctx, payload)
}

func newDrawingStack(t *testing.T) *drawingStack {
	s := &drawingStack{}
	s.Stack = rig.Own(t, local.Options{NoSweeper: true, ChangeAWS: s.watchBucket, WrapHandler: s.watchChanges})
	return s
}

func (s *drawingStack) watchBucket(function string, cfg *aws.Config) {
	next := cfg.HTTPClient
	cfg.HTTPClient = sendFunc(func(r *http.Request) (*http.Response, error) {
		if r.Method != http.MethodPut || !strings.Contains(r.URL.Path, "/preview/") {
			return next.Do(r)
		}
		if function != topology.Inspect {
			s.onDemand.Add(1)
			return next.Do(r)
		}
		if hook := s.beforeStoring.Load(); hook != nil {
			if err := (*hook)(); err != nil {
				return &http.Response{StatusCode: http.StatusForbidden, Body: http.NoBody}, nil //nolint:nilerr // as S3 refuses
			}
		}
		s.ahead.Add(1)
		return next.Do(r)
	})
}

func (s *drawingStack) watchChanges(function string, handler lambda.Handler) lambda.Handler {
	return invokeFunc(func(ctx context.Context, payload []byte) ([]byte, error) {
		if function != topology.Inspect || !bytes.Contains(payload, []byte(topology.ChangeDetailType)) {
			return handler.Invoke(ctx, payload)
		}
		if s.losesChanges.Load() {
			return []byte(`{}`), nil
		}
		answer, err := handler.Invoke(ctx, payload)
		if err != nil || bytes.Contains(answer, []byte("itemIdentifier")) {
			s.failedChanges.Add(1)
		}
		return answer, err
	})
}

// drawnOnDemand looks at pages as the signing page does, and reports whether any had to be drawn for that.
func (s *drawingStack) drawnOnDemand(t *testing.T, link rig.Link, pages ...int) bool {
	t.Helper()
	before := s.onDemand.Load()
	for _, page := range pages {
		rig.Request(t, http.MethodGet, fmt.Sprintf("%s/pages/%d/content", link.URL, page), nil).Expect(http.StatusOK)
		for _, width := range preview.Widths {
			rig.Request(t, http.MethodGet, fmt.Sprintf("%s/pages/%d?width=%d", link.URL, page, width), nil).Expect(http.StatusOK)
		}
	}
	return s.onDemand.Load() > before
}

// It runs alone, since drawing ahead gives way when PDFium is busy.
func TestPagesAreDrawnAhead(t *testing.T) {
	s := newDrawingStack(t)
	owner := s.NewAccount().Live

	t.Run("page 1 is there when the link is", func(t *testing.T) {
		s.losesChanges.Store(true)
		defer s.losesChanges.Store(false)
		envelope := anchoredEnvelope("contract.pdf", 1)
		envelope["signers"].([]rig.J)[0]["fields"] = []rig.J{rig.With(rig.Field("custom_text", 1, 72, 400), rig.J{"value": "100 EUR", "read_only": true})}
		// On a busy machine an inspection may give up on its first page.
		rig.Eventually(t, "a first page with a cover and a read-only value", func() bool {
			doc := owner.In(t).CreateAndSend(envelope).Upload(anchoredFile(anchoredPage("", "{{svc:signature:1}}")))
			doc.Await("pending")
			return !s.drawnOnDemand(t, doc.Link(0), 1)
		})
		s.Settle()
	})

	t.Run("the opening pages and two with fields, for each turn", func(t *testing.T) {
		envelope := rig.Envelope(2)
		for i, pages := range [][]int{{1, 8, 5, 6}, {8}} {
			var fields []rig.J
			for _, page := range pages {
				fields = append(fields, rig.Field("signature", page, 72, float64(200+100*i)))
			}
			envelope["signers"].([]rig.J)[i]["fields"] = fields
		}
		doc := owner.In(t).CreateAndSend(envelope).Upload(pdftest.Simple(9))
		doc.Await("pending")
		if s.Settle(); s.drawnOnDemand(t, doc.Link(0), 1, 2, 3, 5, 6) || !s.drawnOnDemand(t, doc.Link(0), 8) {
			t.Error("the first signer's pages are not the ones that were drawn ahead")
		}
		before := s.ahead.Load()
		doc.Link(0).Sign("First Signer").Expect(http.StatusOK)
		if s.Settle(); s.drawnOnDemand(t, doc.Link(1), 1, 2, 3, 8) {
			t.Error("the second signer's pages were not drawn ahead")
		}
		doc.Link(1).Sign("Second Signer").Expect(http.StatusOK)
		if s.Settle(); s.ahead.Load()-before != int64(2*len(preview.Widths)) {
			t.Errorf("%d previews were stored for two signed pages", s.ahead.Load()-before)
		}
	})

	t.Run("a draft that is sent later, in test mode", func(t *testing.T) {
		price := rig.With(rig.Field("custom_text", 1, 72, 400), rig.J{"value": "100 EUR", "read_only": true})
		doc := s.NewAccount().Test.In(t).Ready(rig.EnvelopeOfFields(rig.Field("signature", 1, 72, 200), price), pdftest.Simple(2))
		doc.Owner.Post(doc.Path+"/send", nil).Expect(http.StatusOK)
		if s.Settle(); s.drawnOnDemand(t, doc.Link(0), 1, 2) {
			t.Error("its pages were not drawn when it was sent")
		}
	})

	t.Run("once for all documents from a template", func(t *testing.T) {
		template := owner.In(t).Template("Offer", []string{"Buyer"})
		s.Settle()
		s.losesChanges.Store(true)
		if s.drawnOnDemand(t, template.Send(template.Use()).Link(0), 1) {
			t.Error("the template's first page was not drawn when it was saved")
		}
		s.losesChanges.Store(false)
		template.Send(template.Use())
		s.Settle()
		before := s.ahead.Load()
		doc := template.Send(template.Use())
		if s.Settle(); s.drawnOnDemand(t, doc.Link(0), 1, 2) || s.ahead.Load() != before {
			t.Error("a later document drew pages again")
		}
	})

	t.Run("a failure holds up nothing", func(t *testing.T) {
		s.beforeStoring.Store(new(func() error { return errors.New("refused") }))
		defer s.beforeStoring.Store(nil)
		doc := owner.In(t).Pending(rig.Envelope(1))
		if s.Settle(); !s.drawnOnDemand(t, doc.Link(0), 1) || s.failedChanges.Load() > 0 {
			t.Errorf("the page was not left to the signing page, or %d changes are to come again", s.failedChanges.Load())
		}
	})

	t.Run("nothing outlives an erasure", func(t *testing.T) {
		doc := owner.In(t).Pending(rig.Envelope(2))
		s.Settle()
		b := s.Backend()
		s.beforeStoring.Store(new(func() error {
			s.beforeStoring.Store(nil)
			_, err := b.Store.EraseDocument(t.Context(), doc.ID)
			_, filesErr := b.Files.EraseDocument(t.Context(), doc.ID, false)
			return errors.Join(err, filesErr)
		}))
		doc.Link(0).Sign("First Signer").Expect(http.StatusOK)
		if s.Settle(); len(s.Objects(s.Settings.FilesBucket, doc.ID)) == 0 {
			t.Fatal("no picture came late")
		}
		rig.Must(t, s.Sweep(t.Context()))
		if left, err := b.Files.HasVersions(t.Context(), doc.ID); left || err != nil {
			t.Errorf("files are left: %v, %v", s.Objects(s.Settings.FilesBucket, doc.ID), err)
		}
	})
}
