package pdf

import (
	"bytes"
	"cmp"
	"crypto/x509"
	"encoding/hex"
	"errors"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/types"

	"github.com/paraph/paraph/internal/pdf/cms"
	"github.com/paraph/paraph/internal/pdf/object"
	"github.com/paraph/paraph/internal/pdf/record"
)

var (
	errRange   = errors.New("the signature's byte range does not fit the file")
	errPadding = errors.New("the space after the signature was written to")
)

var sealName = regexp.MustCompile(`^` + fieldPrefix + sealRole + `\d+$`)

// Verdict is what Verify found.
type Verdict struct {
	Signatures []Signature // oldest first; none if the file is not signed
	// Level is the seal's, going by what the file holds.
	Level Level
	// Record is what an intact seal says of the file. It is nil if the file was altered, or the seal records nothing.
	// It is worth as much as the seal's certificate: see OK.
	Record *record.Record
	// Altered says what was done to the file after an intact seal, other than adding validation data and document timestamps.
	Altered error
	// Tampered says what was done before the seal to an earlier signature, or to the pages that it signed.
	// It wraps ErrPagesChanged, ErrSignatureBroken or ErrSignatureRemoved.
	Tampered error
}

// Signature is one signature or document timestamp in a file.
type Signature struct {
	Field       string
	Signer      string            // the certificate's common name, or its whole subject
	Certificate *x509.Certificate // nil if the signature cannot be read
	Time        time.Time         // as Authority attests it, or else as the signer claims it
	Reason      string
	Timestamp   bool // a document timestamp

	Authority        string // who attests Time; empty if nobody does
	AuthorityTrusted bool   // its certificate is one for timestamps, and leads to one of the roots

	Intact     bool  // the signed bytes are unchanged, and the certificate's key signed them
	CoversFile bool  // nothing was appended afterwards
	Trusted    bool  // the certificate leads to one of the roots, and was valid at Time
	Problem    error // why it is not intact or not trusted

	// Record is what a seal of Paraph's says of the revision that it signed, if anything.
	Record *record.Record

	// PagesChanged means that the sealed pages are not those that this earlier signature signed.
	PagesChanged bool
	// Then is what was added between this earlier signature and the next.
	Then Additions

	end    int
	field  object.Ref
	blank  bool           // room was made for a signature, and none was put there
	parsed *cms.Signature // nil if it cannot be read
	value  []byte         // the signature as it stands between the signed ranges
}

// Seal returns the newest signature that Paraph made, or else the newest of any, or nil. A document timestamp is no seal.
func (v *Verdict) Seal() *Signature {
	var newest *Signature
	for i := range slices.Backward(v.Signatures) {
		if s := &v.Signatures[i]; sealName.MatchString(s.Field) && !s.Timestamp {
			return s
		} else if newest == nil && !s.Timestamp {
			newest = s
		}
	}
	return newest
}

// Intact reports whether there is an intact seal, the file has not been altered since, and no earlier signature was tampered with.
func (v *Verdict) Intact() bool {
	seal := v.Seal()
	return seal != nil && seal.Intact && v.Altered == nil && v.Tampered == nil
}

// OK reports whether the file is intact and its seal trusted.
func (v *Verdict) OK() bool { return v.Intact() && v.Seal().Trusted }

// Verify checks every signature, and what was added between them. It works offline, so without regard to revocation.
// Nil roots mean the system's. It fails, with an *UnusableError, only if the file cannot be read.
func Verify(file []byte, roots *x509.CertPool) (verdict *Verdict, err error) {
	defer recoverAsDamaged(&err)
	if verdict, err = VerifySeal(file, roots); err != nil || !verdict.Intact() {
		return verdict, err
	}
	sealEnd := verdict.Seal().end
	sealed := verdict.Signatures
	if later := slices.IndexFunc(sealed, func(s Signature) bool { return s.end > sealEnd }); later >= 0 {
		sealed = sealed[:later]
	}
	if verdict.Tampered, err = judgeHistory(file[:sealEnd], sealed); err != nil {
		return nil, damaged(err)
	}
	return verdict, nil
}

// VerifySeal is Verify without the comparison of what came before the seal. It is for a file that was just sealed:
// Prepare has judged that part.
func VerifySeal(file []byte, roots *x509.CertPool) (verdict *Verdict, err error) {
	defer recoverAsDamaged(&err)
	if err := checkHeader(file); err != nil {
		return nil, err
	}
	f, err := openRevision(file)
	if err != nil {
		return nil, unreadable(err)
	}
	signatures, err := readSignatures(f, file)
	if err = cmp.Or(f.Err(), err); err != nil {
		return nil, damaged(err)
	}
	verdict = &Verdict{Signatures: signatures}
	for i := range signatures {
		if signatures[i].Intact {
			signatures[i].judge(roots)
			signatures[i].Record = signatures[i].signedRecord(f, file)
		}
	}
	if seal := verdict.Seal(); seal != nil && seal.Intact {
		verdict.Level, verdict.Altered = afterSeal(file, seal, verdict.Signatures)
		if verdict.Altered == nil {
			verdict.Record = seal.Record
		}
	}
	return verdict, nil
}

// readSignatures returns the file's signatures, oldest first, with all but trust found out.
func readSignatures(f *object.File, file []byte) ([]Signature, error) {
	fields := signedFields(f)
	if len(fields) > maxSignatures {
		return nil, object.ErrTooComplex
	}
	var signatures []Signature
	for _, fd := range fields {
		signatures = append(signatures, checkSignature(f, file, fd))
	}
	slices.SortStableFunc(signatures, func(a, b Signature) int { return cmp.Compare(a.end, b.end) })
	return signatures, nil
}

// judge finds out who attests the time of an intact signature, and who is trusted.
func (s *Signature) judge(roots *x509.CertPool) {
	token := s.parsed
	if !s.Timestamp {
		if token, s.Problem = s.parsed.Timestamp(); s.Problem != nil {
			s.Intact = false
			return
		}
	}
	if token != nil {
		s.Time, s.Authority = token.Stamped, nameOf(token.Signer)
		s.AuthorityTrusted = slices.Contains(token.Signer.ExtKeyUsage, x509.ExtKeyUsageTimeStamping) &&
			token.CheckTrust(roots, s.Time) == nil
	}
	s.Problem = s.CheckTrust(roots)
	s.Trusted = s.Problem == nil
}

// CheckTrust says why the certificate of an intact signature does not lead to one of the roots.
func (s *Signature) CheckTrust(roots *x509.CertPool) error { return s.parsed.CheckTrust(roots, s.Time) }

func nameOf(certificate *x509.Certificate) string {
	return cmp.Or(certificate.Subject.CommonName, certificate.Subject.String(), "a certificate without a name")
}

// allBroken reports whether each signature is known not to match the file. One in an unknown format may match.
func allBroken(f *object.File, file []byte, signatures []field) bool {
	return !slices.ContainsFunc(signatures, func(fd field) bool {
		signature := checkSignature(f, file, fd)
		return !errors.Is(signature.Problem, errRange) && !errors.Is(signature.Problem, cms.ErrChanged)
	})
}

// checkSignature finds out all but trust.
func checkSignature(f *object.File, file []byte, fd field) Signature {
	dict := fd.signature(f)
	s := Signature{Field: fd.name, Reason: f.Text(dict["Reason"]), end: len(file), field: fd.ref}
	s.Timestamp = f.Name(dict["SubFilter"]) == timestampFormat
	s.Time, _ = types.DateTime(f.Text(dict["M"]), true)
	before, encoded, after, err := splitSigned(f, file, dict)
	if err != nil {
		s.Problem, s.blank = err, isZeros(f.Bytes(dict["Contents"]))
		return s
	}
	s.blank, s.value = isZeros(encoded), encoded
	s.end = f.Int(f.Array(dict["ByteRange"])[2]) + len(after)
	s.CoversFile = s.end == len(file)
	parsed, err := cms.Parse(encoded)
	if err != nil {
		s.Problem = cmp.Or(checkUnreadable(f, dict, encoded, before, after), err)
		return s
	}
	s.parsed, s.Certificate = parsed, parsed.Signer
	s.Signer = nameOf(parsed.Signer)
	if s.Timestamp = !parsed.Stamped.IsZero(); s.Timestamp {
		s.Time = parsed.Stamped
	}
	s.Problem = parsed.Verify(before, after)
	// No signature covers its own padding. Other tools may leave anything there; Paraph leaves zeros.
	if s.Problem == nil && strings.HasPrefix(fd.name, fieldPrefix) && !isZeros(parsed.Padding) {
		s.Problem = errPadding
	}
	s.Intact = s.Problem == nil
	return s
}

// checkUnreadable finds changed bytes under a signature whose format or certificate cannot be judged in full.
func checkUnreadable(f *object.File, signature object.Dict, encoded []byte, signed ...[]byte) error {
	if certificates := f.List(signature["Cert"]); f.Name(signature["SubFilter"]) == "adbe.x509.rsa_sha1" && len(certificates) > 0 {
		return cmp.Or(cms.CheckBare(encoded, f.Bytes(certificates[0]), signed...), errors.New("its format, adbe.x509.rsa_sha1, is obsolete"))
	}
	return cms.CheckDigest(encoded, signed...)
}

func isZeros(data []byte) bool { return len(bytes.Trim(data, "\x00")) == 0 }

// splitSigned returns the two signed ranges and the signature between them.
// The ranges must start at the file's first byte and leave out nothing but one hexadecimal string.
func splitSigned(f *object.File, file []byte, signature object.Dict) (before, encoded, after []byte, err error) {
	numbers := f.Array(signature["ByteRange"])
	if len(numbers) != 4 || f.Int(numbers[0]) != 0 {
		return nil, nil, nil, errRange
	}
	start, end, length := f.Int(numbers[1]), f.Int(numbers[2]), f.Int(numbers[3])
	if start < 0 || end <= start || end > len(file) || length < 0 || length > len(file)-end {
		return nil, nil, nil, errRange
	}
	digits, opens := bytes.CutPrefix(file[start:end], []byte("<"))
	digits, closes := bytes.CutSuffix(digits, []byte(">"))
	encoded, err = hex.AppendDecode(nil, bytes.Join(bytes.Fields(digits), nil))
	if !opens || !closes || err != nil {
		return nil, nil, nil, errRange
	}
	return file[:start], encoded, file[end : end+length], nil
}
