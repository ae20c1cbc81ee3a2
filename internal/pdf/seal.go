package pdf

import (
	"cmp"
	"context"
	"crypto"
	"crypto/x509"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/paraph/paraph/internal/pdf/authority"
	"github.com/paraph/paraph/internal/pdf/byterange"
	"github.com/paraph/paraph/internal/pdf/cms"
	"github.com/paraph/paraph/internal/pdf/object"
	"github.com/paraph/paraph/internal/pdf/record"
	"github.com/paraph/paraph/internal/pdf/sheet"
	"github.com/paraph/paraph/internal/pdf/text"
)

// signaturesAppendOnly is the /SigFlags of a signed file, which tells editors to save by incremental update.
const signaturesAppendOnly = 3

// sealRole is in the name of a seal's field, and tells the seal from the signatures of others.
const sealRole = "Seal"

// Level is a PAdES baseline level.
type Level string

// The levels. Each has all that the one before it has.
const (
	LevelB   Level = "B-B"   // the signature
	LevelT   Level = "B-T"   // with a timestamp
	LevelLT  Level = "B-LT"  // with certificates and revocation data; Verify reports it, and Seal does not make it
	LevelLTA Level = "B-LTA" // with a document timestamp over those
)

// Sealer seals documents with one key. It is safe for concurrent use.
type Sealer struct {
	Key   crypto.Signer       // RSA or ECDSA; it is given digests only
	Chain []*x509.Certificate // the key's certificate first
	Fonts *text.Fonts
	Level Level // B-B if empty
	// Authorities are asked about the chain at every level, and for timestamps. A Sealer without them makes B-B and calls nobody.
	Authorities *authority.Client
}

// Job is what goes into one seal.
type Job struct {
	Marks     []Mark
	Time      time.Time
	Reason    string
	Watermark string // written across every page, unless empty
	// Signers and TrailHash go into the seal's record.
	Signers   []record.Signer
	TrailHash string
	// Certificate follows the last page, unless it is nil or the file has an earlier signature. The seal's record says which.
	Certificate *sheet.Document
	// InPlace gives Seal the spare capacity of the working file. If that is enough, the result shares the file's memory.
	InPlace bool
}

// Seal appends the marks and a PAdES signature to a working file from Prepare, as one incremental update,
// and for B-LTA a second one. It reads only the page tree and the form, and copies the file at most once for each update.
// If an authority that the level needs fails, so does Seal: it never falls back to a lower level.
func (s *Sealer) Seal(ctx context.Context, working []byte, job Job) ([]byte, error) {
	if s.Key == nil || len(s.Chain) == 0 || s.Fonts == nil {
		return nil, errors.New("a sealer needs a key, its certificate and fonts")
	}
	switch level := cmp.Or(s.Level, LevelB); {
	case level == LevelB && s.Authorities == nil:
	case s.Authorities == nil:
		return nil, fmt.Errorf("level %s needs a timestamp authority", level)
	case level == LevelLTA:
		return s.sealLongTerm(ctx, working, job)
	case level == LevelB || level == LevelT:
		if err := s.Authorities.Check(ctx, s.Chain); err != nil {
			return nil, err
		}
	default:
		return nil, fmt.Errorf("cannot seal at level %q", level)
	}
	sealed, _, err := s.sign(ctx, working, job)
	return sealed, err
}

// sign appends the marks and the signature, and returns the signature's timestamp if the level has one.
func (s *Sealer) sign(ctx context.Context, working []byte, job Job) (sealed []byte, token authority.Token, err error) {
	var finish func(rest ...[]byte) ([]byte, error)
	blank := func(room int) ([]byte, int, error) {
		finish = cms.Begin(s.Key, s.Chain, working) // an update leaves those bytes as they are
		return s.update(working, job, room)
	}
	sealed, err = byterange.Embed(ctx, cms.MaxSize(s.Chain)+byterange.TimestampRoom, blank, func(signed ...[]byte) ([]byte, error) {
		signature, err := finish(signed[0][len(working):], signed[1])
		if err != nil || cmp.Or(s.Level, LevelB) == LevelB {
			return signature, err
		}
		return cms.AddTimestamp(signature, func(value []byte) (_ []byte, err error) {
			token, err = s.Authorities.Timestamp(ctx, value)
			return token.Encoded, err
		})
	})
	return sealed, token, err
}

// update returns the file with the marks and a blank signature, and the offset of the signature's dictionary.
func (s *Sealer) update(working []byte, job Job, room int) (updated []byte, signatureAt int, err error) {
	defer recoverAsDamaged(&err)
	d, err := stamped(working, s.Fonts, job)
	if err != nil {
		return nil, 0, err
	}
	if i := slices.IndexFunc(job.Marks, func(m Mark) bool { return m.Page > len(d.pages) }); i >= 0 {
		return nil, 0, fmt.Errorf("mark %d lies on the certificate", i+1)
	}
	f := d.form.file
	f.InPlace = job.InPlace
	value := blankSignature(job, room)
	value[record.Key] = f.Parse(d.record(job).Source())
	signature := f.Add(value)
	d.form.addInvisible(d.pages[0], sealRole, signature)

	updated, offsets, err := f.Update()
	return updated, offsets[int(signature.ObjectNumber)], damaged(err)
}

func (d *draft) record(job Job) record.Record {
	r := record.Record{Kind: record.Document, Signers: job.Signers, TrailHash: job.TrailHash}
	if appended := len(d.certificate.pages); appended > 0 {
		r.Certificate = record.Pages{First: len(d.pages) + 1, Last: len(d.pages) + appended}
	}
	return r
}

// addInvisible adds a field that holds the signature and shows nothing.
func (e *formEditor) addInvisible(p *page, role string, signature object.Ref) {
	nothing := stamp{form: newForm(e.file, Page{}, shift(0, 0), object.Dict{}, nil)}
	e.addSignatureField(p, role, nothing)["V"] = signature
}

func blankValue(kind, format string, room int) object.Dict {
	unknown := object.Int(byterange.UnknownOffset)
	return object.Dict{
		"Type":      object.Name(kind),
		"Filter":    object.Name("Adobe.PPKLite"),
		"SubFilter": object.Name(format),
		"ByteRange": object.Array{object.Int(0), unknown, unknown, unknown},
		"Contents":  object.Zeros(room),
	}
}

func blankSignature(job Job, room int) object.Dict {
	signature := blankValue("Sig", "ETSI.CAdES.detached", room)
	signature["M"] = object.Text(job.Time.UTC().Format(record.TimeLayout))
	if job.Reason != "" {
		signature["Reason"] = object.Text(job.Reason)
	}
	return signature
}
