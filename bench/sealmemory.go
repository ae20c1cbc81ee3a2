package main

import (
	"context"
	"fmt"

	"github.com/paraph/paraph/internal/topology"
)

// peakMemory returns the most resident memory, in MB, that one process of the seal function takes for such documents.
func (w workload) peakMemory(ctx context.Context) (float64, error) {
	if err := buildFunctions(ctx); err != nil {
		return 0, err
	}
	peaks, err := scenario{functions: topology.Seal, run: func(s *realStack) {
		for range inARow {
			w.complete(s)
		}
	}}.measure(ctx)
	return peaks[topology.Seal], err
}

// complete takes one document from its creation to its seal.
func (w workload) complete(s *realStack) {
	types := []string{"signature", "date", "custom_text"}
	invited := each(w.signers, func(i int) object {
		return object{"email": fmt.Sprintf("signer-%d@example.com", i+1), "fields": each(len(types), func(j int) object {
			m := typedMarks(i + 1)[j]
			return object{"field_type": types[j], "page": m.Page, "x": m.X, "y": m.Y, "width": m.Width, "height": m.Height}
		})}
	})
	document := s.send(invited, paddedContract(w.pages, w.size))
	for i := range w.signers {
		picture, err := drawnSignature(i)
		s.check(err)
		s.sign(s.link(document, i), func() []byte { return picture })
	}
	s.awaitSeal()
}
