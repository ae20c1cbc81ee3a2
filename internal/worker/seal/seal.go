// Package seal stamps a fully signed document's marks on its file, seals it, completes the document and stores its evidence.
package seal

import (
	"context"
	"crypto/x509"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"slices"
	"time"

	"github.com/aws/aws-lambda-go/lambda"

	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/app/brand"
	"github.com/paraph/paraph/internal/audit"
	"github.com/paraph/paraph/internal/aws/files"
	"github.com/paraph/paraph/internal/aws/sealkey"
	"github.com/paraph/paraph/internal/aws/store"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/pdf"
	"github.com/paraph/paraph/internal/pdf/authority"
	"github.com/paraph/paraph/internal/pdf/record"
	"github.com/paraph/paraph/internal/pdf/sheetseal"
	"github.com/paraph/paraph/internal/pdf/text"
	"github.com/paraph/paraph/internal/problem"
	"github.com/paraph/paraph/internal/render/certificate"
	"github.com/paraph/paraph/internal/render/evidence"
	"github.com/paraph/paraph/internal/render/marks"
	"github.com/paraph/paraph/internal/telemetry"
	"github.com/paraph/paraph/internal/topology"
)

// largeFile is the size in bytes from which a file outweighs the rest of the function's heap.
const largeFile = 8 << 20

// rounds is how often a seal is made before one is kept whose trail has grown meanwhile.
const rounds = 3

// errOvertaken means that the document changed while its seal was being made.
var errOvertaken = errors.New("the document changed during sealing")

// Deps is what sealing needs.
type Deps struct {
	Store  *store.Store
	Files  *files.Files
	Keys   *sealkey.Keys
	Fonts  *text.Fonts
	Brands *brand.Brands
	Now    func() time.Time
	// LiveLevel and TimestampURL apply to live seals only.
	LiveLevel    pdf.Level
	TimestampURL string
	// VerifyURL is printed on the certificate.
	VerifyURL string
	// Language is the stack's.
	Language lang.Language
}

type sealer struct{ Deps }

// Handler seals the document that it is called with. Running it twice, or twice at once, still makes one seal.
func Handler(deps Deps) lambda.Handler { return lambda.NewHandler(sealer{deps}.handle) }

type input struct {
	DocumentID string `json:"document_id"`
}

func (s sealer) handle(ctx context.Context, in input) (input, error) {
	ctx = telemetry.Begin(ctx)
	d, err := s.complete(ctx, in.DocumentID)
	if err == nil && d.AwaitsEvidence() {
		err = s.seeToEvidence(ctx, d)
	}
	if problem.Is(err, problem.NotFound) {
		return in, nil
	}
	return in, err
}

// complete seals a document that awaits it, and returns the document as it is then.
func (s sealer) complete(ctx context.Context, id string) (*document.Document, error) {
	for round := 1; ; round++ {
		d, err := s.Store.Document(ctx, store.System, id)
		if err != nil || !d.AwaitsSeal() {
			return d, err
		}
		if seal, err := s.seal(ctx, d, round == rounds); !errors.Is(err, errOvertaken) {
			return s.commit(ctx, d, seal, err)
		}
	}
}

// commit records a seal, or the failure to make one.
func (s sealer) commit(ctx context.Context, d *document.Document, seal document.Seal, failure error) (*document.Document, error) {
	if failure != nil {
		slog.ErrorContext(ctx, "sealing failed", "document_id", d.ID, "error", failure)
		telemetry.Count(ctx, topology.SealFailures)
	}
	completes, signatures := false, d.SignaturesSHA256()
	d, err := s.Store.Update(ctx, store.System, d.ID, func(d *document.Document, now time.Time) ([]document.Event, error) {
		if d.SignaturesSHA256() != signatures {
			return nil, nil // the table was restored meanwhile
		}
		if failure == nil {
			seal.SealedAt, completes = now, d.AwaitsSeal()
			seal.EvidenceDue = seal.NextTry(now)
			return d.RecordSeal(seal), nil
		}
		return d.RecordSealFailure(cause(failure), now), nil
	})
	if err == nil && completes {
		telemetry.Count(ctx, topology.DocumentsCompleted)
	}
	return d, errors.Join(failure, err)
}

// cause is what the document's owner is told. The whole error is the operator's to read, in the log.
func cause(failure error) string {
	switch {
	case errors.Is(failure, sealkey.ErrUnavailable):
		return string(problem.SealUnavailable)
	case errors.Is(failure, authority.ErrRevoked):
		return "certificate_revoked"
	case errors.Is(failure, authority.ErrTimestamp):
		return "timestamp_unavailable"
	case errors.Is(failure, authority.ErrStatus):
		return "revocation_unavailable"
	}
	return string(problem.Internal)
}

// signer has timestamps where the document's seal does.
func (s sealer) signer(ctx context.Context, d *document.Document) (sheetseal.Signer, error) {
	key, chain, err := s.Keys.Identity(ctx, string(d.Mode))
	if err != nil {
		return sheetseal.Signer{}, fmt.Errorf("load the seal key: %w", err)
	}
	signer := sheetseal.Signer{Key: key, Chain: chain}
	if d.Mode == account.Live && s.LiveLevel != pdf.LevelB {
		signer.Timestamps = &authority.Client{TimestampURL: s.TimestampURL}
	}
	return signer, nil
}

// seal stores the sealed file and then its certificate, which shows the same hash even if an earlier attempt made the file.
func (s sealer) seal(ctx context.Context, d *document.Document, lastRound bool) (document.Seal, error) {
	signer, err := s.signer(ctx, d)
	if err != nil {
		return document.Seal{}, err
	}
	trail, err := s.Store.AuditTrail(ctx, d)
	if err != nil {
		return document.Seal{}, err
	}
	facts, err := s.facts(ctx, d, audit.UpTo(trail, d.AuditHash))
	if err != nil {
		return document.Seal{}, err
	}
	seal, err := s.storeSealed(ctx, facts, signer, lastRound)
	if err != nil {
		return seal, err
	}
	if seal.TrailHash != d.AuditHash {
		if trail, err = s.Store.AuditTrail(ctx, d); err != nil {
			return seal, err
		}
		facts.Trail = audit.UpTo(trail, seal.TrailHash)
	}
	file, err := s.storeCertificate(ctx, facts, seal.SHA256, signer)
	seal.Certificate = &file
	return seal, err
}

func (s sealer) storeSealed(ctx context.Context, facts certificate.Facts, signer sheetseal.Signer, lastRound bool) (document.Seal, error) {
	d := facts.Document
	job, err := s.job(facts)
	if err != nil {
		return document.Seal{}, err
	}
	working, err := s.Files.Working(ctx, d)
	if err != nil {
		return document.Seal{}, fmt.Errorf("read the working file: %w", err)
	}
	if len(working) > largeFile {
		defer debug.FreeOSMemory() // or the next document would be read in beside this one
	}
	engine := pdf.Sealer{Key: signer.Key, Chain: signer.Chain, Fonts: s.Fonts, Level: pdf.LevelB}
	if d.Mode == account.Live {
		engine.Level, engine.Authorities = s.LiveLevel, &authority.Client{TimestampURL: s.TimestampURL}
	}
	sealed, err := engine.Seal(ctx, working, job)
	if err != nil {
		return document.Seal{}, err
	}
	says, err := verify(sealed, signer.Chain, engine.Level)
	if err != nil {
		return document.Seal{}, err
	}
	latest, err := s.Store.Document(ctx, store.System, d.ID)
	if err != nil {
		return document.Seal{}, err
	}
	if latest.AuditHash != d.AuditHash && !lastRound {
		return document.Seal{}, errOvertaken
	}
	return s.keep(ctx, d, sealed, says)
}

// keep stores a sealed file, or takes over the one that another attempt has stored, and describes that which counts.
func (s sealer) keep(ctx context.Context, d *document.Document, sealed []byte, says record.Record) (document.Seal, error) {
	var trailErr error
	seal, err := s.Files.SaveSealed(ctx, d, sealed, func(stored []byte, labelled bool) bool {
		verdict, err := pdf.VerifySeal(stored, x509.NewCertPool())
		if err != nil || !labelled && !sealedSince(verdict, d.EndedAt) {
			return false
		}
		if verdict.Record == nil || verdict.Record.TrailHash == "" { // an earlier release made it
			says.Certificate = record.Pages{}
			return true
		}
		// The trail is read now, since the other attempt may have seen more of it. A restore can have undone the entry.
		var trail []audit.Entry
		trail, trailErr = s.Store.AuditTrail(ctx, d)
		if trailErr == nil && !slices.ContainsFunc(trail, func(e audit.Entry) bool { return e.Hash == verdict.Record.TrailHash }) {
			return false
		}
		says = *verdict.Record
		return true
	})
	seal.TrailHash = says.TrailHash
	if says.Certificate != (record.Pages{}) {
		seal.CertificatePages = says.Certificate.Last - says.Certificate.First + 1
	}
	return seal, errors.Join(err, trailErr)
}

// sealedSince reports whether a file has an intact seal that is no older than the last signature.
// A seal of signatures that a restore has undone is older than those that took their place.
func sealedSince(verdict *pdf.Verdict, lastSignature time.Time) bool {
	seal := verdict.Seal()
	return seal != nil && verdict.Altered == nil && seal.Intact && !seal.Time.Before(lastSignature.Truncate(time.Second))
}

func (s sealer) job(facts certificate.Facts) (job pdf.Job, err error) {
	d := facts.Document
	job = pdf.Job{
		Time: facts.At, Reason: "Signed by all parties. Document " + d.ID, InPlace: true,
		Signers: evidence.Signers(d), TrailHash: d.AuditHash,
	}
	if d.Mode == account.Test {
		job.Watermark = "TEST"
	}
	if job.Marks, err = marks.Described(d, s.Language, facts.Filled); err != nil {
		return job, fmt.Errorf("gather the marks: %w", err)
	}
	if d.WithCertificate() {
		if job.Certificate, err = certificate.Lay(facts, s.Fonts); err != nil {
			return job, fmt.Errorf("lay out the certificate: %w", err)
		}
	}
	return job, nil
}

// verify keeps a bad seal from being stored, since the archive never lets go of one. It returns what the seal records.
func verify(sealed []byte, chain []*x509.Certificate, level pdf.Level) (none record.Record, err error) {
	roots := x509.NewCertPool()
	roots.AddCert(chain[len(chain)-1])
	verdict, err := pdf.VerifySeal(sealed, roots)
	switch {
	case err != nil:
		return none, err
	case verdict.Seal() == nil:
		return none, errors.New("seal: the sealed file has no seal")
	case !verdict.OK():
		return none, fmt.Errorf("seal: the new seal does not verify: %w", errors.Join(verdict.Seal().Problem, verdict.Altered))
	case verdict.Level != level:
		return none, fmt.Errorf("seal: the new seal has level %s, not %s", verdict.Level, level)
	case verdict.Record == nil:
		return none, errors.New("seal: the new seal has no record of its signers")
	}
	return *verdict.Record, nil
}
