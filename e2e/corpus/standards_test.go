//go:build corpus

package corpus

import (
	"bytes"
	"slices"
	"sync"
	"testing"

	"github.com/paraph/paraph/internal/pdf/pdftest"
)

const sealedSuffix = " sealed"

// claimants collects the files that claim PDF/A or PDF/UA, so that one run of veraPDF judges them all.
type claimants struct {
	mu    sync.Mutex
	files map[string][]byte
}

func (c *claimants) consider(t *testing.T, name string, upload, sealed []byte) {
	if !bytes.Contains(pdftest.Run(t, "pdfinfo", "-meta", pdftest.Save(t, upload)), []byte("aiim.org/pdf")) {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.files[name], c.files[name+sealedSuffix] = upload, sealed
}

// wantStandardsKept checks that each sealed file meets every standard that its upload meets, and breaks no further rule of the others.
func (c *claimants) wantStandardsKept(t *testing.T) {
	if len(c.files) == 0 {
		return
	}
	verdicts := pdftest.VeraPDFAll(t, c.files)
	for name := range c.files {
		if c.files[name+sealedSuffix] == nil {
			continue
		}
		if len(verdicts[name]) == 0 {
			t.Errorf("veraPDF says nothing of %s", name)
		}
		after := verdicts[name+sealedSuffix]
		for _, before := range verdicts[name] {
			i := slices.IndexFunc(after, func(v pdftest.Conformance) bool { return v.ProfileName == before.ProfileName })
			if i < 0 || before.Compliant && !after[i].Compliant {
				t.Errorf("%s no longer meets the %s: %+v", name, before.ProfileName, after)
				continue
			}
			t.Logf("%s, %s: %t as uploaded, %t as sealed", name, before.ProfileName, before.Compliant, after[i].Compliant)
			for _, rule := range after[i].Details.RuleSummaries {
				if !slices.Contains(before.Details.RuleSummaries, rule) {
					t.Errorf("%s breaks a rule of the %s only once it is sealed: %+v", name, before.ProfileName, rule)
				}
			}
		}
	}
}
