package evidence

import (
	"fmt"
	"slices"

	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/pdf/cms"
)

// Completion is the manifest that was stored with the seal, as a bundle holds it.
type Completion struct {
	Manifest  Manifest
	Signature *cms.Signature
	// Timestamp is nil if the signature has none.
	Timestamp *cms.Signature
}

// checkCompletion holds a bundle against the stored manifest in it.
func (v *Verdict) checkCompletion(manifest, signature []byte) {
	name := BundleName(ManifestName)
	stored, signed, err := ReadManifest(manifest, signature)
	var stamp *cms.Signature
	if err == nil {
		stamp, err = signed.Timestamp()
	}
	if err != nil {
		v.note("%s has no valid signature: %v", name, err)
		return
	}
	if stored.DocumentID != v.Manifest.DocumentID || stored.Mode != v.Manifest.Mode {
		v.note("%s is of another document", name)
	}
	for _, file := range stored.Files {
		if v.Manifest.HashOf(BundleName(file.Name)) != file.SHA256 {
			v.note("%s is not the file that %s lists", BundleName(file.Name), name)
		}
	}
	if all := v.Manifest.Entries; !slices.Equal(all[:min(len(all), len(stored.Entries))], stored.Entries) {
		v.note("%s does not start with the entries that %s lists", TrailName, name)
	}
	v.Completion = &Completion{stored, signed, stamp}
}

// EntryBeforeSeal returns the number of the audit entry whose hash a seal holds, or an error if the trail does not bear that out.
// It is the last before the completion, unless the completion itself names an earlier one.
func (v *Verdict) EntryBeforeSeal(hash string) (int, error) {
	if end := completion(v.trail); end > 0 {
		if before := BeforeSeal(v.trail[:end+1]); before[len(before)-1].Hash == hash {
			return len(before), nil
		}
	}
	return 0, fmt.Errorf("holds a hash that is not that of the last audit entry before the seal, as %s gives it", document.DocumentCompleted)
}
