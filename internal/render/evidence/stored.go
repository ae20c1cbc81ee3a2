package evidence

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"time"

	"github.com/paraph/paraph/internal/audit"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/pdf/cms"
)

// CompletionPrefix is put before the names of the stored trail, manifest and signature in a bundle, which has later ones of its own.
const CompletionPrefix = "completion-"

// BundleName returns the name that a stored file has in a bundle.
func BundleName(stored string) string {
	if stored == TrailName || stored == ManifestName || stored == SignatureName {
		return CompletionPrefix + stored
	}
	return stored
}

// EncodeTrail returns a trail as its file holds it.
func EncodeTrail(trail []audit.Entry) ([]byte, error) { return ReadableJSON(trail) }

// CompletionManifest returns the manifest that is stored beside a seal. The files include the trail's.
func CompletionManifest(d *document.Document, files []document.StoredFile, trailFile []byte, at time.Time) ([]byte, error) {
	var trail []audit.Entry
	if err := json.Unmarshal(trailFile, &trail); err != nil {
		return nil, fmt.Errorf("evidence: reading the stored trail: %w", err)
	}
	m := newManifest(d, trail, at)
	m.SignaturesSHA256 = d.SignaturesSHA256()
	for _, f := range files {
		m.Files = append(m.Files, File{f.Name, f.SizeBytes, f.SHA256})
	}
	return ReadableJSON(m)
}

// ReadManifest returns a manifest and the signature that vouches for it.
func ReadManifest(manifest, signature []byte) (m Manifest, signed *cms.Signature, err error) {
	if signed, err = cms.Parse(signature); err == nil {
		err = signed.Verify(manifest)
	}
	if err != nil {
		return m, nil, err
	}
	if err := json.Unmarshal(manifest, &m); err != nil || m.Format != format {
		return m, nil, errFormat
	}
	return m, signed, nil
}

// HashOf returns the hash that the manifest lists for a file, or nothing.
func (m Manifest) HashOf(name string) string {
	if i := slices.IndexFunc(m.Files, func(f File) bool { return f.Name == name }); i >= 0 {
		return m.Files[i].SHA256
	}
	return ""
}

// Stored is what was stored at completion, short of the large files.
type Stored struct {
	Manifest Manifest
	Trail    []audit.Entry
}

// Reconcile compares the table's document and trail with what was stored. It returns the stored trail, continued by
// the table's later entries if they follow from it, and each way in which the table disagrees, in no text from the table.
// hashes are those that the table has for the files, by name.
func (s Stored) Reconcile(d *document.Document, table []audit.Entry, hashes map[string]string) (trail []audit.Entry, disagreements []string) {
	note := func(format string, args ...any) { disagreements = append(disagreements, fmt.Sprintf(format, args...)) }
	for _, file := range s.Manifest.Files {
		if hash, known := hashes[file.Name]; known && hash != file.SHA256 {
			note("the table has another hash for %s", file.Name)
		}
	}
	if d.SignaturesSHA256() != s.Manifest.SignaturesSHA256 {
		note("the table has other signers, times or marks")
	}
	places := map[string]int{}
	for i, e := range table {
		places[e.ID] = i
	}
	before, end := len(disagreements), 0
	for i, e := range s.Trail {
		place, found := places[e.ID]
		switch {
		case !found:
			note("the table lacks audit entry %d (%s)", i+1, e.Event)
			continue
		case !reflect.DeepEqual(table[place], e):
			note("the table has changed audit entry %d (%s)", i+1, e.Event)
		case place != end:
			note("the table has moved audit entry %d (%s), or added one before it", i+1, e.Event)
		}
		end = place + 1
	}
	table = audit.UpTo(table, d.AuditHash)
	trail = slices.Concat(s.Trail, table[min(end, len(table)):])
	if checkChain(d, trail) == nil {
		return trail, disagreements
	}
	if len(disagreements) == before {
		note("the table's trail does not go on from the stored one")
	}
	return s.Trail, disagreements
}
