package document

import "time"

// Seal identifies the stored sealed file, and what is stored beside it.
type Seal struct {
	SHA256 string `json:"sha256"`
	// ObjectVersion is empty where the bucket keeps no versions.
	ObjectVersion string    `json:"object_version,omitempty"`
	SealedAt      time.Time `json:"sealed_at"`
	// CertificatePages is how many pages at the end of the sealed file are the certificate of completion. It can be 0.
	CertificatePages int `json:"certificate_pages,omitempty"`
	// TrailHash is that of the last audit entry when the seal was made. A seal from before certificates has none.
	TrailHash string `json:"trail_hash,omitempty"`
	// Certificate is the certificate as a file of its own. A seal from before certificates gets it with its evidence.
	Certificate *StoredFile `json:"certificate,omitempty"`
	// Evidence is empty until all of it is stored, which follows the commit that completes the document.
	Evidence []StoredFile `json:"evidence,omitempty"`
	// EvidenceDue is when the sweeper next sees to evidence that is still missing.
	EvidenceDue time.Time `json:"evidence_due,omitzero"`
}

// StoredFile is a file that lies beside the sealed one.
type StoredFile struct {
	Name      string `json:"name"`
	SHA256    string `json:"sha256"`
	SizeBytes int64  `json:"size_bytes"`
	// ObjectVersion is empty for a test document.
	ObjectVersion string `json:"object_version,omitempty"`
}

// AwaitsEvidence reports whether the document is sealed and its evidence is not stored yet.
func (d *Document) AwaitsEvidence() bool { return d.Seal != nil && len(d.Seal.Evidence) == 0 }

// EvidenceIsDue reports whether the seal function should store the missing evidence now.
func (d *Document) EvidenceIsDue(now time.Time) bool { return reached(d.evidenceDue(), now) }

func (d *Document) evidenceDue() time.Time {
	if !d.AwaitsEvidence() {
		return time.Time{}
	}
	return d.Seal.EvidenceDue
}

// NextTry is when to see to the evidence again, should an attempt fail now. The wait doubles from a minute to a day.
func (s Seal) NextTry(now time.Time) time.Time {
	return now.Add(min(max(now.Sub(s.SealedAt), time.Minute), day))
}

// TrailHashDetail names the detail of DocumentCompleted that holds the seal's TrailHash.
const TrailHashDetail = "trail_hash"

// RecordEvidence notes that all of the evidence is stored.
func (s *Seal) RecordEvidence(certificate StoredFile, evidence []StoredFile) {
	s.Certificate, s.Evidence, s.EvidenceDue = &certificate, evidence, time.Time{}
}

// Files returns all that is known to lie beside the sealed file.
func (s Seal) Files() []StoredFile {
	if s.Certificate == nil {
		return s.Evidence
	}
	return append([]StoredFile{*s.Certificate}, s.Evidence...)
}

// Concluded reports whether the document has come to its end, whichever that is.
func (d *Document) Concluded() bool {
	return d.Status != Draft && d.Status != Pending && !d.AwaitsSeal()
}
