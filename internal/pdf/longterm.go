package pdf

import (
	"context"
	"slices"

	"github.com/paraph/paraph/internal/pdf/authority"
	"github.com/paraph/paraph/internal/pdf/byterange"
	"github.com/paraph/paraph/internal/pdf/object"
)

const timestampFormat = "ETSI.RFC3161"

// sealLongTerm seals at level B-LTA. The chain's standing is settled before the key signs anything.
func (s *Sealer) sealLongTerm(ctx context.Context, working []byte, job Job) ([]byte, error) {
	var evidence authority.Evidence
	if err := s.Authorities.Collect(ctx, &evidence, s.Chain); err != nil {
		return nil, err
	}
	sealed, token, err := s.sign(ctx, working, job)
	if err != nil {
		return nil, err
	}
	if err := s.Authorities.Collect(ctx, &evidence, token.Certificates); err != nil {
		return nil, err
	}
	blank := func(room int) ([]byte, int, error) { return withBlankTimestamp(sealed, evidence, room) }
	stamped, err := byterange.Embed(ctx, len(token.Encoded)+byterange.RoomSlack, blank, func(signed ...[]byte) (_ []byte, err error) {
		token, err = s.Authorities.Timestamp(ctx, signed...)
		return token.Encoded, err
	})
	if err != nil || evidence.Covers(token.Certificates[0]) {
		return stamped, err
	}
	// An authority with several signing units can answer with another certificate each time.
	var more authority.Evidence
	if err := s.Authorities.Collect(ctx, &more, slices.Concat(token.Certificates, evidence.Certificates)); err != nil {
		return nil, err
	}
	return withEvidence(stamped, more)
}

// withBlankTimestamp appends the evidence and a blank document timestamp, and returns the offset of its dictionary.
func withBlankTimestamp(sealed []byte, evidence authority.Evidence, room int) (updated []byte, timestampAt int, err error) {
	defer recoverAsDamaged(&err)
	f, err := object.Open(sealed)
	if err != nil {
		return nil, 0, damaged(err)
	}
	pages, err := readSealedPages(f)
	if err != nil {
		return nil, 0, damaged(err)
	}
	f.InPlace = true // any room after a sealed file is the sealer's own
	storeEvidence(f, evidence)
	timestamp := f.Add(blankValue("DocTimeStamp", timestampFormat, room))
	editForm(f).addSignatureField(pages[0], "Timestamp", sealLook(f))["V"] = timestamp
	updated, offsets, err := f.Update()
	return updated, offsets[int(timestamp.ObjectNumber)], damaged(err)
}

// sealLook returns the empty appearance of the seal, which is the form's last field. PDF/A wants an appearance
// on every field, and validators count a new one as form filling and not as validation data.
func sealLook(f *object.File) stamp {
	fields := f.Array(acroForm(f)["Fields"])
	seal := f.Dict(fields[len(fields)-1])
	return stamp{form: f.Numbered(f.Dict(seal["AP"])["N"])}
}

func withEvidence(sealed []byte, evidence authority.Evidence) (updated []byte, err error) {
	defer recoverAsDamaged(&err)
	f, err := object.Open(sealed)
	if err != nil {
		return nil, damaged(err)
	}
	f.InPlace = true // any room after a sealed file is the sealer's own
	storeEvidence(f, evidence)
	updated, _, err = f.Update()
	return updated, damaged(err)
}

// storeEvidence adds to the document security store, and keeps what earlier signers put there.
func storeEvidence(f *object.File, evidence authority.Evidence) {
	catalog := f.Catalog()
	if f.Dict(catalog["DSS"]) == nil {
		catalog["DSS"] = f.Add(object.Dict{})
	}
	f.Touch(f.Trailer["Root"])
	store := f.Edit(catalog, "DSS")
	add := func(key string, items ...[]byte) {
		for _, item := range items {
			store[key] = append(slices.Clone(f.Array(store[key])), f.Add(object.Compress(object.Dict{}, item)))
		}
	}
	for _, certificate := range evidence.Certificates {
		add("Certs", certificate.Raw)
	}
	add("OCSPs", evidence.OCSPs...)
	add("CRLs", evidence.CRLs...)
}

// evidenceCount returns how many certificates, OCSP answers and CRLs the document security store holds.
func evidenceCount(f *object.File) int {
	store := f.Dict(f.Catalog()["DSS"])
	return len(f.Array(store["Certs"])) + len(f.Array(store["OCSPs"])) + len(f.Array(store["CRLs"]))
}
