package clients

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aws/aws-lambda-go/lambda"
	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/audit"
	"github.com/paraph/paraph/internal/aws/files"
	"github.com/paraph/paraph/internal/aws/sealkey"
	"github.com/paraph/paraph/internal/aws/store"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/local"
	"github.com/paraph/paraph/internal/pdf/pdftest"
	"github.com/paraph/paraph/internal/settings"
	"github.com/paraph/paraph/internal/topology"
)

type awsCall func(r *http.Request) (*http.Response, error)

func (call awsCall) Do(r *http.Request) (*http.Response, error) { return call(r) }

type invocation func(ctx context.Context, payload []byte) ([]byte, error)

func (run invocation) Invoke(ctx context.Context, payload []byte) ([]byte, error) {
	return run(ctx, payload)
}

// sealBench is a stack whose seal function runs only when the test says so, with its AWS calls passing through a hook.
type sealBench struct {
	*rig.Stack
	t    *testing.T
	tsa  *pdftest.TSA
	root []byte
	hook atomic.Pointer[func(r *http.Request, send awsCall) (*http.Response, error)]
	// automatic lets the state machine's calls through too.
	automatic atomic.Bool
}

func newSealBench(t *testing.T) *sealBench {
	ca := pdftest.NewCA(t)
	b := &sealBench{t: t, tsa: ca.NewTSA(t, "Example Time"), root: ca.PEM()}
	b.Stack = rig.Own(t, local.Options{
		NoSweeper:      true,
		ChangeSettings: func(s *settings.Settings) { s.TimestampURL = b.tsa.URL },
		ChangeAWS: func(function string, cfg *aws.Config) {
			if next := cfg.HTTPClient; function == topology.Seal {
				cfg.Retryer = func() aws.Retryer { return aws.NopRetryer{} }
				cfg.HTTPClient = awsCall(func(r *http.Request) (*http.Response, error) {
					if hook := b.hook.Load(); hook != nil {
						return (*hook)(r, next.Do)
					}
					return next.Do(r)
				})
			}
		},
		WrapHandler: func(function string, handler lambda.Handler) lambda.Handler {
			return invocation(func(ctx context.Context, payload []byte) ([]byte, error) {
				if function == topology.Seal && !b.automatic.Load() && !bytes.Contains(payload, []byte("by_test")) {
					return payload, nil
				}
				return handler.Invoke(ctx, payload)
			})
		},
	})
	keys := sealkey.New(b.Backend().AWS, b.Settings, b.Now)
	key, _, err := keys.Identity(t.Context(), sealkey.Live)
	rig.Must(t, err)
	rig.Must(t, keys.Install(t.Context(), sealkey.Live, ca.Issue(t, "Example Seal", key)))
	return b
}

func (b *sealBench) intercept(hook func(r *http.Request, send awsCall) (*http.Response, error)) {
	b.hook.Store(&hook)
}

func (b *sealBench) seal(doc *rig.Document) error {
	_, err := b.Invoke(b.t.Context(), topology.Seal, fmt.Appendf(nil, `{"document_id": %q, "by_test": true}`, doc.ID))
	return err
}

func (b *sealBench) addEntry(doc *rig.Document) error {
	_, err := b.Backend().Store.Update(b.t.Context(), store.System, doc.ID, func(*document.Document, time.Time) ([]document.Event, error) {
		return []document.Event{{Type: document.SealFailed}}, nil
	})
	return err
}

func (b *sealBench) stored(doc *rig.Document) *document.Document {
	d, err := b.Backend().Store.Document(b.t.Context(), store.System, doc.ID)
	rig.Must(b.t, err)
	return d
}

func (b *sealBench) archived(doc *rig.Document) (names []string) {
	prefix := files.ArchivePrefix(doc.ID)
	out, err := b.S3().ListObjectVersions(b.t.Context(), &s3.ListObjectVersionsInput{Bucket: &b.Settings.ArchiveBucket, Prefix: &prefix})
	rig.Must(b.t, err)
	for _, version := range out.Versions {
		names = append(names, strings.TrimPrefix(*version.Key, prefix))
	}
	slices.Sort(names)
	return names
}

// verify has paraph verify accept the document's bundle, and returns the folder that holds it.
func (b *sealBench) verify(doc *rig.Document, says ...string) string {
	b.t.Helper()
	folder := unpackBundle(b.t, doc.Owner.Get(doc.Path+"/evidence").Expect(http.StatusOK).Body)
	newCLI(b.t).start(b.t, folder, "verify", ".", "--ca", pdftest.Save(b.t, b.root)).wantExit(b.t, 0, says...)
	return folder
}

// wantProof checks the stored evidence, and that both certificates show the entry that lies so far before the completion.
func (b *sealBench) wantProof(doc *rig.Document, distance int) string {
	b.t.Helper()
	var trail []audit.Entry
	doc.Owner.Get(doc.Path + "/audit").Into(&trail)
	place := slices.IndexFunc(trail, func(e audit.Entry) bool { return e.Event == "document.completed" }) - distance
	folder := b.verify(doc, fmt.Sprintf("the hash of audit entry %d,", place+1), `by a timestamp from "Example Time"`)
	for _, name := range []string{"sealed.pdf", "certificate.pdf"} {
		if text := pdftest.ExtractText(b.t, cliRead(b.t, filepath.Join(folder, name))); !strings.Contains(text, trail[place].Hash) {
			b.t.Errorf("%s lacks the hash %s: %s", name, trail[place].Hash, text)
		}
	}
	want := []string{".pdf", "/audit-trail.json", "/certificate.pdf", "/manifest.json", "/manifest.p7s", "/original.pdf"}
	if got := slices.Compact(b.archived(doc)); !slices.Equal(got, want) || b.stored(doc).AwaitsEvidence() {
		b.t.Errorf("the archive holds %v, and the table has %+v", got, b.stored(doc).Seal)
	}
	return folder
}

func TestTheStoredEvidenceHoldsWhateverHappensToTheSealFunctionOrTheTable(t *testing.T) {
	t.Parallel()
	b := newSealBench(t)
	owner := b.NewAccount().Live
	signed := func() *rig.Document {
		b.hook.Store(nil)
		doc := owner.Pending(rig.Envelope(1)).SignAll()
		b.Settle()
		return doc
	}

	t.Log("An entry arrives while the seal is being made.")
	doc := signed()
	var once sync.Once
	b.intercept(func(r *http.Request, send awsCall) (_ *http.Response, err error) {
		if strings.HasSuffix(r.Header.Get("X-Amz-Target"), ".Sign") {
			if once.Do(func() { err = b.addEntry(doc) }); err != nil {
				return nil, err
			}
		}
		return send(r)
	})
	rig.Must(t, b.seal(doc))
	folder := b.wantProof(doc, 1)
	for name, file := range map[string][]byte{
		"certificate":       cliRead(t, filepath.Join(folder, "certificate.pdf")),
		"report":            owner.Get(doc.Path + "/audit/report").Expect(http.StatusOK).Body,
		"report in the ZIP": cliRead(t, filepath.Join(folder, "audit-report.pdf")),
	} {
		if verdict := pdftest.PyHanko(t, file, b.root); !verdict.Accepted {
			t.Errorf("pyHanko rejects the %s: %+v", name, verdict)
		}
		pdftest.Run(t, "qpdf", "--check", pdftest.Save(t, file))
	}

	t.Log("The table is rewritten.")
	b.Rewrite(doc, "Signer 1", "Someone Else")
	b.Rewrite(doc, b.stored(doc).Seal.SHA256, strings.Repeat("0", 64))
	folder = b.verify(doc, "WARNING", "the table has other signers", "another hash for sealed.pdf", "(document.completed)")
	if trail := cliRead(t, filepath.Join(folder, "audit-trail.json")); bytes.Contains(trail, []byte("Someone Else")) {
		t.Errorf("the bundle has the table's trail: %s", trail)
	}
	if text := pdftest.ExtractText(t, owner.Do(http.MethodGet, doc.Path+"/audit/report", nil, "Accept-Language", "en").Body); !strings.Contains(text, "disagree with the stored evidence") {
		t.Errorf("the report does not warn: %s", text)
	}

	t.Log("The function dies after each of its writes, and an entry follows the first.")
	doc = signed()
	deaths := 0
	for ; ; deaths++ {
		var dead atomic.Bool
		b.intercept(func(r *http.Request, send awsCall) (*http.Response, error) {
			if dead.Load() {
				return nil, errors.New("the function has died")
			}
			answer, err := send(r)
			target := r.Header.Get("X-Amz-Target")
			writes := r.Method == http.MethodPut || strings.HasSuffix(target, ".TransactWriteItems")
			dead.Store(err == nil && writes && answer.StatusCode == http.StatusOK)
			return answer, err
		})
		if b.seal(doc) == nil {
			break
		}
		if deaths == 0 {
			rig.Must(t, b.addEntry(doc))
		} else if deaths > 10 {
			t.Fatal("the attempts make no progress")
		}
	}
	b.wantProof(doc, 2)
	if versions := b.archived(doc); deaths != 7 || len(versions) != 6 {
		t.Errorf("after %d deaths the archive holds %v", deaths, versions)
	}

	t.Log("Two runs race.")
	doc = signed()
	failures := make(chan error)
	for range 2 {
		go func() { failures <- b.seal(doc) }()
	}
	rig.Must(t, errors.Join(<-failures, <-failures))
	b.wantProof(doc, 1)

	t.Log("The seal fails first, and then the evidence does. The sweeper sees to it.")
	doc = signed()
	b.tsa.Set(pdftest.Down)
	if b.seal(doc) == nil {
		t.Fatal("a seal was made without its timestamp")
	}
	b.tsa.Set(pdftest.NoFault)
	b.intercept(func(r *http.Request, send awsCall) (*http.Response, error) {
		if strings.HasSuffix(r.URL.Path, "/manifest.p7s") {
			return nil, errors.New("no connection")
		}
		return send(r)
	})
	rig.Must(t, b.seal(doc))
	b.verify(doc, "Stored     nothing")
	b.hook.Store(nil)
	b.automatic.Store(true)
	b.Pass(2 * time.Minute)
	rig.Must(t, b.Sweep(t.Context()))
	rig.Eventually(t, "the evidence", func() bool { return !b.stored(doc).AwaitsEvidence() })
	b.wantProof(doc, 1)
}
