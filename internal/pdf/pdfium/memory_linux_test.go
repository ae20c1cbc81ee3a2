package pdfium

import (
	"errors"
	"fmt"
	"os"
	"testing"

	"github.com/paraph/paraph/internal/pdf/pdftest"
)

func TestAChildCannotOutgrowItsLimitOutsidePDFium(t *testing.T) {
	p := ownPool(t, 64<<20)
	// The child holds a file before PDFium has seen any of it. The kernel may let Go's heap cross the limit once.
	_, err := p.try(t.Context(), request{Kind: pingRequest, File: make([]byte, ownMemory+128<<20)})
	if err == nil {
		_, err = p.try(t.Context(), request{Kind: pingRequest, File: make([]byte, 2*ownMemory)})
	}
	if !errors.Is(err, errChildGone) {
		t.Errorf("the child took it: %v", err)
	}
	wantWorking(t, p)
}

func TestAChildGivesBackTheMemoryOfALargeRequest(t *testing.T) {
	p := ownPool(t, memoryLimit)
	resident := func() (bytes int) {
		// The child answers this only after it has tidied up.
		if _, err := p.ask(t.Context(), request{Kind: pingRequest}); err != nil {
			t.Fatal(err)
		}
		c := <-p.idle
		p.idle <- c
		status, err := os.ReadFile(fmt.Sprintf("/proc/%d/statm", c.process.Process.Pid))
		var size, pages int
		if _, scanErr := fmt.Sscan(string(status), &size, &pages); err != nil || scanErr != nil {
			t.Fatal(err, scanErr)
		}
		return pages * os.Getpagesize()
	}
	before := resident()
	d := pdftest.Numbered(1)
	d.Size = 50 << 20
	if _, err := p.ask(t.Context(), request{Kind: renderRequest, File: d.Bytes(), Page: 1, Width: 1600}); err != nil {
		t.Fatal(err)
	}
	if after := resident(); after > before+spareMemory {
		t.Errorf("the child grew from %d to %d MB", before>>20, after>>20)
	}
}
