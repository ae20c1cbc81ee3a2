package pdfium

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/paraph/paraph/internal/pdf/pdftest"
)

func TestWhatFindFindsIsNotReadWhicheverWayItIsTurned(t *testing.T) {
	tagged := Query{Pattern: `\[Q\s*XZ\s*W\]`, MaxPages: 1, MaxMatches: 1}
	matrices := []string{"1 0 0 1", "0 1 -1 0", "-1 0 0 -1", "0 -1 1 0"}
	for turns := range 4 {
		for _, body := range matrices {
			for _, tag := range matrices {
				name := fmt.Sprintf("a page turned %d times, with text at %s and a tag at %s", turns, body, tag)
				file := onePage(pdftest.Page{Entries: fmt.Sprint("/Rotate ", 90*turns), Content: "BT /Helv 12 Tf " +
					body + " 300 600 Tm (No pets are allowed in this flat) Tj " + tag + " 300 200 Tm ([Q) Tj (XZ) Tj (W]) Tj ET"})
				found, err := Find(t.Context(), file, tagged)
				if err != nil {
					t.Fatal(err)
				}
				if len(found) == 0 {
					continue
				}
				text, lines, err := Read(t.Context(), file, 1, tagged.Pattern)
				if err != nil {
					t.Fatal(err)
				}
				texts, err := Texts(t.Context(), file, Span{1, 1, time.Minute}, tagged.Pattern)
				if err != nil {
					t.Fatal(err)
				}
				for _, read := range []string{text, joined(lines), texts[0]} {
					if strings.ContainsAny(read, "[QXZW]") || !strings.Contains(read, "No pets are allowed in this flat") {
						t.Errorf("%s reads %q", name, read)
					}
				}
			}
		}
	}
}
